"""Requests that wait for one value leave the slots to others, and to the request that is making it."""

from threading import Event, Thread

import pytest
from django.db import connection

from queueconf.evaluation import cache
from queueconf.web.common import slots
from tests.web.tasks import eventually


@pytest.mark.parametrize(("in_transaction", "expected"), [(False, "first"), (True, "second")])
def test_waiting_for_a_key_does_not_keep_its_maker_from_the_only_slot(monkeypatch, in_transaction, expected):
    monkeypatch.setattr(cache, "_entries", {})
    only, is_making, has_slot, answers = slots.Slots(1), Event(), Event(), {}

    def make_slowly():
        is_making.set()
        while not has_slot.is_set():
            slots.pause(0.001)
        return "first"

    def first():
        only.take()
        answers["first"] = cache.get(("verdict",), make_slowly, len)
        only.give_back()

    def second():
        is_making.wait()
        only.take()
        has_slot.set()
        connection.in_atomic_block = in_transaction
        answers["second"] = cache.get(("verdict",), lambda: "second", len)
        connection.in_atomic_block = False
        only.give_back()

    for request in (first, second):
        Thread(target=request, daemon=True).start()
    eventually(lambda: answers == {"first": "first", "second": expected})
