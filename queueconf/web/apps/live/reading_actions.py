from queueconf.web.apps.live.connection_actions import pull_reading as pull_reading
