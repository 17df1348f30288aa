import csv
import json

START = 1_790_000_000_000


def add_list(client, text, at="latest", cluster="alpha"):
    """Adds a list of jobs, and returns the URL of its results."""
    return client.post(f"/clusters/{cluster}/{at}/simulate/many/", {"pasted": text})["Location"]


def csv_rows(client, address):
    return list(csv.DictReader(client.get(address + "&csv=yes").getvalue().decode("utf-8-sig").splitlines()))


def apps_reply(*apps):
    """Each is a user, a queue, and the seconds at which the job started and finished."""
    entries = [
        {"user": user, "queue": queue, "startedTime": START + 1000 * start, "finishedTime": START + 1000 * end}
        for user, queue, start, end in apps
    ]
    return json.dumps({"apps": {"app": entries}})


RM = "yarn.resourcemanager."
EXPIRING_SITE = {
    RM + "scheduler.monitor.enable": "true",
    RM + "scheduler.monitor.policies": (
        "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy"
    ),
}
# The queue of u1 is idle for an hour.
AN_IDLE_HOUR = apps_reply(("u1", "root.users.u1", 0, 5), ("u2", "root.users.u2", 3600, 3601))
