"""Which declarations of one build are those of an earlier one under other names."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct

from proofpress.graph.fingerprints import fingerprints
from proofpress.graph.model import Build, Declaration, Module
from proofpress.graph.names import components
from proofpress.graph.walks import closure

_MOST_COMPARED = 1_000
_MOST_SUGGESTED = 3
_LEAST_LIKENESS = 0.5


class Step(Struct):
    """From one build to another."""

    names: dict[str, str] = {}
    """The sure renames."""
    modules: dict[str, str] = {}
    gone: list[str] = []
    unread: dict[str, str] = {}
    """With its module, each declaration of which the later build cannot tell, since it did not read that."""


class Suggestion(Struct, frozen=True):
    name: str
    why: str


def read_in(build: Build) -> dict[str, Declaration]:
    return {each.name: each for module in build.modules for each in module.declarations if each.is_read}


def step_between(before: Build, after: Build, accepted: Mapping[str, str] | None = None) -> Step:
    """Modules that are the same in both may be left out. `accepted` are renames that are known already."""
    accepted = accepted or {}
    then, now = read_in(before), read_in(after)
    present = {each.name for module in after.modules for each in module.declarations}
    later = {module.name: module for module in after.modules}
    unknown = {m.name for m in before.modules if _is_unknown(m, before, later.get(m.name), after)}
    absent = {name: then[name].module for name in then if name not in present and name not in accepted}
    # Only a library that changed can have renamed what the project no longer reaches.
    outside = {module.name for module in before.modules if module.origin != "project"}
    fixed = unknown - outside if before.libraries != after.libraries else unknown
    retired = [name for name in then if name in now and _is_alias(now[name]) and not _is_alias(then[name])]
    taken = {*then, *accepted.values()}
    names = _sure(
        {name: then[name] for name in (*absent, *retired) if then[name].module not in fixed},
        {name: each for name, each in now.items() if name not in taken},
        accepted,
    )
    return Step(
        names=names,
        modules=_moved_modules(before, later.keys(), unknown, now, names),
        gone=[name for name, module in absent.items() if name not in names and module not in unknown],
        unread={name: module for name, module in absent.items() if name not in names and module in unknown},
    )


def _is_alias(declaration: Declaration) -> bool:
    """A rename often leaves the old name behind, deprecated."""
    return "deprecated" in declaration.flags


def _is_unknown(module: Module, before: Build, later: Module | None, after: Build) -> bool:
    if module.origin != "project":
        return True
    if later:
        return later.origin != "project"
    return module.file in after.sources if module.file in before.sources else before.roots != after.roots


def _sure(
    vanished: Mapping[str, Declaration], new: Mapping[str, Declaration], accepted: Mapping[str, str]
) -> dict[str, str]:
    """The same version once names are mapped, and one candidate on each side."""
    then = _unique(fingerprints(vanished, vanished, lambda name: f"={accepted.get(name, name)}"))
    now = _unique(fingerprints(new, new, lambda name: f"={name}"))
    pairs = {then[key]: now[key] for key in then if key in now}
    known = {**accepted, **pairs}
    users = defaultdict(list)
    for name in pairs:
        for used in vanished[name].names:
            users[used].append(name)
    # A fingerprint does not tell apart two equal declarations beneath it.
    doubtful = [n for n in pairs if tuple(known.get(u, u) for u in vanished[n].names) != new[pairs[n]].names]
    dropped = closure(doubtful, users.__getitem__)
    return {name: pairs[name] for name in vanished if name in pairs and name not in dropped}


def _unique(keys: Mapping[str, str]) -> dict[str, str]:
    holders = defaultdict(list)
    for name, key in keys.items():
        holders[key].append(name)
    return {key: names[0] for key, names in holders.items() if len(names) == 1}


def _moved_modules(
    before: Build,
    remaining: Collection[str],
    unknown: Collection[str],
    now: Mapping[str, Declaration],
    names: Mapping[str, str],
) -> dict[str, str]:
    """Those that are gone, and whose declarations all stand in one other."""
    moved = {}
    for module in before.modules:
        if module.name not in remaining and module.name not in unknown:
            heirs = (names.get(each.name, each.name) for each in module.declarations)
            if len(homes := {now[name].module for name in heirs if name in now}) == 1:
                moved[module.name] = homes.pop()
    return moved


class Likely:
    """Suggests which of some new declarations an old one became. Each comes with its text."""

    def __init__(self, new: Iterable[tuple[Declaration, str]]) -> None:
        self._words = {}
        self._by: dict[tuple[str, str], list[Declaration]] = defaultdict(list)
        for each, text in new:
            self._words[each.name] = _words(each, text)
            for key in (("shape", each.shape), ("name", _last(each)), ("kind", each.kind)):
                self._by[key].append(each)

    def suggestions(self, old: Declaration, text: str) -> list[Suggestion]:
        """The likeliest first."""
        words = _words(old, text)
        keys = (("shape", old.shape), ("name", _last(old)), ("kind", old.kind))
        ranked = []
        for each in {d.name: d for key in keys for d in self._by[key][:_MOST_COMPARED]}.values():
            likeness = len(words & self._words[each.name]) / (len(words | self._words[each.name]) or 1)
            reasons = {
                "the same version": each.version == old.version,
                "the same last name": _last(each) == _last(old),
                "the same form, with other references": each.shape == old.shape,
                "a similar text": likeness >= _LEAST_LIKENESS,
            }
            if why := next((reason for reason, holds in reasons.items() if holds), None):
                rank = (*(not holds for holds in reasons.values()), -likeness, each.name)
                ranked.append((rank, Suggestion(each.name, why)))
        return [suggestion for _, suggestion in sorted(ranked)[:_MOST_SUGGESTED]]


def _last(declaration: Declaration) -> str:
    return components(declaration.plain_name)[-1]


def _words(declaration: Declaration, text: str) -> set[str]:
    return set(re.findall(r"\w+|[^\w\s]+", f"{text} {declaration.doc or ''}")) - {_last(declaration)}
