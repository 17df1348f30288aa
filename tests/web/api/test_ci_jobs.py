"""The scripts of docs/api.md, as they stand there, against a real server."""

import os
import re
import subprocess
import zipfile
from urllib.parse import urlencode

import pytest
import requests

from tests.paths import DOCS
from tests.web.api.support import setting
from tests.web.samples import xml
from tests.web.serving import serving
from tests.web.visitor import Visitor

pytestmark = pytest.mark.needs("curl", "git", "jq", "sha256sum")
PAGE = (DOCS / "api.md").read_text(encoding="utf-8")
SCRIPTS = {name: text for text, name in re.findall(r"```sh\n(#!/bin/sh\n# (\S+).*?)```", PAGE, re.S)}
FILE = "capacity-scheduler.xml"
SUBJECT = 'Let "etl" use $(more); @night'


def token_of(visitor, *scopes):
    visitor.open("/tokens/")
    fields = [("csrfmiddlewaretoken", visitor.value_of("csrfmiddlewaretoken")), ("name", "-".join(["ci", *scopes]))]
    query = urlencode([*fields, ("days", 1), *(("scopes", each) for each in scopes)])
    return visitor.open("/tokens/", query.encode()).value_of("secret")


def test_the_jobs_propose_from_git_and_fetch_what_was_approved(tmp_path):
    checkout = tmp_path / "checkout"
    checkout.mkdir()
    with serving(tmp_path) as served, requests.Session() as session:
        admin = Visitor(served.first_admin_link, username="admin1")
        session.trust_env = False
        session.headers["Authorization"] = f"Bearer {token_of(admin, 'import', 'approve', 'publish')}"
        alpha = f"{served.url}/api/v1/clusters/alpha"
        session.post(f"{served.url}/api/v1/clusters", {"name": "alpha"}, files={"files": (FILE, xml())})
        admin.open("/clusters/alpha/access/")
        admin.post("/clusters/alpha/access/invite/", **{"colleague-username": "ci", "colleague-role": 20})
        robot = Visitor(admin.value_of("link"))
        tokens = {"propose.sh": token_of(robot, "propose"), "fetch.sh": token_of(robot)}

        def run(*command, **variables):
            env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "QC_URL": served.url, "QC_CLUSTER": "alpha"}
            return subprocess.run(
                command, cwd=checkout, env=env | variables, capture_output=True, text=True, timeout=120
            )

        def job(name, argument, token=""):
            return run("sh", "-c", SCRIPTS[name], name, argument, QC_TOKEN=token or tokens[name])

        def propose(text, token=""):
            (checkout / FILE).write_text(text)
            run("git", "add", FILE)
            run("git", "-c", "user.name=editor1", "-c", "user.email=editor1@example.com", "commit", "-m", SUBJECT)
            return job("propose.sh", FILE, token)

        run("git", "init")
        same = propose(xml())
        assert (same.returncode, same.stdout) == (0, "Nothing to propose.\n"), same.stderr
        unreadable = propose("<configuration>")
        assert (unreadable.returncode, '"code": "invalid"' in unreadable.stderr) == (1, True)
        refused = propose(xml({"root.default.capacity": "5"}))
        assert (refused.returncode, "95" in refused.stderr) == (1, True), refused.stderr
        assert session.get(f"{alpha}/changes/1").json()["state"] == "closed"
        wanted = xml({"root.prod.etl.user-limit-factor": "3"})
        powerless = propose(wanted, tokens["fetch.sh"])
        assert (powerless.returncode, "out-of-scope" in powerless.stderr) == (1, True)

        proposed = propose(wanted)
        assert proposed.returncode == 0, proposed.stderr
        assert proposed.stdout.startswith(f"{served.url}/clusters/alpha/changes/2/\n")
        change = session.get(f"{alpha}/changes/2").json()
        assert (change["state"], change["title"], change["author"]) == ("in-review", SUBJECT, "ci")
        commit = run("git", "rev-parse", "HEAD").stdout.strip()
        assert f"From commit {commit}" in admin.open(change["url"]).page.text_content()

        early = job("fetch.sh", "bundle.zip")
        assert (early.returncode, early.stderr) == (1, "Revision 1 is not approved.\n")
        assert not list(checkout.glob("bundle*"))
        for deed in ("approve", "publish"):
            session.post(f"{alpha}/changes/2/{deed}", json={"digest": change["digest"]}).raise_for_status()
        fetched = job("fetch.sh", "bundle.zip")
        assert (fetched.returncode, fetched.stdout) == (0, "Fetched revision 2.\n"), fetched.stderr
        assert zipfile.ZipFile(checkout / "bundle.zip").read(FILE).decode() == wanted
        assert "unauthenticated" in job("fetch.sh", "other.zip", "qct_wrong").stderr

        def publish(number):
            digest = session.get(f"{alpha}/changes/{number}").json()["digest"]
            for deed in ("approve", "publish"):
                session.post(f"{alpha}/changes/{number}/{deed}", json={"digest": digest}).raise_for_status()

        def file_of(number):
            return session.get(f"{alpha}/changes/{number}/file", params={"name": FILE}).text

        admin.open("/clusters/alpha/access/")
        admin.post("/clusters/alpha/access/invite/", **{"colleague-username": "editor1", "colleague-role": 20})
        colleague = {"Authorization": f"Bearer {token_of(Visitor(admin.value_of('link')), 'propose')}"}
        edits = [setting("7200", "root.prod", "maximum-application-lifetime")]
        digest = session.post(f"{alpha}/changes", json={"edits": edits}, headers=colleague).json()["digest"]
        session.post(f"{alpha}/changes/3/request-review", json={"digest": digest}, headers=colleague)
        publish(3)

        clashing = propose(wanted.replace("14400", "60"))
        assert (clashing.returncode, "Choose a side" in clashing.stderr) == (1, True), clashing.stderr
        assert session.get(f"{alpha}/changes/4").json()["state"] == "closed"
        in_git = xml({"root.prod.etl.user-limit-factor": "4"}).replace("Kept as it is", "From git")
        beside = propose(in_git)
        assert beside.returncode == 0, beside.stderr
        assert file_of(5) == in_git.replace("14400", "7200")
        publish(5)

        behind = propose(in_git.replace(">25<", ">30<"))
        assert (behind.returncode, "This may undo revision 3" in behind.stderr) == (1, True), behind.stderr
        (checkout / f"{FILE}.revision").write_text("4\n")
        caught_up = file_of(5).replace(">25<", ">30<")
        assert (propose(caught_up).returncode, file_of(6)) == (0, caught_up)
        publish(6)

        renamed = propose(caught_up.replace("streaming", "realtime"))
        assert renamed.returncode == 0, renamed.stderr
        assert "owners do not follow" not in renamed.stdout
        assert "the path of root.prod.streaming" in session.get(f"{alpha}/changes/7/edits").text
        replaced = run(
            "sh", "-c", SCRIPTS["propose.sh"], "propose.sh", FILE, QC_TOKEN=tokens["propose.sh"], QC_MOVES="no"
        )
        assert "owners do not follow" in replaced.stdout, replaced.stderr
