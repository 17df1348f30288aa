"""What each step says. instructions.py adds how to put its file in place."""

from collections.abc import Mapping, Sequence

from queueconf.core.results.verdicts import MAX_STATED_CONDITIONS, Verdict
from queueconf.core.text.words import format_count, format_list
from queueconf.schedulers.yarn.rollout.removals import RecreateReason

_ONE_REFRESH = " One refresh does it."


def _it(paths: Sequence[str]) -> str:
    return "it" if len(paths) == 1 else "them"


def stop(paths: Sequence[str]) -> str:
    return f"Stop {format_list(paths)}. New jobs for {_it(paths)} are rejected from now on, and running ones go on."


def drain(paths: Sequence[str], applications: int) -> str:
    known = f" The saved reply shows {format_count(applications, 'application')} there." * bool(applications)
    return f"Wait until the state of {format_list(paths)} is STOPPED, not DRAINING.{known}"


def drain_unstopped(paths: Sequence[str]) -> str:
    return (
        f"YARN would refuse the refresh that stops {format_list(paths)}. Keep new jobs away by other means, "
        "and wait until none runs or waits there."
    )


def remove_unstoppable(paths: Sequence[str]) -> str:
    return (
        f"Take out {format_list(paths)}, since YARN refuses every refresh with {_it(paths)}. A stopped leaf stands in."
    )


def prepare(dynamic: Sequence[str], reweighed: Sequence[str], spares: Sequence[str]) -> str:
    sentences = []
    if dynamic:
        sentences.append(f"Make {format_list(dynamic)} static, since no refresh removes a dynamic queue.")
    if reweighed:
        sentences.append(
            f"Set the weights under {format_list(reweighed)} to the new shares, since YARN never lets a queue fall below "
            f"what its last weight gave it. The rest goes to {format_list(spares)}, stopped and only for this step."
        )
    return " ".join(sentences)


def apply(emptied: Sequence[str], *, is_alone: bool) -> str:
    if is_alone:
        return f"Apply the new configuration.{_ONE_REFRESH}"
    return "Apply the new configuration." + f" It removes or replaces {format_list(emptied)}." * bool(emptied)


def with_caveat(text: str, verdict: Verdict) -> str:
    """The first step's text, after what keeps the plan from being sure."""
    if verdict.cannot_tell:
        caveat = f"Cannot tell whether these steps will do. {' '.join(verdict.doubts[:MAX_STATED_CONDITIONS])}"
    elif verdict.conditions:
        caveat = f"YARN would take these steps{verdict.condition_clause}."
    else:
        return text
    return f"{caveat} {text.removesuffix(_ONE_REFRESH)}"


def apply_interim(anew: Mapping[str, RecreateReason], starts: Sequence[str], zeroed: Sequence[str]) -> str:
    paths, sentences = list(anew), []
    if anew:
        reasons = ", and ".join(dict.fromkeys(anew.values()))
        sentences.append(
            f"Apply the new configuration without {format_list(paths)}, since {reasons}. "
            "A stopped leaf holds the share meanwhile, so do all of this step and the next without a pause."
        )
    if starts:
        opening = "This also starts" if anew else "Apply the new configuration, with RUNNING spelt out to start"
        sentences.append(
            f"{opening} {format_list(starts)}. A stopped queue stays stopped until its own key says RUNNING."
        )
    if zeroed and not sentences:
        return f"Apply the new configuration. The weight 0 of {format_list(zeroed)} needs a second refresh."
    return " ".join(sentences) or "Apply the new configuration, with STOPPED spelt out for queues that would run on."


def apply_final(anew: Sequence[str], *, drops_keys: bool) -> str:
    if anew:
        return f"Apply the new configuration as it is. This adds {format_list(anew)} again."
    if drops_keys:
        return "Apply the new configuration as it is. This only drops the state keys of the step before."
    return "Apply the same configuration once more."


def restart(*, after_drain: bool) -> str:
    why = " No recovery keeps the applications of a queue that is gone, hence the drain." if after_drain else ""
    return f"Restart the ResourceManager with the new configuration.{why}"
