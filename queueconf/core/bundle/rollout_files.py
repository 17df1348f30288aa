"""Writes a rollout plan as bundle members: STEPS.txt, and a folder of files for each step."""

from collections.abc import Iterator

from queueconf.core.bundle.native_files import FileWriter
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.rollout import NO_STEPS, RolloutPlan, RolloutStep

_ABANDONING = (
    "To abandon this midway, do not just put the old files back, which may leave a queue stopped. Nor follow "
    "the way back, which starts from the end. Plan from the files of the last step that you carried out, with "
    "“Abandon after this step” on the rollout page, or with the command below. If a dynamic queue was stopped, "
    "bring a new reply from the scheduler too.\n"
    "   queueconf export OLD --previous THAT_FILE --to bundle -o back.zip"
)


def rollout_members(
    scheduler: Scheduler, plan: RolloutPlan, folder: str, heading: str = "", writer: FileWriter | None = None
) -> dict[str, bytes]:
    """Returns the instructions, then a folder for each step that has files, all under `folder`."""
    members: dict[str, bytes] = {}
    paragraphs = [heading, plan.impossible, plan.restart]
    for number, (place, step) in enumerate(step_folders(plan), 1):
        files = step_files(scheduler, step, writer)
        payloads = {f"api/{name}": body for name, body in step.payloads}
        members |= {f"{folder}/{place}/{name}": data for name, data in (files | payloads).items()}
        aim, *how = step.text.split("\n")
        lines = [f"{number}. {step.kind.upper()}: {aim}", *(f"   {line}" for line in how)]
        lines += [f"   Queue: {path}" for path in step.queues]
        lines += [f"   File: {place}/{name}" for name in files]
        if payloads:
            lines.append(
                f"   Or through the API ({step.endpoint}), in this order: "
                + ", ".join(f"{place}/{name}" for name in payloads)
            )
        paragraphs.append("\n".join(lines))
    if not plan.steps and not plan.impossible:
        paragraphs.append(NO_STEPS)
    if plan.intermediate_specs:
        paragraphs.append(_ABANDONING)
    text = "\n\n".join(filter(None, [*paragraphs, *(f"Note: {note}" for note in plan.notes)]))
    return {f"{folder}/STEPS.txt": f"{text}\n".encode()} | members


def step_files(scheduler: Scheduler, step: RolloutStep, writer: FileWriter | None = None) -> dict[str, bytes]:
    return ((writer or scheduler).write(step.spec) if step.spec else {}) | dict(step.scripts)


def step_folders(plan: RolloutPlan) -> Iterator[tuple[str, RolloutStep]]:
    """Yields each step with the name of its folder, such as 02-apply. The names sort in order."""
    width = len(str(len(plan.steps)))
    return ((f"{number:0{width}}-{step.kind}", step) for number, step in enumerate(plan.steps, 1))
