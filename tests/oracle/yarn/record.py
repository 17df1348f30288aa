"""`make recordings`: asks the real ResourceManagers again for every case under cases/."""

from tests.oracle.yarn.recorded import CASES, cases_in, write_answers
from tests.oracle.yarn.resourcemanager import RELEASES, ResourceManager

if __name__ == "__main__":
    running = {version: ResourceManager(version) for version in RELEASES}
    try:
        for path in sorted(CASES.glob("*.yaml")):
            write_answers(path.stem, {name: case.ask(running[case.version]) for name, case in cases_in(path)})
    finally:
        for each in running.values():
            each.close()
