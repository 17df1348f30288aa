"""Connects the logging of sign-ins to Django's signals, and warns of unknown environment variables."""

import logging
from importlib import import_module

from django.apps import AppConfig

from queueconf.web.common import environment


class SignInConfig(AppConfig):
    name = "queueconf.web.apps.signin"

    def ready(self) -> None:
        import_module(f"{self.name}.reporting")  # That connects its receivers.
        # Here, since logging is not yet set up while the settings are read.
        for name in environment.unknown_variables():
            logging.getLogger(environment.__name__).warning("%s is no setting of queueconf, and is ignored.", name)
