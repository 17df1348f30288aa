"""How people get in: by password, with a throttle; through an OpenID provider; or on a proxy's word."""
