"""Provides the application for a WSGI server other than `queueconf serve`."""

from django.core.wsgi import get_wsgi_application

from queueconf.web.config.startup import agree_on_key_when_asked, configure

configure()
application = get_wsgi_application()
agree_on_key_when_asked()
