from queueconf.core.changes.impact import compute_impact, presentation
from queueconf.core.edits import apply_edits
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.web.samples import spec_of, xml

BASE = spec_of(xml())


def impact_after(*edits, base=BASE):
    return compute_impact(YARN, base, apply_edits(base, edits), edits)


def entry(impact, subject):
    [found] = [each for each in presentation.report_entries(impact) if each.subject == subject]
    return found


def moved(found):
    return {each.name: (each.before, each.after) for each in found.effects}
