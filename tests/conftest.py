"""Sorts the tests into `make test` and `make test-integration`, and gives them the real schedulers."""

import gc
import os
import shutil

import pytest
from hypothesis import settings

from tests.oracle.gridengine import qmaster
from tests.oracle.yarn.resourcemanager import PROGRAMS, ResourceManager

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")

INTEGRATION_FOLDERS = ("tests/browser/", "tests/oracle/salt/", "tests/packaging/", "tests/races/")
# These need only Python, but would double the time of `make test`.
SLOW = (
    "tests/core/changes/merge/test_random_edits.py",
    "tests/oracle/yarn/test_sensitivity.py",
    "tests/schedulers/yarn/warn/test_generated.py",
    "tests/web/api/test_fuzz.py",
    "tests/web/apps/backup/",
    "tests/web/apps/changes/test_random_edits.py",
    "tests/web/pages/test_every_form.py",
    "tests/web/test_corpus.py",
    "tests/web/test_routes.py::test_operation_admits",
    "tests/web/test_routes.py::test_route_admits",
)
INTEGRATION_FIXTURES = {"resource_manager", "cell"}


def is_integration(test):
    parameters = test.callspec.params.values() if hasattr(test, "callspec") else ()
    return (
        test.nodeid.startswith(INTEGRATION_FOLDERS + SLOW)
        or test.get_closest_marker("needs")
        or INTEGRATION_FIXTURES.intersection(test.fixturenames)
        or any(isinstance(value, str) and value == "postgresql" for value in parameters)
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for test in items:
        if is_integration(test):
            test.add_marker("integration")


def pytest_collection_finish():
    # The tests and the imported modules stay to the end, so the garbage collector need not keep scanning them.
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


def require(*programs):
    missing = [program for program in programs if shutil.which(program) is None]
    if missing:
        give_up = pytest.fail if os.environ.get("QUEUECONF_REQUIRE_PROGRAMS") else pytest.skip
        give_up(f"needs {', '.join(missing)} on PATH")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        require(*marker.args)


@pytest.fixture(scope="session")
def resource_manager():
    """Gives the long-lived real ResourceManager of a Hadoop version."""
    require(*PROGRAMS)
    running = {}

    def of(version="3.4"):
        if version not in running:
            running[version] = ResourceManager(version)
        return running[version]

    yield of
    for each in running.values():
        each.close()


@pytest.fixture(scope="module")
def cell():
    """A real Grid Engine master."""
    require(*qmaster.PROGRAMS)
    if not qmaster.can_be_private():
        pytest.skip("unshare may not make a private network here, and sge_qmaster must not run without one")
    started = qmaster.Qmaster()
    yield started
    started.close()
