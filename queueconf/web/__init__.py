"""The Django project. From the top: config, then api and pages, which call apps, which use common."""
