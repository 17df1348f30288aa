"""Authenticates an API request by its token, and checks its scope and role before the body is read."""

import re
from dataclasses import dataclass

from django.http import Http404, HttpRequest
from ninja.security import HttpBearer

from queueconf.web.api.errors import ApiError
from queueconf.web.apps.accounts.access import require_site_admin
from queueconf.web.apps.accounts.models import User, hash_token
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.rollout.actions import deployed_revision
from queueconf.web.apps.tokens.actions import record_token_use
from queueconf.web.apps.tokens.models import Token, TokenScope
from queueconf.web.pages.workbench.scope import LATEST, Scope


@dataclass(frozen=True)
class Caller:
    """Who sent a request, and what its URL names. An operation finds this in `request.auth`."""

    token: Token
    _scope: Scope | None

    @property
    def user(self) -> User:
        return self.token.user

    @property
    def scope(self) -> Scope:
        """The cluster, and the revision or the change, that the URL names."""
        assert self._scope
        return self._scope

    @property
    def change(self) -> Change:
        assert self.scope.change
        return self.scope.change


class ApiRequest(HttpRequest):
    """A request that has passed `Bearer`. The class exists only to give `auth` a type."""

    auth: Caller


class Bearer(HttpBearer):
    """Accepts a bearer token and never a session cookie, which is why the API needs no CSRF token."""

    def __init__(self, needs: TokenScope, role: Role) -> None:
        super().__init__()
        self.needs, self.role = needs, role

    def authenticate(self, request: HttpRequest, token: str) -> Caller:
        found = _find_usable_token(token.strip())
        found.user.through_token = str(found)
        request.user = found.user
        record_token_use(found)
        scope = self._scope_in_url(request, found)
        if self.needs == TokenScope.IMPORT:
            require_site_admin(found.user)
        if self.needs not in found.scopes:
            granted = ", ".join(found.scopes)
            raise ApiError("out-of-scope", f"This needs a token with the scope {self.needs}. This one has {granted}.")
        return Caller(found, scope)

    def _scope_in_url(self, request: HttpRequest, token: Token) -> Scope | None:
        assert request.resolver_match
        url_parts = request.resolver_match.kwargs
        if "cluster" not in url_parts:
            return None
        cluster = url_parts["cluster"]
        if token.cluster and not token.cluster.has_or_had_name(cluster):
            raise Http404
        if "change" in url_parts:
            return Scope(request, cluster, f"changes/{url_parts['change']}", self.role)
        return Scope(request, cluster, _revision_path(request, cluster, url_parts.get("revision", LATEST)), self.role)


def _find_usable_token(secret: str) -> Token:
    token = Token.objects.select_related("user", "cluster").filter(secret_hash=hash_token(secret)).first()
    if token is None:
        raise ApiError("unauthenticated", "This server has no such token.")
    if token.inactive_reason:
        raise ApiError("unauthenticated", f"This token is {token.inactive_reason}. Make a new one under API tokens.")
    if token.user.lapse_reason:
        remedy = f"It works again once {token.user} signs in to queueconf in a browser."
        raise ApiError("unauthenticated", f"This token has lapsed, since {token.user.lapse_reason}. {remedy}")
    return token


def _revision_path(request: HttpRequest, cluster: str, revision: str) -> str:
    """Translates the API's name for a revision (a number, "latest" or "deployed") into the pages' one."""
    if revision == LATEST:
        return LATEST
    if revision == "deployed":
        if deployed := deployed_revision(ClusterVisit(request, cluster).cluster):
            return deployed.at
        raise ApiError("not-found", "No revision is marked as deployed.")
    if re.fullmatch("[0-9]{1,9}", revision):
        return f"revisions/{revision}"
    raise Http404
