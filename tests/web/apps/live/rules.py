from tests.web.rules import CLUSTER, Rule

LIVE = {
    **dict.fromkeys(("live", "live-progress", "live-step-file"), Rule("viewer", None, CLUSTER)),
    **dict.fromkeys(("live-read", "live-adopt", "live-news"), Rule(None, "editor", CLUSTER)),
    "live-connection": Rule("site_admin", "site_admin", CLUSTER),
    "live-disconnect": Rule(None, "site_admin", CLUSTER),
    "live-apply": Rule("cluster_admin", "cluster_admin", CLUSTER),
    **dict.fromkeys(("live-stop", "live-standbys", "live-resume"), Rule(None, "cluster_admin", CLUSTER)),
}
