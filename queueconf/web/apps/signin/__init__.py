"""Authenticates people by single sign-on, through an OpenID provider or a proxy, and logs all sign-ins."""
