"""Writes the Salt state in a bundle, which copies the scheduler's files to a minion and has the scheduler reload them.

The state is plain YAML and goes through no Jinja, so that nothing in it or in the files is run as a template.
"""

import hashlib
import posixpath
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from queueconf.core.bundle.native_files import FileWriter
from queueconf.core.protocols.capabilities import ReloadPlan, ReloadsByCommand, require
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

# Shell scripts that back up $files, and restore them. A backup that an interrupted run left is older, and so stays.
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
    scheduler: Scheduler,
    spec: Spec,
    plan: RolloutPlan | None,
    earlier: Mapping[str, bytes] | None = None,
    writer: FileWriter | None = None,
) -> dict[str, bytes]:
    """Returns the bundle's members under salt/, or none if the spec asks for no state."""
    if spec.salt is None:
        return {}
    reloader, name = require(scheduler, ReloadsByCommand), spec.salt.name
    # The last step's files also undo what only the earlier configuration had.
    last = (plan.steps[-1].spec if plan and plan.steps else None) or spec
    files = (writer or FileWriter(scheduler)).write(last, earlier)
    reload = reloader.reload(spec, spec.salt)
    builder = _StateBuilder(spec.salt, posixpath.normpath(spec.salt.folder or reloader.default_folder), reload, files)
    members = _sls_files(builder, plan) | {source: files[file] for file, source in builder.sources.items()}
    return {f"salt/{name}/{file}": data for file, data in members.items()}


def _sls_files(builder: "_StateBuilder", plan: RolloutPlan | None) -> dict[str, bytes]:
    reload, name = builder.reload, builder.settings.name
    hosts = [f"The scheduler runs on: {', '.join(reload.hosts)}."] if reload.hosts else []
    waiting = "Changes nothing until the files are in place."
    if plan and plan.impossible:
        return {"init.sls": _sls(builder.fail_until_in_place(plan.impossible), waiting)}
    if obstacle := _why_one_reload_is_not_enough(plan, reload):
        where = f" on each of {', '.join(reload.hosts)}" if len(reload.hosts) > 1 else ""
        finish = (builder.copy_and_reload(), _ONE_RELOAD) if reload.command else (builder.copy_only(), _FILES_ONLY)
        return {
            "init.sls": _sls(
                builder.fail_until_in_place(f"{obstacle}, and then apply {name}.finish{where}."), waiting, *hosts
            ),
            "finish.sls": _sls(*finish, _FINISH, *hosts),
        }
    if not reload.command:
        return {"init.sls": _sls(builder.copy_only(), _FILES_ONLY, *hosts)}
    remarks = hosts if plan else [*hosts, _NO_PLAN]
    members = {"init.sls": _sls(builder.check_copy_and_reload(), _ONE_RELOAD, *remarks)}
    if reload.for_standbys:
        members["standby.sls"] = _sls(builder.copy_only(), _STANDBY, _FILES_ONLY, *hosts)
    return members


def _why_one_reload_is_not_enough(plan: RolloutPlan | None, reload: ReloadPlan) -> str:
    """Returns the reason and what to do first, or "" if one reload is enough."""
    if plan is None:
        return "" if reload.command else f"{reload.obstacle} Send the change through the scheduler's API"
    if not plan.steps:
        return ""
    step, *later = plan.steps
    if later or step.spec is None or step.kind is StepKind.RESTART:
        why = f"One refresh will not do. This rollout's steps are: {', '.join(planned.kind for planned in plan.steps)}."
    elif step.edits_site:
        why = "This rollout also changes a file that the bundle does not hold."
    elif step.standbys:
        why = "After this change, any standby has to be restarted."
    else:
        why = reload.obstacle
    return f"{why} Follow rollout/STEPS.txt in the bundle" if why else ""


@dataclass(frozen=True)
class _StateBuilder:
    """Builds the Salt states that deliver one set of files, as dicts that are ready to write as YAML."""

    settings: SaltState
    folder: str
    reload: ReloadPlan
    files: Mapping[str, bytes]

    @property
    def sources(self) -> dict[str, str]:
        """Each file's path in the state's folder. One that a salt:// URL would misread, as with ? or #, is renamed."""
        return {
            name: f"files/{name}" if re.fullmatch(r"[\w@./-]+", name, re.A) else f"renamed/{number}"
            for number, name in enumerate(self.files, 1)
        }

    @property
    def _pending_marker(self) -> str:
        return posixpath.join(self.folder, f".{self.settings.name}-refresh-pending")

    @property
    def _backup_folder(self) -> str:
        return posixpath.join(self.folder, f".{self.settings.name}-old-files")

    @property
    def _file_requisites(self) -> Options:
        return [{"file": state_id} for state_id in self._file_states()]

    def _file_states(self) -> States:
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

    def copy_only(self) -> States:
        """Copies the files and runs nothing. With no reload to wait for, the pending marker is removed."""
        return self._file_states() | self._cleanup_states(self._file_requisites)

    def _cleanup_states(self, after: Options) -> States:
        name = self.settings.name
        return {
            f"{name}-old-files-dropped": {"file.absent": [{"name": self._backup_folder}, {"require": after}]},
            f"{name}-refreshed": {"file.absent": [{"name": self._pending_marker}, {"require": after}]},
        }

    def copy_and_reload(self, after: Options | None = None) -> States:
        """Backs up and copies the files, reloads, and restores the old files if the reload fails.

        A marker is made before any file changes and stays until a reload succeeds, so that a failed one is tried again.
        """
        name, all_files = self.settings.name, self._file_requisites
        keep = self._for_each_file(f"{_KEEP}\ntouch {shlex.quote(self._pending_marker)}")
        refresh = [*self._as_user(self.reload.command), {"cwd": self.folder}]
        refresh += [_only_if_exists(self._pending_marker), {"require": all_files}]
        refreshing = [{"cmd": f"{name}-refresh"}]
        put_back = [*self._for_each_file(_PUT_BACK), {"onfail": refreshing}, _only_if_exists(self._backup_folder)]
        return {
            f"{name}-pending": {"cmd.run": [*keep, {"prereq": all_files}, {"require": after or []}]},
            **self._file_states(),
            f"{name}-refresh": {"cmd.run": refresh},
            f"{name}-put-back": {"cmd.run": put_back},
            **self._cleanup_states(refreshing),
        }

    def check_copy_and_reload(self) -> States:
        """Like `copy_and_reload`, but first checks that the command would reach this minion's own scheduler."""
        name, states = self.settings.name, self.copy_and_reload()
        if self.reload.check:
            check = self._as_user(f"folder={shlex.quote(self.folder)}\n{self.reload.check}")
            states = {f"{name}-check": {"cmd.run": [*check, {"prereq": self._file_requisites}]}}
            states |= self.copy_and_reload(after=[{"cmd": f"{name}-check"}])
        if self.reload.for_standbys:
            reminder: Options = [{"name": self.reload.for_standbys}, {"onchanges": [{"cmd": f"{name}-refresh"}]}]
            states[f"{name}-standbys"] = {"test.succeed_without_changes": reminder}
        return states

    def _as_user(self, command: str) -> Options:
        options: Options = [{"name": command}, {"shell": "/bin/sh"}]
        return [*options, {"runas": self.settings.user}] if self.settings.user else options

    def _for_each_file(self, script: str) -> Options:
        folder, files = shlex.quote(self.folder), shlex.join(f"./{name}" for name in self.files)
        lines = ["set -e", f"mkdir -p {folder}", f"cd {folder}", f"kept={shlex.quote(self._backup_folder)}"]
        return [{"name": "\n".join([*lines, script.replace("$files", files, 1)])}, {"shell": "/bin/sh"}]

    def fail_until_in_place(self, obstacle: str) -> States:
        """Changes nothing, and fails with the message `obstacle` unless the files are in place and were reloaded."""
        checks = [f"test ! -e {shlex.quote(self._pending_marker)}"]
        for file, data in self.files.items():
            path, digest = shlex.quote(posixpath.join(self.folder, file)), hashlib.sha256(data).hexdigest()
            checks.append(f"sha256sum < {path} | grep -q {digest}")
        options: Options = [{"name": obstacle}, {"comment": "Nothing was delivered."}, {"unless": checks}]
        return {f"{self.settings.name}-needs-steps": {"test.fail_without_changes": options}}


def _only_if_exists(path: str) -> dict[str, Any]:
    """Returns the option that runs a state only if the path exists.

    It uses `unless`, since Salt takes an `onlyif` as false when it cannot be run, and a function's after any command
    has failed.
    """
    folder, name = map(shlex.quote, posixpath.split(path))
    return {"unless": [f"cd {folder} && test ! -e {name}"]}


def _sls(states: States, *comments: str) -> bytes:
    """Writes an .sls file. Line breaks in comments are removed, since a comment may hold a host name from the site."""
    lines = (f"# {' '.join(comment.split())}\n" for comment in comments)
    return "".join(["#!yaml\n", *lines, to_yaml(states)]).encode()
