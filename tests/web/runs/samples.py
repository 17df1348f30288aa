import json

START = 1_790_000_000_000


def apps_reply(*apps):
    """Each is a user, a queue, and the seconds at which the job started and finished."""
    entries = [
        {"user": user, "queue": queue, "startedTime": START + 1000 * start, "finishedTime": START + 1000 * end}
        for user, queue, start, end in apps
    ]
    return json.dumps({"apps": {"app": entries}})
