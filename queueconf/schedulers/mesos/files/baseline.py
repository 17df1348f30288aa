"""Records which roles had a weight or a quota at import.
The master keeps both until it is told otherwise, so an export must reset those that the spec no longer has.
"""

from collections.abc import Iterable

from pydantic import ValidationError

from queueconf.core.spec.document import Document
from queueconf.core.spec.model import NativeFile, Spec
from queueconf.core.text.inputs import InputError

FILE = "imported-roles.json"


class Baseline(Document):
    weights: tuple[str, ...] = ()
    quota: tuple[str, ...] = ()


def baseline_of(spec: Spec) -> Baseline:
    if not spec.files:
        return Baseline()
    try:
        return Baseline.model_validate_json(spec.files[0].text)
    except ValidationError:
        raise InputError("This must list role names under “weights” and “quota”.", file=spec.files[0].name) from None


def with_baseline(spec: Spec, weights: Iterable[str], quota: Iterable[str]) -> Spec:
    baseline = Baseline(weights=tuple(sorted({*weights})), quota=tuple(sorted({*quota})))
    file = NativeFile(name=FILE, text=baseline.model_dump_json(indent=2) + "\n")
    return spec.model_copy(update={"files": (file,)})
