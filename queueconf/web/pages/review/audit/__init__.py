"""The Audit log page shows, filters and exports what was done on one cluster or on the whole site."""
