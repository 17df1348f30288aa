"""Makes and restores backups, in a format that depends neither on the kind of database nor on the version."""
