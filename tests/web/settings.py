"""The real settings on a throw-away data folder."""

import atexit
import os
import shutil
import tempfile
from unittest import mock

_folder = tempfile.mkdtemp(prefix="queueconf-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

with mock.patch.dict(os.environ, {"QUEUECONF_DATA_DIR": _folder, "QUEUECONF_SECRET_KEY": "tests " * 10}, clear=True):
    from queueconf.web.config.settings import *  # noqa: F403
    from queueconf.web.config.settings import DATABASES, INSTALLED_APPS

# A file, so that threads have their own connections and really wait for each other.
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
DATABASES["default"]["CONN_MAX_AGE"] = 0
# Nothing here has to survive a power cut.
DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
INSTALLED_APPS.append("tests.web.flushing")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
