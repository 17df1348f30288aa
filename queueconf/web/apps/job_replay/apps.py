"""Registers the app with Django."""

from django.apps import AppConfig


class JobReplayConfig(AppConfig):
    name = "queueconf.web.apps.job_replay"
    # The label is stored: it names the tables and the migrations.
    label = "runs"
