"""The declarations of a build as a graph: what a theorem rests on, and in what order."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from proofpress.base.errors import InputError, NotFoundError, nearest
from proofpress.graph.model import ANY_SITE, KERNEL, MEANING, SORRY, Build, Declaration, Origin, home_of
from proofpress.graph.names import components, prefixes
from proofpress.graph.standing import Standing
from proofpress.graph.walks import closure, used_first


class Graph:
    def __init__(self, build: Build, standing: Standing | None = None) -> None:
        self.build = build
        self.standing = standing or Standing()
        self.modules = {module.name: module for module in build.modules}
        self.declarations = {each.name: each for module in build.modules for each in module.declarations}

    def __getitem__(self, name: str) -> Declaration:
        return self.declarations[name]

    def origin(self, name: str) -> Origin:
        return self.modules[self[name].module].origin

    def home(self, name: str) -> str:
        return home_of(self[name].module, self.origin(name))

    @cached_property
    def position(self) -> dict[str, int]:
        """The order of the sources: by import, then by line."""
        return {name: index for index, name in enumerate(self.declarations)}

    def in_source_order(self, names: Iterable[str]) -> list[str]:
        return sorted(names, key=self.position.__getitem__)

    @cached_property
    def own(self) -> set[str]:
        return {d.name for m in self.build.modules if m.origin == "project" for d in m.declarations}

    @cached_property
    def read(self) -> set[str]:
        return {name for name, each in self.declarations.items() if each.is_read}

    @cached_property
    def trusted(self) -> set[str]:
        return set[str]().union(*map(self.standing.trust.covered_in, self.build.modules))

    @cached_property
    def sources(self) -> set[str | None]:
        return set(self.build.sources)

    @cached_property
    def folded(self) -> dict[str, str]:
        return {name: owner for module in self.build.modules for name, owner in module.folded.items()}

    def namespaces(self, *more: str) -> set[str]:
        """Every prefix of the project's own names, and of `more`."""
        names = (*(self[name].plain_name for name in self.own), *more)
        return {prefix for name in names for prefix in prefixes(name)}

    def find(self, name: str) -> str | None:
        """The declaration that a name stands for: itself, or the owner of a folded name."""
        for spelling in (name, unicodedata.normalize("NFC", name)):
            if spelling in self.declarations:
                return spelling
            if spelling in self.folded:
                return self.folded[spelling]
        return None

    def follow(self, name: str) -> str | None:
        """Like `find`, and through renames. A field or constructor follows its owner."""
        former = self.standing.former
        spellings = (former[each] + name[len(each) :] for each in reversed(prefixes(name)) if each in former)
        return self.find(name) or next(filter(None, map(self.find, spellings)), None)

    def resolve(self, name: str) -> str:
        if found := self.find(name):
            return found
        raise self.unknown(name)

    def reviewable(self, name: str) -> str:
        """Like `resolve`, for a declaration that must have a version."""
        found = self.resolve(name)
        if found == SORRY:
            raise InputError(f"{SORRY} cannot be reviewed: anything follows from it. Finish the proof.")
        if not self[found].is_read and self[found].gaps:
            raise InputError(f"{found} was not read. {self[found].gaps[0]}")
        if not self[found].is_read:
            remedy = "To review its library, run `proofpress trust --off` with the prefix that covers it."
            raise InputError(f"{found} is trusted, and so was not read. {remedy}")
        return found

    def unknown(self, name: str) -> NotFoundError:
        """Why a name stands for nothing, with the likeliest ones meant."""
        if renamed := self.follow(name):
            error = NotFoundError(f"{name} is called {renamed} in this build.")
            error.meant = [renamed]
            return error
        if clashing := [each.name for each in self.declarations.values() if each.written == name]:
            return NotFoundError(f"{len(clashing)} declarations are written {name}.", clashing[:5])
        if self.build.gaps:
            return NotFoundError(f"{name} is not in what could be read.", self._similar(name))
        return NotFoundError(f"There is no declaration named {name}.", self._similar(name))

    def _similar(self, name: str) -> list[str]:
        lowered = name.lower()
        by_ending = [each for each in self.declarations if f".{each.lower()}".endswith(f".{lowered}")]
        if by_ending:
            return sorted(by_ending, key=lambda each: (each not in self.own, len(each), each))[:3]
        by_last_part: dict[str, list[str]] = defaultdict(list)
        for each in self.declarations:
            by_last_part[components(each)[-1]].append(each)
        last_parts = nearest((components(name) or [""])[-1], by_last_part)
        candidates = [each for part in last_parts for each in by_last_part[part]]
        return nearest(name, candidates) or candidates[:3]

    def references(self, name: str, sites: int = ANY_SITE) -> list[str]:
        return [used for used, where in self[name].uses.items() if where & sites]

    def meaning_first(self, name: str) -> list[str]:
        """Its references: what it means comes before what proves it."""
        uses = self[name].uses
        return self.references(name, MEANING) + [used for used, where in uses.items() if not where & MEANING]

    @cached_property
    def users(self) -> dict[str, list[str]]:
        users: dict[str, list[str]] = {name: [] for name in self.declarations}
        for declaration in self.declarations.values():
            for used in declaration.uses:
                users[used].append(declaration.name)
        return users

    def uses(self, roots: Iterable[str]) -> set[str]:
        return closure(roots, lambda name: self[name].uses)

    def used_by(self, roots: Iterable[str]) -> set[str]:
        return closure(roots, self.users.__getitem__)

    def rests_on(self, name: str) -> list[str]:
        """One step of the TCB, which stops at trusted outside declarations."""
        if name not in self.own and name in self.trusted:
            return []
        return self.references(name, MEANING)

    def tcb(self, roots: Iterable[str]) -> set[str]:
        return closure(roots, self.rests_on)

    def assumed(self, target: str) -> set[str]:
        """The non-standard axioms that a target uses. The code of a tactic is no part of a proof."""
        reached = closure([target], lambda name: self.references(name, KERNEL)) if self.has_axioms else ()
        return {axiom for name in reached for axiom in self[name].nonstandard_axioms}

    @cached_property
    def has_axioms(self) -> bool:
        return any(each.kind == "axiom" and each.nonstandard_axioms for each in self.declarations.values())

    def review_set(self, target: str) -> set[str]:
        axioms = self.assumed(target)
        return (self.tcb({target} | axioms) - self.trusted) | axioms | {target}

    def review_order(self, names: Iterable[str]) -> list[str]:
        """What is used comes before its users, however indirectly; otherwise the sources' order."""
        wanted, is_foreign = set(names), self.build.is_foreign

        def beside(name: str) -> list[str]:
            # All that a module of the project imports comes before it already. Others are in no such order.
            user, is_after_imports = self[name], not is_foreign and self.origin(name) == "project"
            return self.in_source_order(
                used for used in user.uses if not is_after_imports or self[used].module == user.module
            )

        return [name for name in used_first(self.in_source_order(wanted), beside) if name in wanted]
