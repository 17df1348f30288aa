"""Every write to users, groups and links. Each checks permission, locks, changes and audits in one transaction."""
