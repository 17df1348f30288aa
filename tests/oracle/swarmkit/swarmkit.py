"""Builds and asks the Go program around SwarmKit's own parser. `make recordings` runs this to renew answers.json.

A request is a CSV record or a list of terms. Its answer has `kinds` or a `refusal`.
"""

import json
import subprocess
from pathlib import Path

from tests.oracle.swarmkit.cases import AGREED, STRICTER

HERE = Path(__file__).parent
RECORDING = HERE / "answers.json"


def ask(requests):
    lines = "".join(json.dumps(each) + "\n" for each in requests)
    done = subprocess.run(["go", "run", "."], cwd=HERE, input=lines.encode(), stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def fresh_recording():
    requests = [*AGREED, *(request for request, _ in STRICTER)]
    return [[request, answer] for request, answer in zip(requests, ask(requests), strict=True)]


if __name__ == "__main__":
    RECORDING.write_text("[\n" + ",\n".join(map(json.dumps, fresh_recording())) + "\n]\n")
