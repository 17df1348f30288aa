from django.urls import path

from queueconf.web.pages.configure.shares import balance_page, convert_page

urlpatterns = [
    path("<at:at>/shares/", balance_page.shares, name="shares"),
    path("<at:at>/convert/", convert_page.convert, name="convert"),
]
