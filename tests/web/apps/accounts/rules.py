from tests.web.rules import Rule

ACCOUNTS = {
    **dict.fromkeys(
        ("sign-in", "oidc-sign-in", "oidc-callback", "proxy-sign-in", "connect-account"), Rule("anonymous", "anonymous")
    ),
    "welcome": Rule("anonymous", "anonymous", ("token",)),
    "sign-out": Rule(None, "outsider"),
    "change-password": Rule("outsider", "outsider"),
    "own-email": Rule("outsider", "outsider", data={"email": "someone@example.com"}),
    "user-email": Rule("site_admin", "site_admin", ("user",), {"email": "someone@example.com"}),
    "people": Rule("site_admin", "site_admin", data={"username": "new1"}),
    "on-hold": Rule("site_admin", "site_admin"),
    "reset-password": Rule(None, "site_admin", ("user",)),
    "deactivate": Rule(None, "site_admin", ("user",)),
    "reactivate": Rule(None, "site_admin", ("user",)),
    "set-site-admin": Rule(None, "site_admin", ("user",), {"is_site_admin": "yes"}),
    "new-group": Rule("site_admin", "site_admin", data={"name": "new"}),
    "group": Rule("site_admin", "site_admin", ("group",), {"name": "new"}),
    "delete-group": Rule(None, "site_admin", ("group",)),
}
