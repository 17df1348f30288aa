"""These pages sign users in: by password, by OpenID Connect, or on the word of a proxy."""
