"""Updates the placement rules, variables, waivers and scenarios that name a queue when the tree is reshaped.

Whatever cannot be updated is flagged for the admin.
"""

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
from queueconf.schedulers.yarn.resolve.rules import VARIABLES
from queueconf.schedulers.yarn.resolve.templates import wildcard_paths
from queueconf.schedulers.yarn.resolve.tree import YarnTree

DEFAULT_QUEUE = "root.default"
_WORKFLOW_PRIORITIES = keys.PREFIX + "workflow-priority-mappings"
_FIELD = r"[^:,\n]*+"
# By key, a pattern whose first group matches each queue name in the value.
_TARGETS = {
    keys.MAPPINGS: re.compile(rf"(?:^|[,\n]){_FIELD}:+{_FIELD}:+ *({_FIELD})"),
    keys.APP_NAME_RULES: re.compile(rf"(?:^|[,\n]){_FIELD}:+ *({_FIELD})"),
    _WORKFLOW_PRIORITIES: re.compile(rf"(?:^|[,\n]){_FIELD}:+ *({_FIELD})"),
    keys.JSON_RULES: re.compile(r'"(?:parentQueue|customPlacement|value)"\s*:\s*("(?:[^"\\]|\\.)*+")'),
}


class ReferenceUpdater:
    """Finds the edits for one reshaping. `left` is the old path of the subtree, and `to` its new one, if any."""

    def __init__(self, old: YarnTree, reshaped: Spec, *, left: str = "", to: str = "") -> None:
        self.old, self.new = old, YarnTree(reshaped)
        self.left, self.to = left, to
        self.edits: list[Edit] = []
        self.followed: list[str] = []
        self.flagged: list[str] = []

    def plan(self, reshaping: Sequence[Edit], arrived: Sequence[str] = ()) -> HierarchyPlan:
        """Returns the reshaping edits with those that update references. `arrived` are the paths that are new."""
        for key, text in self.new.config.raw.items():
            if key in _TARGETS or "${" in text:
                self._update_key(key)
        self._update_waivers()
        self._update_scenarios()
        self.flagged += [*self._flag_existing_keys(arrived), *self._flag_ambiguous_names()]
        if self.left:
            self.flagged += [*self._flag_rules(), *self._flag_wildcard_templates()]
            if any(key.startswith(keys.queue_key(self.left, "")) for key in self.old.config.site.set):
                self.flagged.append(f"{keys.SITE_FILE} has keys for {self.left}, which stay as they are.")
        return HierarchyPlan([*reshaping, *self.edits], self.followed, self.flagged)

    def _was_moved_or_removed(self, path: str) -> bool:
        return bool(self.left) and DOTTED_KEYS.is_within(path, self.left)

    def _update_key(self, key: str) -> None:
        origin, name = self.new.config.origin(key), key.removeprefix(keys.PREFIX)
        expanded, written = self.new.config.raw[key], self.new.spec.text_at(origin.address)
        wanted, changes = self._rewrite_value(key, expanded)
        if not changes:
            return
        # An expression elsewhere in the value stays, as long as the result is the one that is wanted.
        text = self._rewrite_value(key, written)[0] if written and origin.recipe.expression else escape_jinja(wanted)
        if written is None or origin.file == keys.SITE_FILE or self.new.composition.expand(text).text != wanted:
            where = keys.SITE_FILE if origin.file == keys.SITE_FILE else "a preset or a variable"
            self.flagged.append(
                f"{name} needs a change that comes from {where}. Make it there: {format_list(changes)}."
            )
        else:
            self.edits.append(edits.SetValue(at=origin.address, value=text))
            self.followed.append(f"In {name}: {format_list(changes)}.")

    def _rewrite_value(self, key: str, text: str) -> tuple[str, list[str]]:
        """Returns the value with its queue names updated, and a description of each change."""
        changes: dict[str, None] = {}

        def update_target(old: str) -> str:
            new = self._updated_target(old, short_is_safe=key != _WORKFLOW_PRIORITIES)
            if new != old:
                changes[f"{old} → {new}"] = None
            return new

        if pattern := _TARGETS.get(key):
            replace = _rewrite_json_string if key == keys.JSON_RULES else _rewrite_list_field
            text = pattern.sub(lambda found: found[0].removesuffix(found[1]) + replace(found[1], update_target), text)
        if self.to and (variable := "${" + keys.queue_key(self.left, "")) in text:
            changes[f"${{…{self.left}…}} → ${{…{self.to}…}}"] = None
            text = text.replace(variable, "${" + keys.queue_key(self.to, ""))
        return text, list(changes)

    def _updated_target(self, target: str, *, short_is_safe: bool) -> str:
        """Returns what a rule should now call its queue. A short name stays short if it still finds the same queue."""
        path = _full_path(self.old, target)
        if path is None or (self._was_moved_or_removed(path) and not self.to):
            return target
        path = DOTTED_KEYS.rebased(path, self.left, self.to) if self.to else path
        as_short = ".".join(path.split(".")[-len(target.split(".")) :])
        spellings = [target, as_short] if short_is_safe and not DOTTED_KEYS.is_within(target, keys.ROOT) else [target]
        return next((spelling for spelling in spellings if _full_path(self.new, spelling) == path), path)

    def _update_waivers(self) -> None:
        for waiver in self.old.spec.waivers:
            of_key = waiver.key.removeprefix(keys.PREFIX)
            if self._was_moved_or_removed(waiver.queue) or self._was_moved_or_removed(of_key):
                self.edits.append(edits.Unwaive(waiver=waiver))
                if self.to:
                    key = waiver.key.removesuffix(of_key) + DOTTED_KEYS.rebased(of_key, self.left, self.to)
                    moved = {"queue": DOTTED_KEYS.rebased(waiver.queue, self.left, self.to), "key": key}
                    self.edits.append(edits.Waive(waiver=waiver.model_copy(update=moved)))

    def _update_scenarios(self) -> None:
        """Updates only the expected queue. The requested queue stays, since real jobs would go on asking for it."""
        moved = [
            scenario
            for scenario in self.old.spec.scenarios
            if self.to and self._was_moved_or_removed(scenario.expect.placed)
        ]
        for scenario in moved:
            expect = scenario.expect.model_copy(
                update={"placed": DOTTED_KEYS.rebased(scenario.expect.placed, self.left, self.to)}
            )
            self.edits.append(edits.SetScenario(scenario=scenario.model_copy(update={"expect": expect})))
        if moved:
            self.followed.append(
                f"These scenarios expect the new path: {format_list([scenario.name for scenario in moved])}."
            )

    def _flag_ambiguous_names(self) -> Iterator[str]:
        unique = (name for name, paths in self.old.paths_by_name.items() if len(paths) == 1)
        if names := [name for name in unique if self.new.is_ambiguous(name)]:
            text = f"Several queues are now called {format_list(names)}. A job that gives only that is rejected."
            if not self.new.release.identifies_queues_by_path:
                text += " In this version, so can be one that a rule sends there."
            yield text

    def _flag_existing_keys(self, arrived: Sequence[str]) -> Iterator[str]:
        for path in arrived:
            parent, _, name = path.rpartition(".")
            parent_keys = self.old.spec.queues[parent].set if parent in self.old.spec.queues else {}
            if names := [key.removeprefix(f"{name}.") for key in parent_keys if key.startswith(f"{name}.")]:
                yield f"The file already had keys for {path}, which count unless it has its own: {format_list(names)}."

    def _flag_rules(self) -> Iterator[str]:
        gone = [queue for queue in self.old.walk() if self._was_moved_or_removed(queue.path)]
        for rule in self.old.rules.rules:
            path = _full_path(self.old, rule.target)
            if path and self._was_moved_or_removed(path):
                if not self.to:
                    yield f"{rule} names a queue that is removed."
                elif rule.key == keys.JSON_FILE:
                    yield f"{rule} is in a file of its own, which is not changed."
                elif rule.target not in self.old.config.raw[rule.key] and "${" in self.old.config.raw[rule.key]:
                    yield f"{rule} takes its queue from a ${{variable}}, which is not changed."
            elif rule.target not in ("%specified", "%default"):
                pattern = (path or rule.target).split(".")
                if reached := [queue.path for queue in gone if queue.is_leaf and _can_reach(pattern, queue.path)]:
                    yield f"{rule} picks a queue by name, and may have picked {format_list(reached)}."
        if self._was_moved_or_removed(DEFAULT_QUEUE):
            yield f"Jobs that name no queue go to {DEFAULT_QUEUE}, unless a rule places them."

    def _flag_wildcard_templates(self) -> Iterator[str]:
        for queue in self.old.walk():
            if self.to and self._was_moved_or_removed(queue.path) and queue.has_v2:
                path = DOTTED_KEYS.rebased(queue.path, self.left, self.to)
                before = {
                    DOTTED_KEYS.rebased(form, self.left, self.to) for form in _wildcard_templates(self.old, queue.path)
                }
                after = _wildcard_templates(self.new, path)
                yield from (f"The templates on {form} no longer reach {path}." for form in sorted(before - after))
                yield from (f"The templates on {form} now reach {path}." for form in sorted(after - before))


def _rewrite_list_field(field: str, update_target: Callable[[str], str]) -> str:
    target = java.trim(field)
    return field.replace(target, update_target(target), 1)


def _rewrite_json_string(string: str, update_target: Callable[[str], str]) -> str:
    try:
        target = json.loads(string)
    except ValueError:
        return string
    return string if (new := update_target(target)) == target else json.dumps(new, ensure_ascii=False)


def _full_path(tree: YarnTree, target: str) -> str | None:
    try:
        return targets.full_path(tree, targets.trim_path(target))
    except targets.UnusableTarget:
        return None


def _can_reach(pattern: Sequence[str], path: str) -> bool:
    """Whether a target with a variable can give this path. One that does not start at root matches the path's end."""
    parts = path.split(".") if pattern[0] == keys.ROOT else path.split(".")[-len(pattern) :]
    if len(parts) != len(pattern) or set(pattern).isdisjoint(VARIABLES):
        return False
    return all(wanted in (part, *VARIABLES) for wanted, part in zip(pattern, parts, strict=True))


def _wildcard_templates(tree: YarnTree, path: str) -> set[str]:
    """Returns the wildcard paths that match this parent and have a template."""
    forms = wildcard_paths(tree.config, path)[1:]
    return {form for form in forms if any(key.startswith(keys.queue_key(form, keys.V2)) for key in tree.config.raw)}
