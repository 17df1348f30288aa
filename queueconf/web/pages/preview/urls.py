"""Routes the pages that try a configuration out. Each URL follows /clusters/NAME/."""

from django.urls import path

from queueconf.web.pages.preview.job_replay.views import group_table, job_lists
from queueconf.web.pages.preview.lookups.views import app_capacity, growth, user_queues
from queueconf.web.pages.preview.simulator.views import scenarios, steps
from queueconf.web.pages.preview.upgrade.views import upgrade
from queueconf.web.pages.preview.what_if.views import what_if

urlpatterns = [
    path("<at:at>/simulate/", steps.simulate, name="simulate"),
    path("<at:at>/simulate/scenarios/", scenarios.scenarios, name="scenarios"),
    path("<at:at>/simulate/many/", job_lists.replay_jobs, name="replay-jobs"),
    path("groups/", group_table.group_table, name="groups"),
    path("<at:at>/simulate/user/", user_queues.user_queues, name="user-queues"),
    path("<at:at>/simulate/room/", app_capacity.app_capacity, name="app-capacity"),
    path("<at:at>/simulate/growth/", growth.growth, name="growth"),
    path("<at:at>/what-if/", what_if, name="what-if"),
    path("<at:at>/upgrade/", upgrade, name="upgrade"),
]
