from contextlib import closing, contextmanager

from django.db import connection

BROWSER = {"Accept": "text/html"}
VERDICT = {"HX-Request": "true", "HX-Target": "verdict"}
CHANGE = "/clusters/alpha/changes/1/"


def spy(monkeypatch, owner, name, note=lambda: True):
    """Returns a list that gets what `note` gives, each time that the function is called."""
    calls, original = [], getattr(owner, name)

    def noting(*arguments, **named):
        calls.append(note())
        return original(*arguments, **named)

    monkeypatch.setattr(owner, name, noting)
    return calls


@contextmanager
def writers_locked_out():
    """Another connection holds what every write of a token or a result needs."""
    with closing(connection.copy()) as other, other.cursor() as cursor:
        if other.vendor == "sqlite":
            cursor.execute("BEGIN IMMEDIATE")
        else:
            cursor.execute("BEGIN; LOCK TABLE api_token, results_result IN EXCLUSIVE MODE")
        yield
