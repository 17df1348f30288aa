"""The Salt state in a bundle. It goes through no Jinja, so that nothing in it or in the files is a template."""

import hashlib
import posixpath
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from queueconf.core.protocols.capabilities import ReloadPlan, ReloadsByCommand, require, write_export
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.rollout import RolloutPlan, StepKind
from queueconf.core.spec.model import SaltState, Spec
from queueconf.core.spec.specfile import to_yaml

Options = list[dict[str, Any]]
States = dict[str, dict[str, Options]]

_ONE_RELOAD = "Puts the files in place, and has the scheduler read them. If it refuses, the old ones are put back."
_FILES_ONLY = "Puts the files in place, and runs nothing."
_NO_PLAN = "This bundle has no rollout plan, so nothing has checked that the running scheduler takes them in one step."
_FINISH = "For once the steps in rollout/STEPS.txt are done."
_STANDBY = "For each standby, once the active one has taken the files."

# Both go through $files. A copy that an interrupted run left is older, and so is kept.
_KEEP = """for file in $files; do
  had="$kept/had/$file" lacked="$kept/lacked/$file"
  if test -e "$had" || test -e "$lacked"; then continue; fi
  mkdir -p "${had%/*}" "${lacked%/*}"
  if test -e "$file"; then cp -p "$file" "$kept/copy"; mv "$kept/copy" "$had"; else touch "$lacked"; fi
done"""
_PUT_BACK = """for file in $files; do
  if test -e "$kept/had/$file"; then cp -p "$kept/had/$file" "$file"; fi
  if test -e "$kept/lacked/$file"; then rm -f "$file"; fi
done
rm -rf "$kept"
echo The old files are back in place."""


def state_members(
    scheduler: Scheduler, spec: Spec, plan: RolloutPlan | None, earlier: Mapping[str, bytes] | None = None
) -> dict[str, bytes]:
    if spec.salt is None:
        return {}
    usual, name = require(scheduler, ReloadsByCommand), spec.salt.name
    # The last step's files also undo what only the earlier configuration had.
    files = write_export(scheduler, (plan.steps[-1].spec if plan and plan.steps else None) or spec, earlier)
    reload = usual.reload(spec, spec.salt)
    delivery = _Delivery(spec.salt, posixpath.normpath(spec.salt.folder or usual.default_folder), reload, files)
    members = _states(delivery, plan) | {source: files[each] for each, source in delivery.sources.items()}
    return {f"salt/{name}/{each}": data for each, data in members.items()}


def _states(delivery: "_Delivery", plan: RolloutPlan | None) -> dict[str, bytes]:
    reload, name = delivery.reload, delivery.settings.name
    hosts = [f"The scheduler runs on: {', '.join(reload.hosts)}."] if reload.hosts else []
    waiting = "Changes nothing until the files are in place."
    if plan and plan.impossible:
        return {"init.sls": _sls(delivery.guarded(plan.impossible), waiting)}
    if obstacle := _obstacle(plan, reload):
        where = f" on each of {', '.join(reload.hosts)}" if len(reload.hosts) > 1 else ""
        finish = (delivery.reloaded(), _ONE_RELOAD) if reload.command else (delivery.placed(), _FILES_ONLY)
        return {
            "init.sls": _sls(delivery.guarded(f"{obstacle}, and then apply {name}.finish{where}."), waiting, *hosts),
            "finish.sls": _sls(*finish, _FINISH, *hosts),
        }
    if not reload.command:
        return {"init.sls": _sls(delivery.placed(), _FILES_ONLY, *hosts)}
    remarks = hosts if plan else [*hosts, _NO_PLAN]
    members = {"init.sls": _sls(delivery.checked(), _ONE_RELOAD, *remarks)}
    if reload.for_standbys:
        members["standby.sls"] = _sls(delivery.placed(), _STANDBY, _FILES_ONLY, *hosts)
    return members


def _obstacle(plan: RolloutPlan | None, reload: ReloadPlan) -> str:
    """Why one reload will not do, and what to do first."""
    if plan is None:
        return "" if reload.command else f"{reload.obstacle} Send the change through the scheduler's API"
    if not plan.steps:
        return ""
    step, *later = plan.steps
    if later or step.spec is None or step.kind is StepKind.RESTART:
        why = f"One refresh will not do. This rollout's steps are: {', '.join(each.kind for each in plan.steps)}."
    elif step.edits_site:
        why = "This rollout also changes a file that the bundle does not hold."
    elif step.standbys:
        why = "After this change, any standby has to be restarted."
    else:
        why = reload.obstacle
    return f"{why} Follow rollout/STEPS.txt in the bundle" if why else ""


@dataclass(frozen=True)
class _Delivery:
    settings: SaltState
    folder: str
    reload: ReloadPlan
    files: Mapping[str, bytes]

    @property
    def sources(self) -> dict[str, str]:
        """In a salt:// address, characters such as ? and # mean something."""
        return {
            name: f"files/{name}" if re.fullmatch(r"[\w@./-]+", name, re.A) else f"renamed/{number}"
            for number, name in enumerate(self.files, 1)
        }

    @property
    def _mark(self) -> str:
        return posixpath.join(self.folder, f".{self.settings.name}-refresh-pending")

    @property
    def _kept(self) -> str:
        return posixpath.join(self.folder, f".{self.settings.name}-old-files")

    @property
    def _every_file(self) -> Options:
        return [{"file": each} for each in self._managed()]

    def _managed(self) -> States:
        name = self.settings.name
        return {
            f"{name}-file-{number}": {
                "file.managed": [
                    {"name": posixpath.join(self.folder, file)},
                    {"source": f"salt://{name}/{source}"},
                    {"makedirs": True},
                ]
            }
            for number, (file, source) in enumerate(self.sources.items(), 1)
        }

    def placed(self) -> States:
        """With no reload to wait for, no mark may stay."""
        return self._managed() | self._tidied(self._every_file)

    def _tidied(self, after: Options) -> States:
        name = self.settings.name
        return {
            f"{name}-old-files-dropped": {"file.absent": [{"name": self._kept}, {"require": after}]},
            f"{name}-refreshed": {"file.absent": [{"name": self._mark}, {"require": after}]},
        }

    def reloaded(self, after: Options | None = None) -> States:
        """A mark is made before any file changes and stays until a refresh succeeds, so a failed one is tried again."""
        name, every = self.settings.name, self._every_file
        keep = self._for_each_file(f"{_KEEP}\ntouch {shlex.quote(self._mark)}")
        refresh = [*self._as_user(self.reload.command), {"cwd": self.folder}]
        refresh += [_only_with(self._mark), {"require": every}]
        refreshing = [{"cmd": f"{name}-refresh"}]
        put_back = [*self._for_each_file(_PUT_BACK), {"onfail": refreshing}, _only_with(self._kept)]
        return {
            f"{name}-pending": {"cmd.run": [*keep, {"prereq": every}, {"require": after or []}]},
            **self._managed(),
            f"{name}-refresh": {"cmd.run": refresh},
            f"{name}-put-back": {"cmd.run": put_back},
            **self._tidied(refreshing),
        }

    def checked(self) -> States:
        """Only where the command would reach a scheduler that reads this minion's files."""
        name, states = self.settings.name, self.reloaded()
        if self.reload.check:
            check = self._as_user(f"folder={shlex.quote(self.folder)}\n{self.reload.check}")
            states = {f"{name}-check": {"cmd.run": [*check, {"prereq": self._every_file}]}}
            states |= self.reloaded(after=[{"cmd": f"{name}-check"}])
        if self.reload.for_standbys:
            reminder: Options = [{"name": self.reload.for_standbys}, {"onchanges": [{"cmd": f"{name}-refresh"}]}]
            states[f"{name}-standbys"] = {"test.succeed_without_changes": reminder}
        return states

    def _as_user(self, command: str) -> Options:
        options: Options = [{"name": command}, {"shell": "/bin/sh"}]
        return [*options, {"runas": self.settings.user}] if self.settings.user else options

    def _for_each_file(self, script: str) -> Options:
        folder, files = shlex.quote(self.folder), shlex.join(f"./{name}" for name in self.files)
        lines = ["set -e", f"mkdir -p {folder}", f"cd {folder}", f"kept={shlex.quote(self._kept)}"]
        return [{"name": "\n".join([*lines, script.replace("$files", files, 1)])}, {"shell": "/bin/sh"}]

    def guarded(self, obstacle: str) -> States:
        """Fails unless the files are there and were taken up, and so never has anything to deliver."""
        checks = [f"test ! -e {shlex.quote(self._mark)}"]
        for file, data in self.files.items():
            path, digest = shlex.quote(posixpath.join(self.folder, file)), hashlib.sha256(data).hexdigest()
            checks.append(f"sha256sum < {path} | grep -q {digest}")
        options: Options = [{"name": obstacle}, {"comment": "Nothing was delivered."}, {"unless": checks}]
        return {f"{self.settings.name}-needs-steps": {"test.fail_without_changes": options}}


def _only_with(path: str) -> dict[str, Any]:
    """Salt takes an `onlyif` as false when it cannot be run, and a function's after any command has failed."""
    folder, name = map(shlex.quote, posixpath.split(path))
    return {"unless": [f"cd {folder} && test ! -e {name}"]}


def _sls(states: States, *comments: str) -> bytes:
    """A comment may hold a name from the site, which must not end its line."""
    lines = (f"# {' '.join(comment.split())}\n" for comment in comments)
    return "".join(["#!yaml\n", *lines, to_yaml(states)]).encode()
