"""Registers the app with Django, and makes it the one that runs this process's work."""

from django.apps import AppConfig

from queueconf.evaluation.work import set_runner


class ResultsConfig(AppConfig):
    name = "queueconf.web.apps.results"

    def ready(self) -> None:
        from queueconf.web.apps.results.runner import StoringRunner

        set_runner(StoringRunner())
