"""The entry point for a WSGI server other than `queueconf serve`."""

from django.core.wsgi import get_wsgi_application

from queueconf.web.startup import configure

configure()
application = get_wsgi_application()
