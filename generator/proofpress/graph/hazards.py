"""What could make a target say, or prove, less than it seems to."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, get_args

from msgspec import Struct

from proofpress.base.phrases import quoted
from proofpress.graph.confusables import confusables_in
from proofpress.graph.graph import Graph
from proofpress.graph.model import BODY, KERNEL, NOTATION, SORRY, STATEMENT, Declaration
from proofpress.graph.reasons import Reasons
from proofpress.graph.walks import closure

Kind = Literal[
    "sorry",
    "kernel-skip",
    "axiom",
    "native",
    "opaque",
    "notation",
    "instance",
    "shadow",
    "auto-bound",
    "confusable",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
"""The gravest first."""
BLOCKING = ("sorry", "kernel-skip")
NOT_IN_FOREIGN_GRAPHS = (
    "VisualProof's graph cannot show a shadowed name, an auto-bound variable or a symbol that is taken over, "
    "and shows a kernel skip only where a kept text names the option."
)

_COMPILER_AXIOMS = ("Lean.ofReduceBool", "Lean.ofReduceNat", "Lean.trustCompiler")

_TO_TACTICS = re.compile(r"=>\s*(?:`\((?:term\s*\|)?\s*)?by\s")

Finding = tuple[Kind, str, str]
"""A kind, a declaration and an explanation."""


class Hazard(Struct):
    kind: Kind
    name: str
    path: list[str]
    """From the target."""
    explanation: str
    """Names and code are between backticks."""


class Inspector:
    """Finds hazards, and remembers what holds of a declaration whatever the target."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._unchecked = [d.name for d in graph.declarations.values() if "skips_kernel" in d.flags]
        self._replacements = [
            d for d in graph.declarations.values() if "csimp" in d.flags and d.nonstandard_axioms
        ]
        self._of_meaning = functools.cache(lambda name: list(_in_meaning(graph[name])))
        self._of_text = functools.cache(lambda name: list(self._in_text(graph[name])))

    def hazards(self, reasons: Reasons, members: Sequence[str]) -> list[Hazard]:
        """`members` is the review set, in order."""
        axioms = [self.graph[name] for name in members if self.graph[name].kind == "axiom"]
        # The other members are the code that implements notation, which is no part of what is said.
        roots = [reasons.target, *(each.name for each in axioms)]
        said = closure(roots, self._says)
        meant = [name for name in members if name in said]
        findings = [
            *self._sorries(reasons, members),
            *(self._unchecked_use(name) for name in self._unchecked if name in reasons.usage),
            *(
                self._axiom(each, reasons)
                for each in axioms
                if each.name != SORRY and each.nonstandard_axioms
            ),
            *self._unproved_replacements(axioms),
            *self._notation(members, meant),
            *self._instances(meant),
            *self._shadows(meant),
            *(finding for name in meant for finding in self._of_meaning(name)),
            *(finding for name in members for finding in self._of_text(name)),
        ]
        findings.sort(key=lambda finding: KINDS.index(finding[0]))
        return [
            Hazard(kind, name, reasons.path(name) or [reasons.target, name], explanation)
            for kind, name, explanation in findings
        ]

    def _says(self, name: str) -> list[str]:
        """An instance that is notation is a coercion."""
        written_in = (self.graph[used] for used in self.graph.references(name, NOTATION))
        coercions = [each.name for each in written_in if each.about and self.graph[name].kind != "notation"]
        return self.graph.references(name, STATEMENT | BODY) + coercions

    def _sorries(self, reasons: Reasons, members: Sequence[str]) -> Iterator[Finding]:
        if SORRY not in members:
            return
        holders = [name for name in self.graph.users[SORRY] if name in reasons.kernel] or [reasons.target]
        for name in sorted(holders, key=lambda name: not self.graph[name].lacks_data):
            if not self.graph[name].is_read:
                explanation = "It lies in a trusted library, and rests on a `sorry` there."
            elif not self.graph[name].lacks_data:
                explanation = "A proof in it is left as `sorry`, so the target is not proved."
            elif name in reasons.meaning:
                explanation = (
                    "Its definition or statement holds a `sorry`, so the target says nothing definite."
                )
            else:
                explanation = "Its definition or statement holds a `sorry`, and the target's proof uses it."
            yield "sorry", name, explanation

    def _unchecked_use(self, name: str) -> Finding:
        cause = "It may have been compiled under `debug.skipKernelTC`, which lets a false proof through."
        return "kernel-skip", name, f"{cause} Only a kernel replay rules that out."

    def _axiom(self, axiom: Declaration, reasons: Reasons) -> Finding:
        statement = _claim(axiom)
        if not _trusts_the_compiler(axiom):
            return "axiom", axiom.name, f"It is assumed without proof: `{statement}`."
        is_shared = axiom.name in _COMPILER_AXIOMS
        evaluated = reasons.kernel.keys() & self.graph.users[axiom.name] if is_shared else [axiom.name]
        reached = closure(evaluated, lambda name: self.graph.references(name, KERNEL))
        replaced = [n for n in reached if {"implemented_by", "extern"}.intersection(self.graph[n].flags)]
        explanation = f"The proof trusts Lean's compiler, and not its kernel, for `{statement}`."
        if replaced:
            names = quoted(self.graph.in_source_order(replaced), len(replaced))
            explanation += f" That runs other code, by `implemented_by` or `extern`, in place of {names}."
        return "native", axiom.name, explanation

    def _unproved_replacements(self, axioms: Sequence[Declaration]) -> Iterator[Finding]:
        """No term refers to a `csimp` lemma, yet it decides what the compiler runs."""
        for lemma in self._replacements if any(map(_trusts_the_compiler, axioms)) else ():
            explanation = f"It has the compiler run other code, and is not proved: `{_claim(lemma)}`."
            yield "sorry" if SORRY in lemma.axioms else "native", lemma.name, explanation

    def _notation(self, members: Sequence[str], meant: Sequence[str]) -> Iterator[Finding]:
        """Not a tactic, a definition's symbol for one, or a rule that only serves the project's syntax."""
        graph = self.graph
        notations = (
            d for d in map(graph.__getitem__, members) if d.kind == "notation" or "interprets" in d.flags
        )
        written: dict[str, list[str]] = {each.name: [] for each in notations if "tactic" not in each.flags}
        for user in (name for name in meant if graph[name].shows_text):
            for used in written.keys() & graph.references(user, NOTATION):
                is_proof = "holds_proof" in graph[user].flags and _TO_TACTICS.search(self._shown(graph[used]))
                written[used] += [] if is_proof else [user]
        for name in sorted(written, key=lambda name: not graph[name].takes_over):
            where = f" It is used in {quoted(written[name])}." if written[name] else ""
            if symbols := graph[name].takes_over:
                what = f"It takes over {quoted(symbols)}, which a reader knows otherwise."
                yield "notation", name, what + where
            elif where and not self._serves(name, written):
                what = "The project defines this notation, so it may not mean what it seems to."
                yield "notation", name, what + where

    def _serves(self, rule: str, written: Mapping[str, list[str]]) -> bool:
        is_rule = "._aux_" in f".{self.graph[rule].plain_name}".replace("«", "")
        return is_rule and any(written.get(used) for used in self.graph[rule].uses)

    def _instances(self, members: Sequence[str]) -> Iterator[Finding]:
        for name in members:
            member = self.graph[name]
            is_instance = member.kind == "instance" or self._is_found_unnamed(name, members)
            if is_instance and member.is_read and not member.is_proved and self._is_on_outside_types(name):
                what = f"It is an instance on outside types only, `{_claim(member)}`"
                yield "instance", name, f"{what}, so a standard symbol may not mean what it seems to."

    def _is_on_outside_types(self, name: str) -> bool:
        """An `abbrev` is only another name for what it unfolds to."""
        graph = self.graph

        def unfolded(used: str) -> list[str]:
            return graph.references(used, STATEMENT | BODY) if graph[used].kind == "abbrev" else []

        about = closure(graph[name].about or graph.references(name, STATEMENT), unfolded)
        return all(graph[used].kind == "abbrev" or graph.home(used) != graph.home(name) for used in about)

    def _is_found_unnamed(self, name: str, members: Sequence[str]) -> bool:
        """A definition that an attribute has made an instance."""
        if "class_valued" not in self.graph[name].flags:
            return False
        users = (self.graph[user] for user in set(self.graph.users[name]).intersection(members))
        last = self.graph[name].plain_name.rpartition(".")[2]
        return any(u.span and u.uses[name] & (STATEMENT | BODY) and last not in self._shown(u) for u in users)

    def _shadows(self, members: Sequence[str]) -> Iterator[Finding]:
        """On a type of the project's own, nobody expects the outside meaning."""
        where: dict[tuple[str, str], list[str]] = {}
        for user in members:
            for pair in self.graph[user].shadows:
                where.setdefault(pair, []).append(user)
        for (name, hidden), users in where.items():
            if self._is_on_outside_types(name):
                yield (
                    "shadow",
                    name,
                    f"In {quoted(users)} its name stands where a reader may expect `{hidden}`.",
                )

    def _in_text(self, member: Declaration) -> Iterator[Finding]:
        if found := confusables_in(f"{member.plain_name}\n{self._shown(member)}"):
            yield "confusable", member.name, f"It holds {'; '.join(found)}."

    def _shown(self, declaration: Declaration) -> str:
        """Its text but for a theorem's proof, and as Lean prints it where there is no text."""
        if declaration.span is None:
            return declaration.elaborated or declaration.statement
        start, end = declaration.span
        end = declaration.value[0] if declaration.is_proved and declaration.value else end
        text = self.graph.modules[declaration.module].text or ""
        return f"{text[start:end]}\n{declaration.statement}"


def _in_meaning(member: Declaration) -> Iterator[Finding]:
    keyword = next((word for word in ("partial", "unsafe") if word in member.flags), member.kind)
    if keyword in ("partial", "opaque"):
        meaning = "To the kernel it is some value of its type: the printed body is not its meaning."
        yield "opaque", member.name, f"It is `{keyword}`. {meaning}"
    elif keyword == "unsafe":
        yield "opaque", member.name, "It is `unsafe`, so the rules of the logic do not hold of it."
    if names := member.auto_bound:
        effect = f"Lean made a variable of {'each' if names[1:] else 'it'}, as it would of a misspelt name."
        yield "auto-bound", member.name, f"Its text never binds {quoted(names, len(names))}. {effect}"


def _trusts_the_compiler(axiom: Declaration) -> bool:
    """Lean makes an axiom for each use. One that a text declares under such a name is an ordinary one."""
    is_made = "._native." in axiom.plain_name and _claim(axiom).endswith("= true")
    return axiom.span is None and (is_made or axiom.name in _COMPILER_AXIOMS)


def _claim(declaration: Declaration) -> str:
    """Its type on one line, with its name only if binders follow that."""
    statement = declaration.statement or declaration.plain_name
    return " ".join(statement.split()).removeprefix(f"{declaration.plain_name} : ")
