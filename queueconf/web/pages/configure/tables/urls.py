from django.urls import path

from queueconf.web.pages.configure.tables.views import compare, labels, table

urlpatterns = [
    path("<at:at>/table/", table.table, name="table"),
    path("<at:at>/compare/", compare.compare, name="compare"),
    path("<at:at>/labels/", labels.labels, name="labels"),
]
