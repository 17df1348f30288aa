"""Our own cases, under cases/, and the real ResourceManager's answers to them, under recordings/.

A recording is JSON lines. To stay small, a queue lists only the values that differ from those on its
previous line or, on its first line, from those of the queue before it.
"""

import json
from pathlib import Path

import yaml

from tests.oracle.yarn.case import Case

CASES = Path(__file__).with_name("cases")
RECORDINGS = Path(__file__).with_name("recordings")


def cases_in(path):
    """By name and version. A case is asked of 3.4 unless it lists `versions`."""
    for name, written in yaml.safe_load(path.read_text(encoding="utf-8")).items():
        for version in written.pop("versions", ["3.4"]):
            yield f"{name} ({version})", Case(**written, version=version)


def all_cases():
    return [(path.stem, name, case) for path in sorted(CASES.glob("*.yaml")) for name, case in cases_in(path)]


def write_answers(topic, answers):
    lines = []
    for name, stages in answers.items():
        lines.append({"case": name})
        known, previous = {}, {}
        for stage in stages:
            queues = stage.get("queues", {})
            lines.append({key: value for key, value in stage.items() if key != "queues"} | {"stage": list(queues)})
            for path, values in queues.items():
                base = known.get(path, previous)
                changed = {key: value for key, value in values.items() if key not in base or base[key] != value}
                if path not in known or values != base:
                    lines.append({"queue": path, "set": changed, "drop": sorted(base.keys() - values.keys())})
                known[path] = previous = values
    text = "".join(json.dumps(line, separators=(",", ":"), ensure_ascii=False, sort_keys=True) + "\n" for line in lines)
    (RECORDINGS / f"{topic}.jsonl").write_text(text, encoding="utf-8")


def read_answers(topic):
    packed = {}
    for line in map(json.loads, (RECORDINGS / f"{topic}.jsonl").read_text(encoding="utf-8").splitlines()):
        if "case" in line:
            stages = packed[line["case"]] = []
        elif "stage" in line:
            stages.append((line, {}))
        else:
            stages[-1][1][line["queue"]] = line
    return {name: list(_unpacked(stages)) for name, stages in packed.items()}


def _unpacked(stages):
    known, previous = {}, {}
    for heading, changes in stages:
        paths = heading.pop("stage")
        for path in paths:
            change = changes.get(path, {"set": {}, "drop": []})
            kept = {key: value for key, value in known.get(path, previous).items() if key not in change["drop"]}
            known[path] = previous = kept | change["set"]
        yield heading | ({"queues": {path: known[path] for path in paths}} if paths else {})
