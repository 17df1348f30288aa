from django.contrib.auth import get_user

from tests.web.html import text_of

ORIGIN = "http://localhost:8000"
CALLBACK = f"{ORIGIN}/sign-in/oidc/callback/"


def way_back(client, provider, subject, wanted=""):
    return provider.answer(client.get("/sign-in/oidc/", {"next": wanted})["Location"], sub=subject)


def sign_in(client, provider, subject, wanted=""):
    return client.get(way_back(client, provider, subject, wanted), follow=True)


def who(response):
    return get_user(response.client).get_username()


def refusal(response, status):
    assert (response.status_code, who(response)) == (status, "")
    return text_of(response, "//*[@data-explanation]")
