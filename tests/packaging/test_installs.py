"""An installed queueconf works far from the checkout."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.paths import CHECKOUT
from tests.web.samples import xml
from tests.web.serving import run, serving

SOURCES = ("pyproject.toml", "README.md", ".gitignore", "queueconf", "static", "templates")


def copy_sources(folder):
    """The files as they are now, whether committed or not."""
    folder.mkdir()
    for source in (CHECKOUT / name for name in SOURCES):
        (shutil.copytree if source.is_dir() else shutil.copy)(source, folder / source.name)
    return folder


def wheel(sources):
    # With no options, build makes the wheel from the sdist, which tests that too.
    subprocess.run([sys.executable, "-m", "build"], cwd=sources, check=True)
    (built,) = (sources / "dist").glob("*.whl")
    return str(built)


def git_url(sources):
    git = ["git", "-c", "user.name=tests", "-c", "user.email=tests@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "--message", "Sources"]):
        subprocess.run([*git, *command], cwd=sources, check=True, stdout=subprocess.DEVNULL)
    return f"git+{sources.as_uri()}"


@pytest.fixture(scope="module", params=[wheel, pytest.param(git_url, marks=pytest.mark.needs("git"))])
def program(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    requirement = request.param(copy_sources(folder / "sources"))
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "--quiet", "--no-compile", requirement], check=True)
    shutil.rmtree(folder / "sources")
    return folder / "venv/bin/queueconf"


def test_it_serves_the_styled_app(program, tmp_path):
    def fetch(url):
        with build_opener(ProxyHandler({})).open(url) as response:
            return response.read().decode()

    with serving(tmp_path, "--example", program=program) as served:
        page = fetch(served.first_admin_link)
        assets = {Path(path).name: fetch(served.url + path) for path in re.findall(r'"(/static/[^"]+)"', page)}
        imports = re.findall(r'import "(.+)";', assets["app.js"])
        imported = {path: fetch(f"{served.url}/static/{path.removeprefix('./')}") for path in imports}
    assert "Create the first admin" in page
    assert imported
    assert imported == {path: (CHECKOUT / "static" / path).read_text() for path in imports}
    assert assets["tokens.css"] == (CHECKOUT / "static/css/base/tokens.css").read_text()
    assert assets["app.js"] == (CHECKOUT / "static/app.js").read_text()
    assert any(name.startswith("htmx") and "htmx:afterSwap" in text for name, text in assets.items())


def test_it_runs_the_commands(program, tmp_path):
    def output(*arguments):
        result = run(*arguments, folder=tmp_path, program=program)
        assert result.returncode == 0, result.stderr
        return result.stdout

    (tmp_path / "in.xml").write_text(xml())
    assert json.loads(output("check", "in.xml", "--json"))["valid"] is True
    queues = json.loads(output("resolve", "in.xml", "root.prod.etl", "--json"))["queues"]
    assert queues["root.prod.etl"]["values"]["user-limit-factor"]["value"] == 2
    assert "86400" in output("explain", "in.xml", "root.prod.etl", "maximum-application-lifetime")
    (job,) = json.loads(output("simulate", "in.xml", "--user", "u1", "--groups", "staff", "--json"))["submissions"]
    assert job["created"] == ["root.users.u1"]
    output("export", "in.xml", "--to", "bundle", "-o", "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as bundle:
        assert bundle.read("capacity-scheduler.xml").decode() == xml()
    assert not (tmp_path / "data").exists()
