"""The Django project. Imports run from `config` down through `api`, `pages` and `apps` to `common`."""
