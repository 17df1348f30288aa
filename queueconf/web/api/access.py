"""Who calls an operation, and whether they may. This is settled before the request's body is read."""

import re
from dataclasses import dataclass

from django.http import Http404, HttpRequest
from ninja.security import HttpBearer

from queueconf.web.api.errors import ApiError
from queueconf.web.apps.accounts.access import require_site_admin
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.rollout.deployed import deployed_revision
from queueconf.web.apps.tokens.actions import record_token_use
from queueconf.web.apps.tokens.models import Token, TokenScope
from queueconf.web.pages.workbench.scope import LATEST, Scope

DEPLOYED = "deployed"


@dataclass(frozen=True)
class Caller:
    token: Token
    _scope: Scope | None

    @property
    def user(self) -> User:
        return self.token.user

    @property
    def scope(self) -> Scope:
        """The cluster, and the revision or the change, that the address names."""
        assert self._scope
        return self._scope

    @property
    def change(self) -> Change:
        assert self.scope.change
        return self.scope.change


class Call(HttpRequest):
    """A request as an operation gets it."""

    auth: Caller


class Bearer(HttpBearer):
    """Sessions count for nothing here, which is why the API needs no CSRF token."""

    def __init__(self, needs: TokenScope, role: Role) -> None:
        super().__init__()
        self.needs, self.role = needs, role

    def authenticate(self, request: HttpRequest, token: str) -> Caller:
        found = _live_token(token.strip())
        found.user.through_token = str(found)
        request.user = found.user
        record_token_use(found)
        scope = self._scope(request, found)
        if self.needs == TokenScope.IMPORT:
            require_site_admin(found.user)
        if self.needs not in found.scopes:
            has = ", ".join(found.scopes)
            raise ApiError("out-of-scope", f"This needs a token with the scope {self.needs}. This one has {has}.")
        return Caller(found, scope)

    def _scope(self, request: HttpRequest, token: Token) -> Scope | None:
        assert request.resolver_match
        named = request.resolver_match.kwargs
        if "cluster" not in named:
            return None
        cluster = named["cluster"]
        if token.cluster and not token.cluster.has_or_had_name(cluster):
            raise Http404
        at = f"changes/{named['change']}" if "change" in named else _at(request, cluster, named.get("revision", LATEST))
        return Scope(request, cluster, at, self.role)


def _live_token(secret: str) -> Token:
    token = Token.objects.select_related("user", "cluster").filter(secret_hash=Token.hash(secret)).first()
    if token is None:
        raise ApiError("unauthenticated", "This server has no such token.")
    if token.inactive_reason:
        raise ApiError("unauthenticated", f"This token is {token.inactive_reason}. Make a new one under API tokens.")
    if token.user.lapse_reason:
        revival = f"It works again once {token.user} signs in to queueconf in a browser."
        raise ApiError("unauthenticated", f"This token has lapsed, since {token.user.lapse_reason}. {revival}")
    return token


def _at(request: HttpRequest, cluster: str, revision: str) -> str:
    if revision == LATEST:
        return LATEST
    if revision == DEPLOYED:
        if deployed := deployed_revision(ClusterVisit(request, cluster).cluster):
            return deployed.at
        raise ApiError("not-found", "No revision is marked as deployed.")
    if re.fullmatch("[0-9]{1,9}", revision):
        return f"revisions/{revision}"
    raise Http404
