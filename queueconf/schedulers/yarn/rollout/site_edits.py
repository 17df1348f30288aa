"""The site keys on both sides of a plan, each of which is known or not by itself."""

from collections.abc import Iterator

from queueconf.core.spec.model import Site, Spec
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.rollout import payloads


def taken_as_running(old: Spec, new: Spec) -> list[str]:
    """The keys that only the target's whole file tells of."""
    before, after = old.site or Site(), new.site or Site()
    return [key for key in after.set if key not in before.set] if after.whole and not before.whole else []


def describe_edits(before: Config, after: Config) -> Iterator[tuple[str, str]]:
    """Each file that changes, and how."""
    found: list[tuple[str, str]] = []
    for key, text in payloads.diff_keys(before.site.set, after.site.set).items():
        if text is not None:
            found.append((key, f"set {key} to “{text}”"))
        elif after.knows(key):
            found.append((key, f"remove {key}"))
        else:
            found.append((key, f"put {key} back as it was before it was set here"))
    found += [(key, f"make {key} final") for key in after.site.final if key not in before.site.final]
    found += [(key, f"make {key} no longer final") for key in before.site.final if key not in after.site.final]
    by_file: dict[str, list[str]] = {}
    for key, edit in found:
        site = after.site if key in after.site.set else before.site
        by_file.setdefault(site.sources.get(key, keys.SITE_FILE), []).append(edit)
    for file, in_words in by_file.items():
        yield file, format_list(in_words, most=len(in_words))
