"""Keeps what this version stores, for later ones to open: `python -m tests.releases.make [--again]`."""

import gzip
import json
import os
import shutil
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from queueconf.web.config import startup


def keep(folder, scratch):
    from django.apps import apps
    from django.db import connection

    from queueconf.core.spec import specfile
    from queueconf.web.apps.backup.saving import EXCLUDED_MODELS, save
    from queueconf.web.apps.clusters.models import Cluster
    from tests.releases.facts import facts
    from tests.releases.population import populate

    populate()
    folder.mkdir()
    save(folder / "backup.gz")
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(scratch / "copy")])
    (folder / "queueconf.sqlite3.gz").write_bytes(gzip.compress((scratch / "copy").read_bytes(), mtime=0))
    for cluster in Cluster.objects.all():
        revision = cluster.revisions.get(number=2)
        (folder / f"{cluster}-queues.yaml").write_bytes(specfile.dump(revision.content.spec))
        (folder / f"{cluster}-bundle.zip").write_bytes(revision.bundle)
    (folder / "facts.json").write_text(json.dumps(facts(), indent=1) + "\n")
    for model in apps.get_models():
        is_kept = model.__module__.startswith("queueconf.") and model._meta.label_lower not in EXCLUDED_MODELS
        if is_kept and not model._base_manager.exists():
            print(f"There is no {model._meta.label} in it. Add one in population.py.")


if __name__ == "__main__":
    folder = Path(__file__).with_name(version("queueconf"))
    if folder.exists() and sys.argv[1:] != ["--again"]:
        sys.exit(f"There is a set for {folder.name}. Only if that version has not been released, add --again.")
    with tempfile.TemporaryDirectory() as data:
        for name in [each for each in os.environ if each.startswith(("QUEUECONF_", "DATABASE_URL"))]:
            del os.environ[name]
        os.environ["QUEUECONF_DATA_DIR"] = data
        startup.start()
        keep(Path(data, "set"), Path(data))
        shutil.copytree(Path(data, "set"), folder, dirs_exist_ok=True)
