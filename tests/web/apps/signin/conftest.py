import logging

import pytest
from django.test import Client

from queueconf.web.apps.signin.environment import OidcProvider
from tests.web.apps.signin.provider import openid_provider
from tests.web.apps.signin.steps import CALLBACK, ORIGIN, sign_in


@pytest.fixture(scope="package")
def running_provider():
    with openid_provider() as provider:
        yield provider


@pytest.fixture
def provider(running_provider, cast, settings, caplog):
    caplog.set_level(logging.ERROR, "werkzeug")
    caplog.handler.setLevel(logging.INFO)
    running_provider.spoilers.clear()
    settings.PUBLIC_URL = ORIGIN
    settings.SIGN_IN_PROVIDER = OidcProvider(running_provider.issuer, *running_provider.register(CALLBACK))
    return running_provider


@pytest.fixture
def arrive(provider):
    """Signs in through the provider, and gives the last response."""

    def through_provider(subject="subject-1", client=None, **claims):
        provider.describe(subject, **{"preferred_username": "analyst1"} | claims)
        return sign_in(client or Client(), provider, subject)

    return through_provider
