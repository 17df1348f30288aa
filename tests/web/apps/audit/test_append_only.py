import pytest
from django.core.management import call_command

from queueconf.web.apps.audit.models import Event, Value, purge_cluster_events, record_event
from tests.web.apps.audit.support import assert_database_refuses
from tests.web.samples import xml

BY_THE_MODEL = {
    "save": lambda event: event.save(),
    "save over it": lambda event: Event(pk=event.pk, summary="forged").save(),
    "delete": lambda event: event.delete(),
    "update many": lambda event: Event.objects.update(summary="forged"),
    "delete values": lambda event: event.set_values.all().delete(),
    "delete many": lambda event: event.cluster.events.all().delete(),
}


def summaries():
    return list(Event.objects.values_list("summary", flat=True))


@pytest.mark.parametrize("way", BY_THE_MODEL)
def test_the_model_refuses(cast, way):
    with pytest.raises(TypeError, match="only ever added"):
        BY_THE_MODEL[way](Event.objects.get())
    assert summaries() == ["imported revision 1"]


def assert_it_is_guarded():
    for table, column in (("audit_value", "subject"), ("audit_event", "summary")):
        assert_database_refuses(f"UPDATE {table} SET {column} = 'forged'")
        assert_database_refuses(f"DELETE FROM {table}")


def test_the_database_refuses(cast):
    assert_it_is_guarded()
    assert summaries() == ["imported revision 1"]


def test_a_purge_takes_one_clusters_events_and_values_and_says_so(cast):
    kept = Value.objects.count()
    purge_cluster_events(cast.site_admin, cast.other_cluster(xml()), "deleted beta")
    assert (summaries(), Value.objects.count()) == (["imported revision 1", "deleted beta"], kept)
    assert_it_is_guarded()


def test_emptying_the_whole_database_leaves_the_log_guarded(transactional_db):
    record_event(None, "test", "did the first thing")
    call_command("flush", interactive=False)
    record_event(None, "test", "did the second thing")
    assert_database_refuses("DELETE FROM audit_event")
    assert summaries() == ["did the second thing"]
