"""Reads yarn-site.xml, or a document that holds its keys."""

from collections.abc import Mapping

from queueconf.core.inputs import InputError, InputFile
from queueconf.core.spec import Site, Spec
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import daemons, extract, foreign, search, xmlfile
from queueconf.schedulers.yarn.files.definitions import definitions_in, with_includes
from queueconf.schedulers.yarn.files.search import Target
from queueconf.schedulers.yarn.resolve.config import Config


def read_site(file: InputFile, spec: Spec) -> Site:
    """For a file that was given as the site's, and so may be another by mistake."""
    texts = list(Config(spec).own.values())
    if not xmlfile.is_xml(file):
        groups = [group for group in search.groups_in(file) if group.target in (Target.SITE, Target.UNKNOWN)]
        if not groups:
            raise InputError(f"This holds none of the keys of {keys.SITE_FILE}.", file=file.name)
        names, site = [key for group in groups for key in group.values], extract.site_in(groups, texts, file.name)
    else:
        values, finals = _xml_values(file, {})
        names, site = list(values), daemons.site_from(values, finals, texts, whole=True)
    if names and not site.set and not any(key.startswith("yarn.") for key in names):
        raise InputError(f"This is not {keys.SITE_FILE}: it sets no key that starts with “yarn.”.", file=file.name)
    if search.ROOT_QUEUES in names and all(key.startswith(keys.PREFIX) for key in names):
        raise InputError(f"This holds the queues, so it is {keys.MAIN_FILE}, not {keys.SITE_FILE}.", file=file.name)
    return site


def site_among(by_name: Mapping[str, InputFile], spec: Spec) -> Site:
    return daemons.site_from(*_xml_values(by_name[keys.SITE_FILE], by_name), Config(spec).own.values(), whole=True)


def _xml_values(file: InputFile, by_name: Mapping[str, InputFile]) -> tuple[dict[str, str], list[str]]:
    if (root := foreign.root_of(file)) != "configuration":
        raise InputError(f"The root element is <{root}>, where {keys.SITE_FILE} has <configuration>.", file=file.name)
    found = definitions_in(with_includes(file, keys.SITE_FILE, by_name))
    if found.missing:
        cause = f"This includes {found.missing[0].href}. Bring that file too, in one folder or upload with the others."
        raise InputError(cause, file=file.name, line=found.missing[0].line)
    return found.values(), list(found.finals)
