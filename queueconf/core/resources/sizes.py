"""Reads a container size as people type it, such as "4 GiB, 2 vcores"."""

import re

from queueconf.core.resources.amounts import MEMORY, VCORES
from queueconf.core.text.inputs import InputError

_NUMBER = r"[0-9]{1,9}"
_MEMORY = re.compile(rf"({_NUMBER}(?:\.[0-9]{{1,3}})?) *(?:([MGT])(?:i?B)?)?", re.I)
_CORES = re.compile(rf"({_NUMBER}) *v?cores?", re.I)


def normalize_size(size: str) -> str:
    """Turns "4 GiB, 2 vcores" into "memory-mb=4096,vcores=2". Terms already in that form stay as they are."""
    terms = [_normalize_term(term.strip()) for term in size.split(",") if term.strip()]
    names = [term.partition("=")[0].strip() for term in terms]
    if repeated := [name for name in (MEMORY, VCORES) if names.count(name) > 1]:
        raise InputError(f"{repeated[0]} is there twice. Write numbers without commas.")
    return ",".join(terms)


def _normalize_term(term: str) -> str:
    if memory := _MEMORY.fullmatch(term):
        return f"{MEMORY}={round(float(memory[1]) * 1024 ** 'MGT'.index((memory[2] or 'M').upper()))}"
    if cores := _CORES.fullmatch(term):
        return f"{VCORES}={cores[1]}"
    if not re.fullmatch(r"[^=]+= *[0-9]+", term):
        raise InputError(f"“{term}” is not an amount such as 4 GiB, 2 vcores or name=1.")
    return term
