from pathlib import Path

import pytest
from click.testing import CliRunner

from queueconf.cli.main import main
from tests.schedulers.yarn.files.samples import TWO_QUEUES, full, xml

FOR_ANYONE = {"queue-mappings": "u:%user:root.etl"}
FILES = {
    "good.xml": TWO_QUEUES,
    "bad.xml": TWO_QUEUES | {"root.bi.capacity": "30"},
    "quiet.xml": TWO_QUEUES | FOR_ANYONE,
    "typo.xml": TWO_QUEUES | {"root.bi.user-limit-factr": "2"} | FOR_ANYONE,
    "one.xml": {"root.queues": "etl", "root.etl.capacity": "100"},
    "dynamic.xml": {
        "root.queues": "etl,users",
        "root.etl.capacity": "3w",
        "root.users.capacity": "1w",
        "root.users.auto-queue-creation-v2.enabled": "true",
        "queue-mappings": "u:%user:root.users.%user",
    },
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line, in a folder that holds FILES."""
    monkeypatch.chdir(tmp_path)
    for name, values in FILES.items():
        Path(name).write_text(xml(full(values)))
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)
