"""Supports outside systems that are not schedulers: Salt pillars, Docker's daemon.json and a site's own CA."""
