"""Provides the application for a WSGI server other than `queueconf serve`."""

import django

from queueconf.web.config.handler import Application
from queueconf.web.config.startup import agree_on_key_when_asked, configure

configure()
django.setup(set_prefix=False)
application = Application()
agree_on_key_when_asked()
