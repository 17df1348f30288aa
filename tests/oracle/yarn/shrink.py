"""Cuts a case down to the keys and steps that its disagreement needs."""

from dataclasses import replace


def shrink(case, still_differs):
    while smaller := next((each for each in _smaller(case) if still_differs(each)), None):
        case = smaller
    return case


def _smaller(case):
    for index in reversed(range(len(case.steps))):
        yield replace(case, steps=case.steps[:index] + case.steps[index + 1 :])
    refreshes = [step["conf"] for step in case.steps if "conf" in step]
    keys = list(dict.fromkeys(key for conf in (case.conf, *refreshes) for key in conf))
    for path in [key.removesuffix(".capacity") for key in keys if key.endswith(".capacity")]:
        yield _in_every_conf(case, lambda conf, path=path: _without_queue(conf, path))
    size = len(keys) // 2
    while size:
        for start in range(0, len(keys), size):
            gone = set(keys[start : start + size])
            yield _in_every_conf(case, lambda conf, gone=gone: {k: v for k, v in conf.items() if k not in gone})
        size //= 2
    for key in case.site:
        steps = [step | {"site": _without(step["site"], key)} if "site" in step else step for step in case.steps]
        yield replace(case, site=_without(case.site, key), steps=steps)
    for name, keys in case.beside.items():
        for key in keys if isinstance(keys, dict) else ():
            beside = case.beside | {name: _without(keys, key)}
            steps = [step | {"beside": beside} if "beside" in step else step for step in case.steps]
            yield replace(case, beside=beside, steps=steps)
    for label in filter(None, case.nodes):
        if not any(label in f"{key} {value}" for conf in (case.conf, *refreshes) for key, value in conf.items()):
            yield replace(case, nodes=_without(case.nodes, label))


def _without(mapping, key):
    return {each: value for each, value in mapping.items() if each != key}


def _in_every_conf(case, change):
    steps = [step | {"conf": change(step["conf"])} if "conf" in step else step for step in case.steps]
    return replace(case, conf=change(case.conf), steps=steps)


def _without_queue(conf, path):
    """The first sibling takes over its percentage, so that the file goes on loading."""
    parent, _, name = path.rpartition(".")
    kept = {key: value for key, value in conf.items() if not key.startswith(path + ".")}
    if f"{parent}.queues" in kept:
        names = [each.strip() for each in kept[f"{parent}.queues"].split(",") if each.strip() != name]
        kept[f"{parent}.queues"] = ",".join(names)
        heir = f"{parent}.{names[0]}.capacity" if names else ""
        try:
            kept[heir] = f"{float(kept[heir]) + float(conf[path + '.capacity']):g}"
        except (KeyError, ValueError):
            return kept
    return kept
