from django.urls import path

from queueconf.web.pages.preview.lookups.views import growth, room, user_queues

urlpatterns = [
    path("<at:at>/simulate/user/", user_queues.user_queues, name="user-queues"),
    path("<at:at>/simulate/room/", room.room, name="room"),
    path("<at:at>/simulate/growth/", growth.growth, name="growth"),
]
