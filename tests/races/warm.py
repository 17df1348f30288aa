"""Imported once by the process that the racers are forked from, so that they need not each load Django."""

import importlib
import os

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.web.settings"
django.setup()
importlib.import_module("queueconf.web.config.urls")
