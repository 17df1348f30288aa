"""Records the steps of one simulated event, and the doubts about its result."""

from typing import NoReturn

from queueconf.core.results.findings import Finding
from queueconf.core.results.traces import StepResult, TraceStep
from queueconf.core.spec.model import Address
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def with_ancestors(path: str) -> list[str]:
    """Returns a path followed by its ancestors' paths, nearest first."""
    parts = path.split(".")
    return [".".join(parts[:length]) for length in range(len(parts), 0, -1)]


class Rejected(Exception):
    """Ends a submission. The last step of the trace has the cause."""


class Trace:
    """The steps of one event so far. `reject` and `crash` end the event by raising Rejected."""

    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree
        self.steps: list[TraceStep] = []
        # The new paths, and the new queues. These differ if YARN makes a second queue at an existing path.
        self.created: list[str] = []
        self.new_queues: list[YarnQueue] = []
        # The full path of the queue that the job is on its way to, whether or not that exists.
        self.destination = ""
        # What may keep YARN from building the new queues, depending on something that was not supplied.
        self.possible_refusals: list[Finding] = []
        # The doubts that could only turn an acceptance into a rejection, and those that could change anything.
        self.possible_rejections: list[TraceStep] = []
        self.open_doubts: list[TraceStep] = []
        # Set if the job is surely rejected, but a real cluster may reject it at an earlier step.
        self.may_end_earlier = False

    def add(self, verdict: StepResult, text: str, detail: str = "", key: str | Address = "") -> None:
        address = key if isinstance(key, Address) else None
        if key and isinstance(key, str):
            is_site_key = key in self._tree.settings.site_keys
            address = self._tree.settings.address(key) if is_site_key else self._tree.config.origin(key).address
        self.steps.append(TraceStep(verdict, text, detail, address))

    def doubt(self, text: str, detail: str = "", key: str | Address = "") -> None:
        """Notes that something which was not supplied, or is not modelled, could give the job another result."""
        self.add(StepResult.UNKNOWN, text, detail, key)
        self.open_doubts.append(self.steps[-1])

    def doubt_before_result(self, text: str, detail: str) -> None:
        last = self.steps.pop()
        self.doubt(text, detail)
        self.steps.append(last)

    def may_reject(self, text: str, detail: str = "", key: str | Address = "") -> None:
        """Notes that something which was not supplied could reject the job here, but could change nothing else."""
        self.add(StepResult.UNKNOWN, text, detail, key)
        self.possible_rejections.append(self.steps[-1])

    def reject(self, text: str, detail: str = "", key: str | Address = "") -> NoReturn:
        # It is rejected either way.
        self.steps = [step for step in self.steps if step not in self.possible_rejections]
        self.may_end_earlier = bool(self.possible_rejections)
        self.possible_rejections = []
        self.add(StepResult.REJECTED, text, detail, key)
        raise Rejected

    def fail_creation(self, cause: str, key: str = "") -> NoReturn:
        """Ends the job with an unchecked exception during queue creation. It hangs or crashes, by version."""
        if self._tree.release.creates_queue_before_checks:
            self.reject("The application would hang in NEW, since its queue cannot be built", cause, key)
        self.crash(cause, key)

    def crash(self, cause: str, key: str = "") -> NoReturn:
        """Ends the job with an unchecked exception in the scheduler, which stops the ResourceManager."""
        self.add(StepResult.FATAL, "This submission would bring the ResourceManager down", cause, key)
        raise Rejected
