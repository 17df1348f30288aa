"""Provides the application for a WSGI server other than `queueconf serve`."""

import django

from queueconf.evaluation.process import unlock_cached_properties
from queueconf.web.config.handler import Application
from queueconf.web.config.startup import agree_on_key_when_asked, configure

configure()
unlock_cached_properties()
django.setup(set_prefix=False)
application = Application()
agree_on_key_when_asked()
