"""Real files from other projects. They are not ours to ship, so tests find them through QUEUECONF_CORPUS."""

import os
from pathlib import Path

import pytest


def corpus_files(folder: str, pattern: str = "*") -> list:
    """One parameter, a Path, for each matching file; a single skipped one where there is no corpus."""
    corpus = os.environ.get("QUEUECONF_CORPUS")
    if not corpus:
        return [pytest.param(None, id="no-corpus", marks=pytest.mark.skip(reason="QUEUECONF_CORPUS is not set"))]
    root = Path(corpus, folder)
    paths = sorted(path for path in root.glob(pattern) if path.is_file())
    if not paths:
        raise FileNotFoundError(f"QUEUECONF_CORPUS is set, but nothing in {root} matches {pattern}.")
    return [pytest.param(path, id=str(path.relative_to(root))) for path in paths]
