"""The meaning of queries."""

import operator
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence

from proofpress.base.errors import InputError, did_you_mean, nearest
from proofpress.graph.graph import Graph
from proofpress.graph.model import KINDS, SORRY, Declaration
from proofpress.graph.names import is_under, prefixes
from proofpress.graph.query import CLOSURES, Call, Chain, Query, Word, parse, pointing_at
from proofpress.graph.standing import STATUSES, VERDICTS

_OPERATIONS: dict[str, Callable[[set[str], set[str]], set[str]]] = {
    "and": operator.iand,
    "or": operator.ior,
    "except": operator.isub,
}


def select(graph: Graph, text: str, gaps: list[str] | None = None) -> set[str]:
    """The declarations that a query holds.

    A name that stands for nothing is an error, unless `gaps` is given to collect the reasons.
    """
    return _Selector(graph, text, gaps).evaluate(parse(text))


class _Selector:
    def __init__(self, graph: Graph, text: str, gaps: list[str] | None) -> None:
        self.graph = graph
        self.text = text
        self.gaps = gaps

    def evaluate(self, query: Query | Word) -> set[str]:
        match query:
            case Word():
                return self.declaration(query)
            case Chain(first, steps):
                members = self.evaluate(first)
                for word, term in steps:
                    members = _OPERATIONS[word](members, self.evaluate(term))
                return members
            case Call(function, arguments) if function in (*CLOSURES, "decl"):
                return self.closure(function, set().union(*map(self.evaluate, arguments)))
            case Call(function, arguments):
                return self.filter(function, [each for each in arguments if isinstance(each, Word)])

    def closure(self, function: str, roots: set[str]) -> set[str]:
        match function:
            case "tcb":
                return self.graph.tcb(roots)
            case "uses":
                return self.graph.uses(roots)
            case "usedBy":
                return self.graph.used_by(roots)
            case "refs":
                return roots.union(*(self.graph[name].uses for name in roots))
        return roots

    def filter(self, function: str, words: Sequence[Word]) -> set[str]:
        graph, standing = self.graph, self.graph.standing
        match function:
            case "all":
                return set(graph.declarations)
            case "trusted":
                return set(graph.trusted)
            case "external":
                return graph.declarations.keys() - graph.own
            case "sorry":
                return self.where(lambda each: SORRY in each.axioms)
            case "nonstandard":
                return self.where(lambda each: bool(each.nonstandard_axioms))
            case "ns":
                return self.under(words, "namespace", lambda each: each.plain_name, ())
            case "file":
                return self.under(words, "module", lambda each: each.module, graph.modules)
            case "kind":
                kinds = self.choices(words, KINDS, "kind")
                return self.where(lambda each: each.kind in kinds)
            case "status":
                statuses = self.choices(words, STATUSES, "status")
                return self.where(lambda each: standing.status(each) in statuses)
            case "advice":
                verdicts = self.choices(words, VERDICTS, "verdict")
                return self.where(lambda each: standing.advice(each) in verdicts)
            case "key":
                return self.keys(words)
            case "mine":
                self.choices(words, (*STATUSES, "none"), "status")
        # `mine` and `selection` belong to a viewer, and a document has none.
        return set()

    def where(self, holds: Callable[[Declaration], bool]) -> set[str]:
        return {each.name for each in self.graph.declarations.values() if holds(each)}

    def declaration(self, word: Word) -> set[str]:
        if found := self.graph.find(word.text):
            return {found}
        self.missing(word, str(self.graph.unknown(word.text)))
        return set()

    def under(
        self, words: Sequence[Word], what: str, name_of: Callable[[Declaration], str], empty: Iterable[str]
    ) -> set[str]:
        """`empty` names what exists even if it holds no declaration."""
        members: set[str] = set()
        for word in words:
            spellings = {word.text, unicodedata.normalize("NFC", word.text)}
            declarations = self.graph.declarations.values()
            found = {d.name for prefix in spellings for d in declarations if is_under(name_of(d), prefix)}
            if not found and not any(is_under(name, word.text) for name in empty):
                known = {prefix for name in {*map(name_of, declarations)} for prefix in prefixes(name)}
                hint = did_you_mean(nearest(word.text, known))
                where = " in what could be read" * bool(self.graph.build.gaps)
                self.missing(word, f"There is no {what} named {word.text}{where}.{hint}")
            members |= found
        return members

    def keys(self, words: Sequence[Word]) -> set[str]:
        graph, standing = self.graph, self.graph.standing
        targets: set[str] = set()
        for word in words:
            is_all = word.text == "targets"
            targets |= graph.declarations.keys() & standing.targets if is_all else self.declaration(word)
        members = set(targets)
        for target in targets:
            if marked := standing.keys.get(target):
                members |= (graph.tcb([target]) | graph.assumed(target)).intersection(marked)
        return members

    def choices(self, words: Sequence[Word], known: Collection[str], what: str) -> set[str]:
        for word in words:
            if word.text.lower() not in known:
                hint = did_you_mean(nearest(word.text, known)) or f" Use one of {', '.join(known)}."
                raise self.error(word, f"{word.text} is not a {what}.{hint}")
        return {word.text.lower() for word in words}

    def missing(self, word: Word, reason: str) -> None:
        if self.gaps is None:
            raise self.error(word, reason)
        self.gaps.append(reason)

    def error(self, word: Word, message: str) -> InputError:
        return pointing_at(self.text, word.at, message)
