from django.urls import path

from queueconf.web.pages.configure.shares import balancing, converting

urlpatterns = [
    path("<at:at>/shares/", balancing.shares, name="shares"),
    path("<at:at>/convert/", converting.convert, name="convert"),
]
