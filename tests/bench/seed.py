"""Fills a data folder for the benchmark. Each argument is a cluster, named as `SHAPE-QUEUES-REVISIONS`."""

import sys

from queueconf.web.config import startup

USER = "admin"


def seed(names):
    startup.start()
    from queueconf.web.apps.accounts.models import User
    from queueconf.web.apps.changes.actions import drafting, publishing
    from queueconf.web.apps.clusters.actions import import_cluster
    from tests.bench import trees
    from tests.web.samples import PASSWORD, setting

    admin = User(username=USER, is_site_admin=True)
    admin.set_password(PASSWORD)
    admin.save()
    for name in names:
        shape, size, revisions = name.split("-")
        cluster = import_cluster(admin, name, trees.case(shape, int(size)).spec())
        seen = cluster.latest.digest
        for number in range(1, int(revisions)):
            edits = setting(str(number + 2), trees.last_leaf(shape, int(size)), "user-limit-factor")
            change = drafting.start_draft(admin, cluster, edits, seen=seen)
            seen = publishing.bypass(admin, change, seen=change.digest, reason="For the benchmark").digest


if __name__ == "__main__":
    seed(sys.argv[1:])
