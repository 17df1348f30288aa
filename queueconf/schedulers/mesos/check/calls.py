"""What the master refuses in a call that an import takes all the same."""

from collections.abc import Iterator, Sequence

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.mesos import roles
from queueconf.schedulers.mesos.files.documents import Kind, documents_in
from queueconf.schedulers.mesos.files.read import all_statements


def refused_calls(files: Sequence[InputFile]) -> Iterator[Finding]:
    for found, each in all_statements(documents_in(files)):
        if found.kind in (Kind.QUOTA_CALL, Kind.OLD_QUOTA_CALL) and roles.is_nested(each.role):
            message = f"The master refuses the whole call, since it names the nested role {each.role}."
            yield Finding("quota-on-nested-role", Severity.ERROR, message, each.role, file=found.file)
