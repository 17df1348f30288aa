"""Few names, so that users, groups and queues collide often."""

NAMES = ["a", "b", "c", "etl", "default", "u1", "g1", "g2", "a_b", "Prod-1", "capacity"]
USERS = ["u1", "u2", "u3", "etl", "first.last"]
GROUPS = ["g1", "g2", "g3", "a", "x.y"]
APPLICATIONS = ["report", "etl", "a.b", "b"]
LABELS = ["gpu", "ssd", "big"]

GPU = "yarn.io/gpu"
V1 = "auto-create-child-queue."
V2 = "auto-queue-creation-v2."
RM = "org.apache.hadoop.yarn.server.resourcemanager."
DOMINANT = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
TAGS = "yarn.resourcemanager.application-tag-based-placement."
EXPIRING = {
    "yarn.resourcemanager.scheduler.monitor.enable": "true",
    "yarn.resourcemanager.scheduler.monitor.policies": RM + "scheduler.capacity.AutoCreatedQueueDeletionPolicy",
}
ACLS = [" ", " ", "*", "u1", "u1,u2 g3", " g1", " g1, g2", "etl ", "u2 *", "u3\n", "first.last x.y"]


def labelled(label, name):
    return f"accessible-node-labels.{label}.{name}" if label else name
