"""Every write to changes. Each checks permission, locks, changes and audits in one transaction."""
