"""Fills a data folder for the benchmark, and prints an API token. Each argument is a number of revisions."""

import sys

from queueconf.web.config import startup

AUTHOR, APPROVER = "author", "approver"
QUEUES = 20


def seed(histories):
    startup.start()
    from queueconf.web.apps.accounts.models import User
    from queueconf.web.apps.changes.actions import drafting, publishing
    from queueconf.web.apps.clusters.actions import import_cluster
    from queueconf.web.apps.tokens.actions import create_token
    from queueconf.web.apps.tokens.models import TokenScope
    from tests.bench import trees
    from tests.web.samples import PASSWORD, setting

    author = User.objects.create(username=AUTHOR, is_site_admin=True)
    author.set_password(PASSWORD)
    author.save()
    User.objects.create(username=APPROVER, is_site_admin=True, password=author.password)
    for revisions in histories:
        cluster = import_cluster(author, f"history-{revisions}", trees.case("wide", QUEUES).spec())
        seen = cluster.latest.digest
        for number in range(1, revisions):
            edits = setting(str(number + 2), trees.last_leaf("wide", QUEUES), "user-limit-factor")
            change = drafting.start_draft(author, cluster, edits, seen=seen)
            seen = publishing.bypass(author, change, seen=change.digest, reason="For the benchmark").digest
    return create_token(author, "benchmark", TokenScope.values, days=1)[1]


if __name__ == "__main__":
    print(seed(map(int, sys.argv[1:])))
