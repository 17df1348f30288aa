"""Every route, with every method and every role."""

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.people.users import invite
from queueconf.web.apps.tokens.models import TokenScope
from tests.web.api.calling import change_for, described, make
from tests.web.api.rules import OPERATIONS
from tests.web.api.support import Program, error_of
from tests.web.cast import client_of
from tests.web.route_rules import RULES
from tests.web.rules import ROLES
from tests.web.transactions import scaffold


def route_names(patterns):
    for pattern in patterns:
        yield from route_names(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern.name]


def test_every_route_has_a_rule():
    assert sorted(route_names(get_resolver().url_patterns), key=str) == sorted([*RULES, *OPERATIONS])
    assert described().keys() == OPERATIONS.keys()


@pytest.mark.parametrize("route", RULES)
def test_route_admits_only_its_roles(cast, route):
    rule = RULES[route]
    change = cast.in_review()
    invited, token = invite(cast.site_admin, "invited1")
    known = {
        "cluster": "alpha",
        "at": change.at,
        "number": change.number,
        "kind": "bundle",
        "token": token,
        "user": invited.pk,
        "api_token": Program(invited).token.pk,
        "group": cast.group.pk,
        "grant": cast.viewer.grants.get().pk,
        "ownership": cast.owner("owner1", "root.default").ownerships.get().pk,
    }
    if rule.scheduler:
        other = import_cluster(cast.site_admin, "alpha2", SCHEDULERS[rule.scheduler].example())
        cast.cluster.grants.update(cluster=other)
        known |= {"cluster": other.name, "at": "latest"}
    url = reverse(route, args=[known[name] for name in rule.arguments])
    missing = url.replace("alpha", "nowhere")
    for method, least in (("get", rule.get), ("post", rule.post)):
        data = {"seen": change.digest, **(rule.data or {})} if method == "post" else {}
        for role in ROLES:
            with scaffold():
                send = getattr(client_of(getattr(cast, role, None)), method)
                events = Event.objects.count()
                response = send(url, data)
                case = (method, role, response.status_code)
                to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
                if least and ROLES.index(role) >= ROLES.index(least) and role != rule.but_not:
                    assert response.status_code in (200, 302, 422), case
                    assert not to_sign_in, case
                elif role == "anonymous" and rule.get != "anonymous":
                    assert to_sign_in, case
                elif least is None:
                    assert response.status_code == 405, case
                elif role == "outsider" and "cluster" in rule.arguments:
                    assert (response.status_code, response.content) == (404, send(missing, data).content), case
                else:
                    assert response.status_code == 403, case
                if method == "get" or response.status_code >= 400 or to_sign_in:
                    assert Event.objects.count() == events, case
                transaction.set_rollback(True)


@pytest.mark.parametrize("name", OPERATIONS)
def test_operation_admits_only_its_roles_and_scope(cast, name):
    call = OPERATIONS[name]
    change = change_for(cast, call)
    address, method, description = described()[name]
    assert (method, description["x-scope"]) == (call.method, call.scope)

    def attempt(client, cluster=""):
        with scaffold():
            before = Event.objects.latest("pk").pk
            response = make(client, name, call, change, cluster)
            events = list(Event.objects.filter(pk__gt=before).values_list("actor", "token"))
            transaction.set_rollback(True)
        assert bool(events) == (response.status_code < 300 and call.scope != "read"), response.content
        return response, events

    # A session is no token.
    for client in (client_of(None), client_of(cast.site_admin)):
        error_of(attempt(client)[0], 401, "unauthenticated")
    for role in ROLES[1:]:
        user = getattr(cast, role)
        program = Program(user, [call.scope])
        response, events = attempt(program.client)
        if ROLES.index(role) >= ROLES.index(call.least) and role != call.but_not:
            assert response.status_code in description["responses"], (role, response.content)
            assert set(events) <= {(user.username, str(program.token))}
        elif role == "outsider" and "{cluster}" in address:
            error_of(response, 404, "not-found")
            assert response.content == attempt(program.client, "nowhere")[0].content
        else:
            error_of(response, 403, "forbidden")
    if call.scope != "read":
        lacking = Program(cast.site_admin, set(TokenScope.values) - {call.scope})
        error_of(attempt(lacking.client)[0], 403, "out-of-scope")
    if "{cluster}" in address:
        elsewhere = Program(cast.site_admin, [call.scope], cluster=cast.other_cluster("<configuration/>"))
        error_of(attempt(elsewhere.client)[0], 404, "not-found")


def test_a_role_on_one_cluster_opens_nothing_of_another(cast):
    other = cast.other_cluster("<configuration/>")
    grant = other.grants.create(user=cast.outsider, role=10)
    client = client_of(cast.cluster_admin)
    assert "beta" not in client.get("/").text
    assert client.post(f"/clusters/alpha/access/{grant.pk}/revoke/").status_code == 404
    assert other.grants.exists()
