from pathlib import Path

import pytest
from click.testing import CliRunner

from queueconf.cli.main import main
from tests.schedulers.yarn.files.samples import TWO_QUEUES, full, xml

FILES = {
    "good.xml": TWO_QUEUES,
    "bad.xml": TWO_QUEUES | {"root.bi.capacity": "30"},
    "typo.xml": TWO_QUEUES | {"root.bi.user-limit-factr": "2"},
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
