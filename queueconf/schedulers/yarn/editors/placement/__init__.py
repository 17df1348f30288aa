"""Shows and edits the placement rules, in the legacy format (queue mappings) and in JSON."""
