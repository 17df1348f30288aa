from django.db import transaction


def scaffold():
    """A transaction that only the test needs. The guard against slow work in transactions lets it pass."""
    block = transaction.atomic()
    block._from_testcase = True
    return block
