"""Registers the app with Django."""

from django.apps import AppConfig


class TokensConfig(AppConfig):
    name = "queueconf.web.apps.tokens"
    # The label is stored: it names the tables and the migrations.
    label = "api"
