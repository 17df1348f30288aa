"""Makes what names a queue follow it when the tree is reshaped, or says why it cannot."""

import json
import re
from collections.abc import Callable, Iterator, Sequence

from queueconf.core import edits
from queueconf.core.edits import Edit
from queueconf.core.protocols.editors.hierarchy import HierarchyPlan
from queueconf.core.spec.model import Spec
from queueconf.core.spec.paths import DOTTED_KEYS
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.resolve import targets
from queueconf.schedulers.yarn.resolve.rules import JSON_FILE, JSON_RULES, MAPPINGS, VARIABLES
from queueconf.schedulers.yarn.resolve.scheduler_wide import APP_NAME_RULES
from queueconf.schedulers.yarn.resolve.templates import wildcard_paths
from queueconf.schedulers.yarn.resolve.tree import YarnTree

DEFAULT_QUEUE = "root.default"
_WORKFLOW_PRIORITIES = keys.PREFIX + "workflow-priority-mappings"
_FIELD = r"[^:,\n]*+"
# Each finds the places in a value that name a queue.
_TARGETS = {
    MAPPINGS: re.compile(rf"(?:^|[,\n]){_FIELD}:+{_FIELD}:+ *({_FIELD})"),
    APP_NAME_RULES: re.compile(rf"(?:^|[,\n]){_FIELD}:+ *({_FIELD})"),
    _WORKFLOW_PRIORITIES: re.compile(rf"(?:^|[,\n]){_FIELD}:+ *({_FIELD})"),
    JSON_RULES: re.compile(r'"(?:parentQueue|customPlacement|value)"\s*:\s*("(?:[^"\\]|\\.)*+")'),
}


class ReferenceUpdater:
    """`left` is the subtree that is no longer where it was, and `to` is where it went, unless it was removed."""

    def __init__(self, old: YarnTree, reshaped: Spec, *, left: str = "", to: str = "") -> None:
        self.old, self.new = old, YarnTree(reshaped)
        self.left, self.to = left, to
        self.edits: list[Edit] = []
        self.followed: list[str] = []
        self.flagged: list[str] = []

    def plan(self, reshaping: Sequence[Edit], arrived: Sequence[str] = ()) -> HierarchyPlan:
        for key, text in self.new.config.raw.items():
            if key in _TARGETS or "${" in text:
                self._follow(key)
        self._follow_waivers()
        self._follow_scenarios()
        self.flagged += [*self._adopted_keys(arrived), *self._ambiguous_names()]
        if self.left:
            self.flagged += [*self._rules_left_behind(), *self._wildcards(), *self._site_keys()]
        return HierarchyPlan([*reshaping, *self.edits], self.followed, self.flagged)

    def _has_left(self, path: str) -> bool:
        return bool(self.left) and DOTTED_KEYS.is_within(path, self.left)

    def _follow(self, key: str) -> None:
        origin, name = self.new.config.origin(key), key.removeprefix(keys.PREFIX)
        expanded, written = self.new.config.raw[key], self.new.spec.text_at(origin.address)
        wanted, changes = self._rewritten(key, expanded)
        if not changes:
            return
        # An expression elsewhere in the value stays, as long as the result is the one that is wanted.
        text = self._rewritten(key, written)[0] if written and origin.recipe.expression else escape_jinja(wanted)
        if written is None or origin.file == keys.SITE_FILE or self.new.composition.expand(text).text != wanted:
            where = keys.SITE_FILE if origin.file == keys.SITE_FILE else "a preset or a variable"
            self.flagged.append(
                f"{name} needs a change that comes from {where}. Make it there: {format_list(changes)}."
            )
        else:
            self.edits.append(edits.SetValue(at=origin.address, value=text))
            self.followed.append(f"In {name}: {format_list(changes)}.")

    def _rewritten(self, key: str, text: str) -> tuple[str, list[str]]:
        changes: dict[str, None] = {}

        def respelt(old: str) -> str:
            new = self._respelt(old, short_is_safe=key != _WORKFLOW_PRIORITIES)
            changes.update({f"{old} → {new}": None} if new != old else {})
            return new

        if pattern := _TARGETS.get(key):
            replace = _in_json if key == JSON_RULES else _in_list
            text = pattern.sub(lambda found: found[0].removesuffix(found[1]) + replace(found[1], respelt), text)
        if self.to and (variable := "${" + keys.queue_key(self.left, "")) in text:
            changes[f"${{…{self.left}…}} → ${{…{self.to}…}}"] = None
            text = text.replace(variable, "${" + keys.queue_key(self.to, ""))
        return text, list(changes)

    def _respelt(self, target: str, *, short_is_safe: bool) -> str:
        """A short name stays short where that still finds the same queue."""
        meant = _full_path(self.old, target)
        if meant is None or (self._has_left(meant) and not self.to):
            return target
        meant = DOTTED_KEYS.rebased(meant, self.left, self.to) if self.to else meant
        as_short = ".".join(meant.split(".")[-len(target.split(".")) :])
        spellings = [target, *[as_short] * (short_is_safe and not DOTTED_KEYS.is_within(target, keys.ROOT))]
        return next((each for each in spellings if _full_path(self.new, each) == meant), meant)

    def _follow_waivers(self) -> None:
        for waiver in self.old.spec.waivers:
            of_key = waiver.key.removeprefix(keys.PREFIX)
            if self._has_left(waiver.queue) or self._has_left(of_key):
                self.edits.append(edits.Unwaive(waiver=waiver))
                if self.to:
                    key = waiver.key.removesuffix(of_key) + DOTTED_KEYS.rebased(of_key, self.left, self.to)
                    moved = {"queue": DOTTED_KEYS.rebased(waiver.queue, self.left, self.to), "key": key}
                    self.edits.append(edits.Waive(waiver=waiver.model_copy(update=moved)))

    def _follow_scenarios(self) -> None:
        """What a job asks for stays, since real jobs would go on asking for it."""
        moved = [each for each in self.old.spec.scenarios if self.to and self._has_left(each.expect.placed)]
        for each in moved:
            expect = each.expect.model_copy(
                update={"placed": DOTTED_KEYS.rebased(each.expect.placed, self.left, self.to)}
            )
            self.edits.append(edits.SetScenario(scenario=each.model_copy(update={"expect": expect})))
        if moved:
            self.followed.append(f"These scenarios expect the new path: {format_list([each.name for each in moved])}.")

    def _ambiguous_names(self) -> Iterator[str]:
        unique = (name for name, paths in self.old.paths_by_name.items() if len(paths) == 1)
        if names := [name for name in unique if self.new.is_ambiguous(name)]:
            by_rule = (
                ""
                if self.new.release.identifies_queues_by_path
                else " In this version, so can be one that a rule sends there."
            )
            yield f"Several queues are now called {format_list(names)}. A job that gives only that is rejected.{by_rule}"

    def _adopted_keys(self, arrived: Sequence[str]) -> Iterator[str]:
        for path in arrived:
            parent, _, name = path.rpartition(".")
            waiting = self.old.spec.queues[parent].set if parent in self.old.spec.queues else {}
            if names := [key.removeprefix(f"{name}.") for key in waiting if key.startswith(f"{name}.")]:
                yield f"The file already had keys for {path}, which count unless it has its own: {format_list(names)}."

    def _rules_left_behind(self) -> Iterator[str]:
        gone = [queue for queue in self.old.walk() if self._has_left(queue.path)]
        for rule in self.old.rules.rules:
            meant = _full_path(self.old, rule.target)
            if meant and self._has_left(meant):
                if not self.to:
                    yield f"{rule} names a queue that is removed."
                elif rule.key == JSON_FILE:
                    yield f"{rule} is in a file of its own, which is not changed."
                elif rule.target not in self.old.config.raw[rule.key] and "${" in self.old.config.raw[rule.key]:
                    yield f"{rule} takes its queue from a ${{variable}}, which is not changed."
            elif rule.target not in ("%specified", "%default"):
                pattern = (meant or rule.target).split(".")
                if reached := [queue.path for queue in gone if queue.is_leaf and _can_reach(pattern, queue.path)]:
                    yield f"{rule} picks a queue by name, and may have picked {format_list(reached)}."
        if self._has_left(DEFAULT_QUEUE):
            yield f"Jobs that name no queue go to {DEFAULT_QUEUE}, unless a rule places them."

    def _wildcards(self) -> Iterator[str]:
        for queue in self.old.walk() if self.to else ():
            if self._has_left(queue.path) and queue.has_v2:
                path = DOTTED_KEYS.rebased(queue.path, self.left, self.to)
                before = {DOTTED_KEYS.rebased(form, self.left, self.to) for form in _templates_of(self.old, queue.path)}
                after = _templates_of(self.new, path)
                yield from (f"The templates on {form} no longer reach {path}." for form in sorted(before - after))
                yield from (f"The templates on {form} now reach {path}." for form in sorted(after - before))

    def _site_keys(self) -> Iterator[str]:
        if any(key.startswith(keys.queue_key(self.left, "")) for key in self.old.config.site.set):
            yield f"{keys.SITE_FILE} has keys for {self.left}, which stay as they are."


def _in_list(field: str, respelt: Callable[[str], str]) -> str:
    target = java.trim(field)
    return field.replace(target, respelt(target), 1)


def _in_json(string: str, respelt: Callable[[str], str]) -> str:
    try:
        target = json.loads(string)
    except ValueError:
        return string
    return string if (new := respelt(target)) == target else json.dumps(new, ensure_ascii=False)


def _full_path(tree: YarnTree, target: str) -> str | None:
    try:
        return targets.full_path(tree, targets.trim_path(target))
    except targets.UnusableTarget:
        return None


def _can_reach(pattern: Sequence[str], path: str) -> bool:
    """Only for a pattern that has a variable. One that does not start at root matches the end of the path."""
    parts = path.split(".") if pattern[0] == keys.ROOT else path.split(".")[-len(pattern) :]
    if len(parts) != len(pattern) or set(pattern).isdisjoint(VARIABLES):
        return False
    return all(wanted in (part, *VARIABLES) for wanted, part in zip(pattern, parts, strict=True))


def _templates_of(tree: YarnTree, path: str) -> set[str]:
    """The wildcard paths that reach this parent and have a template."""
    forms = wildcard_paths(tree.config, path)[1:]
    return {form for form in forms if any(key.startswith(keys.queue_key(form, keys.V2)) for key in tree.config.raw)}
