"""Finding the pieces of evidence that a check reads, and taking each away."""

import copy
from dataclasses import is_dataclass

from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import all_checks, findings_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.codec import keys_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.storage import evidence_from_data
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.sites import cluster_of, site_of

_READING = ("__getitem__", "__contains__", "__iter__", "__len__", "get", "items", "keys", "values")
_NAMES_OF_A_CALL = ("address", "port")  # looking for one call is no reading of the others


def subject_of(evidence):
    return (
        cluster_of(evidence_from_data(evidence)) if "postflight" in evidence else site_of(evidence_from_data(evidence))
    )


def passes(check, subject):
    return [finding for finding in findings_of(check, subject) if finding.status == "pass"]


def passing_checks(evidence):
    subject = subject_of(evidence)
    kind = subject.generation, "postflight" in evidence
    return [each for each in all_checks() if (each.generation, each.is_postflight) == kind and passes(each, subject)]


def _is_probe_result(path):
    return len(path) > 1 and path[-2] in ("survey", "rehearsal", "trials")


def _observations(evidence):
    """The paths of all that was seen on hosts, on the network and in the API."""
    roots = [("installer",), *(("hosts", name) for name in evidence["hosts"])]
    roots += [("openshift4", "network")] * ("network" in evidence.get("openshift4", {}))
    return roots + [("postflight", "seen")] * ("postflight" in evidence)


def _at(data, path):
    for step in path:
        data = data[step]
    return data


def pieces(evidence):
    """Each answer that came: a probe's result, a DNS reply, a call, a list from the API. And each whole of them."""

    def under(path):
        value = _at(evidence, path)
        if value in ("", [], {}, None, False):
            return
        yield path
        if _is_probe_result(path):
            return
        if isinstance(value, dict) and not {"outcome", "code"} & value.keys():
            for key in value:
                yield from under((*path, key))
        elif isinstance(value, list) and path[-1] == "calls":
            yield from ((*path, number) for number in range(len(value)))

    return [piece for root in _observations(evidence) for piece in under(root)]


def _changed(data, path, change):
    """Copies only what lies on the path."""
    data = copy.copy(data)
    if len(path) == 1:
        change(data, path[0])
    else:
        data[path[0]] = _changed(data[path[0]], path[1:], change)
    return data


def removed(evidence, path):
    return _changed(evidence, path, lambda parent, key: parent.pop(key))


def blanked(evidence, path):
    def empty(value):
        return None if value is None else type(value)()

    def blank(parent, key):
        value = parent[key]
        is_record = isinstance(value, dict) and {"outcome", "code"} & value.keys() and not _is_probe_result(path)
        parent[key] = {name: empty(each) for name, each in value.items()} if is_record else empty(value)

    return _changed(evidence, path, blank)


def _watched_mapping(mapping, path, note):
    def noting(name):
        def method(self, *arguments):
            note(path)
            if arguments and not isinstance(dict.get(self, arguments[0]), dict):
                note((*path, arguments[0]))
            return getattr(dict, name)(self, *arguments)

        return method

    kind = type("Watched", (dict,), {name: noting(name) for name in _READING})
    return kind({key: _watched(value, (*path, key), note) for key, value in mapping.items()})


def _watched_record(record, path, note):
    names = keys_of(type(record))

    def read(self, name):
        value = object.__getattribute__(self, name)
        if name in names and value and not (isinstance(path[-1], int) and name in _NAMES_OF_A_CALL):
            note(path)
            if not isinstance(value, dict):
                note((*path, names[name]))
        return value

    for name in names:
        object.__setattr__(record, name, _watched(getattr(record, name), (*path, names[name]), note))
    object.__setattr__(record, "__class__", type("Watched", (type(record),), {"__getattribute__": read}))
    return record


def _watched(value, path, note):
    if isinstance(value, dict):
        return _watched_mapping(value, path, note)
    if is_dataclass(value):
        return _watched_record(value, path, note)
    if isinstance(value, list) and path[-1] == "calls":
        return [_watched(item, (*path, number), note) for number, item in enumerate(value)]
    return value


def readers(evidence, checks):
    """For each path, the checks that read it. Each check gets a new site, so that no cache hides a reading."""
    read, found = set(), {}
    for check in checks:
        shown = evidence_from_data(evidence)
        shown.hosts = _watched(shown.hosts, ("hosts",), read.add)
        _watched(shown.installer, ("installer",), read.add)
        subject = cluster_of(shown) if "postflight" in evidence else site_of(shown)
        if "postflight" in evidence:
            _watched(subject.snapshot, ("postflight", "seen"), read.add)
        elif "openshift4" in evidence:
            _watched(subject.network, ("openshift4", "network"), read.add)
        read.clear()
        assert passes(check, subject), check.id
        for path in read:
            found.setdefault(path, []).append(check)
    return found
