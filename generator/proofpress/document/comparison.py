"""What differs between two builds, and in what a theorem rests on."""

import functools
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct
from msgspec.structs import astuple, replace

from proofpress.document.differences import Change, Piece, changes
from proofpress.document.entries import Entries
from proofpress.graph.graph import Graph
from proofpress.graph.library import Definition, Library, deep_versions
from proofpress.graph.lineage import Names, inverse
from proofpress.graph.model import Declaration
from proofpress.graph.records import is_same_text
from proofpress.graph.renames import Likely, Suggestion, read_in, step_between
from proofpress.graph.standing import LibraryChange
from proofpress.graph.underneath import Present, Underneath, Use, retired_among


class TargetChange(Struct, kw_only=True):
    name: str
    is_new: bool
    entered: list[str]
    left: list[str]
    """These two are of its review set."""
    changed: list[str]
    reworded: list[str]
    renamed: list[tuple[str, str]]
    trusted_entered: list[str]
    trusted_left: list[str]
    library: list[str]

    def __bool__(self) -> bool:
        return any(astuple(self)[1:])


class Diff(Struct, kw_only=True):
    """Names are those of the later build, but for what was removed."""

    before: str
    after: str
    incomparable: bool
    """If two recipes made the versions. Then `changed` goes by the texts, and no rename is sure."""
    added: list[str]
    removed: list[str]
    renamed: list[tuple[str, str]]
    changed: list[str]
    """In version."""
    reworded: list[str]
    """The same version, in other words or with another docstring."""
    proofs: list[str]
    """Nothing changed but proofs, or the layout around them."""
    assumptions: list[str]
    """The non-standard axioms that they reach changed, `sorryAx` included."""
    moved: list[tuple[str, str, str]]
    """A name, its former module and its present one."""
    unknown: list[str]
    """Modules that the later build did not read. What they held is not called removed."""
    likely: dict[str, list[Suggestion]]
    library: list[LibraryChange]
    details: dict[str, list[Change]]
    texts: dict[str, str]
    """Of what was added or removed."""
    targets: list[TargetChange]


def narrowed(diff: Diff, members: set[str]) -> Diff:
    """To the TCB of its one target, and what has left that."""
    about = members.union(*((*each.left, *each.library) for each in diff.targets))
    lists = ("added", "removed", "changed", "reworded", "proofs", "assumptions")
    tables = ("likely", "details", "texts")
    return replace(
        diff,
        **{field: [name for name in getattr(diff, field) if name in about] for field in lists},
        **{field: {n: value for n, value in getattr(diff, field).items() if n in about} for field in tables},
        renamed=[(old, new) for old, new in diff.renamed if new in about],
        moved=[each for each in diff.moved if each[0] in about],
        library=[each for each in diff.library if each.name in about],
    )


class Comparison:
    def __init__(self, before: Graph, after: Graph, names: Names, libraries: tuple[Library, Library]) -> None:
        self.before, self.after = before, after
        self.libraries = libraries
        self.then, self.now = read_in(before.build), read_in(after.build)
        self.names = {old: new for old, new in names.items() if old in self.then and new != old}
        heirs = {name: self.names.get(name, name) for name in self.then}
        self.earlier = inverse({old: new for old, new in heirs.items() if new in self.now})
        """What each declaration that both builds read was called."""
        self._entries = Entries(before, {}, {}), Entries(after, {}, {})

    def diff(self, targets: Iterable[str]) -> Diff:
        before, after = self.before, self.after
        step = step_between(before.build, after.build, self.names)
        heirs = {*self.earlier.values(), *(old for old, _ in self._outside)}
        removed = [n for n in self.then if n in before.own and n not in heirs and n not in step.unread]
        added = [name for name in self.now if name in after.own and name not in self.earlier]
        texts = {name: self._entries[0].judged(name).source for name in removed}
        new_texts = {name: self._entries[1].judged(name).source for name in added}
        likely = Likely((after[name], text) for name, text in new_texts.items())
        kept = self._survivors
        kinds = {new.name: self.kind_of(new.name) for _, new in kept}
        assumptions = {new.name: change for old, new in kept if (change := self._assumptions(old, new))}
        shown = [name for name, kind in kinds.items() if kind in ("changed", "reworded")]
        details = {name: self.changes_of(name) for name in shown}
        details |= {name: [*details.get(name, ()), change] for name, change in assumptions.items()}
        return Diff(
            before=before.build.id,
            after=after.build.id,
            incomparable=before.build.recipe != after.build.recipe,
            added=added,
            removed=removed,
            renamed=[(old.name, new.name) for old, new in kept if old.name != new.name]
            + sorted(self._outside),
            changed=[name for name in shown if kinds[name] == "changed"],
            reworded=[name for name in shown if kinds[name] == "reworded"],
            proofs=[name for name, kind in kinds.items() if kind == "proof" and name not in assumptions],
            assumptions=list(assumptions),
            moved=[(new.name, old.module, new.module) for old, new in kept if old.module != new.module],
            unknown=sorted({module for name, module in step.unread.items() if name in before.own}),
            likely={
                name: found for name in removed if (found := likely.suggestions(before[name], texts[name]))
            },
            library=sorted(self._library_changes(after.trusted), key=astuple),
            details=details,
            texts=texts | new_texts,
            targets=[*filter(None, map(self.target, targets))],
        )

    def target(self, name: str) -> TargetChange:
        """By its name in the later build, which must hold it."""
        before, after = self.before, self.after
        old = self.earlier.get(name)
        renamed = self.names | dict(self._outside)
        then, now = before.review_set(old) if old else set(), after.review_set(name)
        trusted_then, trusted_now = before.tcb(then) - then, after.tcb(now) - now
        stayed = [each for each in after.in_source_order(now) if self.earlier.get(each, each) in then]
        stayed = [each for each in stayed if each in self.earlier or each not in self.now]
        had = {self.earlier.get(each, each) for each in stayed}
        return TargetChange(
            name=name,
            is_new=old is None,
            entered=after.in_source_order(now.difference(stayed)),
            left=before.in_source_order(then - had),
            changed=[each for each in stayed if self.kind_of(each) == "changed"],
            reworded=[each for each in stayed if self.kind_of(each) == "reworded"],
            renamed=[(was, each) for each in stayed if (was := self.earlier.get(each, each)) != each],
            trusted_entered=sorted(trusted_now - {renamed.get(each, each) for each in trusted_then}),
            trusted_left=sorted(each for each in trusted_then if renamed.get(each, each) not in trusted_now),
            library=sorted({change.name for change in self._library_changes(trusted_now)}) if old else [],
        )

    def changes_of(self, name: str) -> list[Change]:
        then, now = self._entries[0].judged(self.earlier[name]), self._entries[1].judged(name)
        return changes(then, now, self.names | dict(self._outside))

    def kind_of(self, name: str) -> str:
        """`changed`, `reworded`, `proof`, or empty."""
        if name not in self.earlier:
            return ""
        old, new = self.before[self.earlier[name]], self.after[name]
        if self.before.build.recipe != self.after.build.recipe:
            return "changed" if self.changes_of(name) else ""
        is_vouched = old.foreign_version and old.foreign_version == new.foreign_version
        if not is_vouched and (old.shape != new.shape or not self._outside >= {*self._reroutes(old, new)}):
            return "changed"
        if not is_same_text(old.doc or "", new.doc or ""):
            return "reworded"
        # New names alter a text without rewording it.
        if old is new or old.name != new.name or old.names != new.names:
            return ""
        if {"not_kept"}.intersection(old.flags + new.flags):
            return ""
        (head_then, value_then), (head_now, value_now) = _halves(self.before, old), _halves(self.after, new)
        if not is_same_text(head_then, head_now):
            return "reworded"
        has_proofs = new.is_proved or old.needs_elaboration or new.needs_elaboration
        return "" if is_same_text(value_then, value_now) else "proof" if has_proofs else "reworded"

    @functools.cached_property
    def _survivors(self) -> list[tuple[Declaration, Declaration]]:
        """Both selves of each declaration that may differ. Most modules are the same in two builds."""
        shared, build = set(self.before.build.digests), self.after.build
        same = {
            module.name
            for module, digest in zip(build.modules, build.digests, strict=True)
            if digest in shared
        }
        return [
            (self.then[self.earlier[name]], each)
            for name, each in self.now.items()
            if name in self.earlier
            and (each.module not in same or not self.names.keys().isdisjoint(each.names))
        ]

    def _reroutes(self, old: Declaration, new: Declaration) -> Iterator[tuple[str, str]]:
        pairs = zip(old.names, new.names, strict=False)
        return ((then, now) for then, now in pairs if self.names.get(then, then) != now)

    def _assumptions(self, old: Declaration, new: Declaration) -> Change | None:
        then, now = (
            {self.names.get(each, each) for each in old.nonstandard_axioms},
            set(new.nonstandard_axioms),
        )
        lines: list[list[Piece]] = [[("removed", ", ".join(sorted(then - now)))]] * bool(then - now)
        lines += [[("added", ", ".join(sorted(now - then)))]] * bool(now - then)
        return Change("Axioms", lines) if lines else None

    @functools.cached_property
    def _outside(self) -> set[tuple[str, str]]:
        """The renames within the libraries."""
        before, after = self.before, self.after
        pairs = {
            pair
            for old, new in self._survivors
            if old.shape == new.shape
            for pair in self._reroutes(old, new)
        }
        pairs = {(old, new) for old, new in pairs if old in before.declarations and new in after.trusted}
        versions = deep_versions(before, self.libraries[0], {old for old, _ in pairs})
        uses = [Use(old, versions[old], new) for old, new in pairs if new not in after.own]
        underneath = Underneath(
            Present(after, self.libraries[1], {use.new for use in uses}), self._library_then
        )
        alike = [*filter(underneath.has_same_content, uses)]
        retired = retired_among(after, self.libraries[1], alike)
        return {(use.old, use.new) for use in alike if use.old in retired}

    def _library_then(self) -> Mapping[str, Definition]:
        return self.libraries[0].beneath(
            [self.before[name] for name in self.before.trusted - self.before.own]
        )

    @functools.cached_property
    def _underneath(self) -> Underneath:
        """Only what the earlier build kept of its libraries can be compared."""
        after, then = self.after, self._library_then()
        known = {each.name for each in then.values()}
        shared = {name for name in after.trusted - after.own if after[name].plain_name in known}
        return Underneath(Present(after, self.libraries[1], shared), lambda: then)

    def _library_changes(self, trusted: set[str]) -> set[LibraryChange]:
        if self.before.build.libraries == self.after.build.libraries:
            return set()
        return {change for name in trusted - self.after.own for change in self._underneath.beneath_name(name)}


def _halves(graph: Graph, declaration: Declaration) -> tuple[str, str]:
    """Its text before its value, and from there on."""
    text = graph.modules[declaration.module].text or ""
    start, end = declaration.span or (0, 0)
    middle = declaration.value[0] if declaration.value else end
    return text[start:middle], text[middle:end]
