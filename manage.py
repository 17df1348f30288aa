#!/usr/bin/env python
"""Django's commands for a checkout, with the data in ./data."""

import os
import sys
from pathlib import Path

from django.core.management import execute_from_command_line

from queueconf.web.config.startup import configure

if __name__ == "__main__":
    os.environ.setdefault("QUEUECONF_DATA_DIR", str(Path(__file__).resolve().with_name("data")))
    configure()
    execute_from_command_line(sys.argv)
