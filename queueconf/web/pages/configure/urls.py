"""Routes the pages that edit a configuration. Each URL follows /clusters/NAME/."""

from django.urls import path

from queueconf.web.pages.configure.nodes.views import nodes
from queueconf.web.pages.configure.placement.views import placement
from queueconf.web.pages.configure.presets.views import extract_preset, presets
from queueconf.web.pages.configure.problems.views import apply_fix, problems, unwaive, waive
from queueconf.web.pages.configure.queue_templates.views import templates
from queueconf.web.pages.configure.queues.views import cluster_home, queues
from queueconf.web.pages.configure.settings.views import settings
from queueconf.web.pages.configure.shares.views import balance, convert
from queueconf.web.pages.configure.tables.views import compare, labels, table
from queueconf.web.pages.configure.variables.views import import_pillar, variables

urlpatterns = [
    path("", cluster_home, name="cluster"),
    path("<at:at>/queues/", queues, name="queues"),
    path("<at:at>/shares/", balance, name="shares"),
    path("<at:at>/convert/", convert, name="convert"),
    path("<at:at>/table/", table.table, name="table"),
    path("<at:at>/compare/", compare.compare, name="compare"),
    path("<at:at>/labels/", labels.labels, name="labels"),
    path("<at:at>/templates/", templates, name="templates"),
    path("<at:at>/placement/", placement, name="placement"),
    path("<at:at>/presets/", presets, name="presets"),
    path("<at:at>/presets/extract/", extract_preset, name="extract-preset"),
    path("<at:at>/variables/", variables, name="variables"),
    path("<at:at>/variables/pillar/", import_pillar, name="pillar"),
    path("<at:at>/nodes/", nodes, name="nodes"),
    path("<at:at>/settings/", settings, name="settings"),
    path("<at:at>/problems/", problems, name="findings"),
    path("<at:at>/problems/fix/", apply_fix, name="apply-fix"),
    path("<at:at>/problems/waive/", waive, name="waive"),
    path("<at:at>/problems/unwaive/", unwaive, name="unwaive"),
]
