"""Each declaration as a document prints it, and where the names in it lead."""

import functools
import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from urllib.parse import quote

from proofpress.document.elision import code_of, plain_code, printed_code
from proofpress.document.markup import Resolver, blocks_of
from proofpress.document.model import Block, Code, Entry, Field, Inline, Listing, Neighbours, Place
from proofpress.document.variables import Variables
from proofpress.graph.graph import Graph
from proofpress.graph.lexer import tokens
from proofpress.graph.model import Declaration, Module, ModuleProofs
from proofpress.graph.names import components, prefixes, unescaped
from proofpress.graph.records import Judged

LARGE_PROJECT = 10_000
"""So many declarations."""

_CORE_DOCS = "https://lean-lang.org/doc/api/"
_MATHLIB_DOCS = "https://leanprover-community.github.io/mathlib4_docs/"
PUBLISHED_DOCS = {
    **dict.fromkeys(["Init", "Lake", "Lean", "Std"], _CORE_DOCS),
    **dict.fromkeys(["Aesop", "Batteries", "Mathlib", "Plausible", "ProofWidgets", "Qq"], _MATHLIB_DOCS),
}


_RULE_PATTERN = re.compile(r"\b(macro_rules|elab_rules)\b.*?`\((?:\w+\|)?(.*?)\)\s*=>", re.DOTALL)


def most_neighbours(graph: Graph) -> int:
    """How many a page lists before its script adds the rest. Twelve are a quarter of a site's size."""
    return 12 if len(graph.read) <= LARGE_PROJECT else 3


def short_name(declaration: Declaration, code: Code) -> str:
    """A notation goes by its symbols, and a rule for one by its pattern."""
    if declaration.kind == "notation":
        head = takewhile(lambda token: token[1] != "=>", (token for line in code.lines for token in line))
        symbols = [word[1:-1] for kind, word in head if kind == "string"]
        rule = _RULE_PATTERN.search(code.text[:2000])
        if label := " ".join(" ".join(rule.groups() if rule else symbols).split()):
            return label if len(label) <= 48 else label[:47] + "…"
    parts = components(declaration.plain_name)
    return ".".join(parts[-2:]) if parts[-1].isdigit() or len(parts[-1]) <= 2 else parts[-1]


def _published_page(docs: Mapping[str, str], module: str) -> str | None:
    base = next((docs[prefix] for prefix in reversed(prefixes(module)) if prefix in docs), None)
    return base and f"{base.rstrip('/')}/{quote('/'.join(unescaped(module)))}.html"


class Entries:
    """Makes the entries of one document, and gathers the places that they link to."""

    def __init__(
        self, graph: Graph, proofs: Mapping[str, ModuleProofs], docs: Mapping[str, str], source_url: str = ""
    ) -> None:
        self.source_url = source_url
        self.graph = graph
        self.proofs = proofs
        self.places: dict[str, Place] = {}
        self._published = functools.cache(functools.partial(_published_page, {**PUBLISHED_DOCS, **docs}))
        self._unwritten = Variables()
        # Neighbours mostly have the same.
        self._variables = functools.cache(plain_code)
        self._homes: dict[str, dict[str, str]] = {}

    def entry(self, name: str, number: int | None = None) -> Entry:
        declaration = self.graph[name]
        module = self.graph.modules[declaration.module]
        code = self._code(declaration)
        for *_, linked in code.links:
            self._note_place(linked, module if code.source == "source" else None)
        is_written = code.source == "source" and declaration.kind != "notation"
        variables = self._unwritten.command(declaration) if is_written else ""
        return Entry(
            id=name,
            name=name,
            short=short_name(declaration, code),
            kind=declaration.kind,
            module=module.name,
            file=module.file,
            line=declaration.line,
            doc=self.prose(declaration.doc, declaration) if declaration.doc else None,
            code=code,
            number=number,
            variables=self._variables(variables) if variables else None,
            external=module.origin != "project",
            axioms=declaration.nonstandard_axioms,
            remarks=self._remarks(declaration, code),
            source_url=self._source_url(declaration, module),
            review=[self.elaborated(declaration)] if "may_hide_binders" in declaration.flags else [],
        )

    def elaborated(self, declaration: Declaration) -> Field:
        return Field("Elaborated", [Listing(self.printed(declaration, declaration.statement))])

    def neighbours(self, names: Sequence[str]) -> Neighbours:
        read = [*filter(self.graph.read.__contains__, names)]
        listed = read[: most_neighbours(self.graph)]
        for name in listed:
            self._note_place(name, None)
        return Neighbours(listed, len(read), len(names) - len(read))

    def _source_url(self, declaration: Declaration, module: Module) -> str | None:
        """Only for the project's own files, and where a commit holds exactly their text."""
        commit = self.graph.build.commit
        if not (self.source_url and commit and not commit.dirty and module.file in self.graph.sources):
            return None
        parts = {
            "{commit}": commit.hash,
            "{file}": quote(module.file or ""),
            "{line}": str(declaration.line or 1),
        }
        return re.sub(r"\{(commit|file|line)\}", lambda found: parts[found[0]], self.source_url)

    def prose(self, text: str, about: Declaration | None = None, namespace: str = "") -> list[Block]:
        return blocks_of(text, self.resolver(about, namespace))

    def resolver(self, about: Declaration | None = None, namespace: str = "") -> Resolver:
        """A name in backticks is a link where it can mean only one declaration."""
        namespace = ".".join(components(about.plain_name)[:-1]) if about else namespace
        spaces = ["", *(f"{prefix}." for prefix in prefixes(namespace) if prefix)]

        def resolve(word: str) -> str | None:
            found = {self.graph.follow(space + word) for space in spaces} - {None}
            name = found.pop() if len(found) == 1 else None
            if name is None or not self.graph[name].is_read:
                return None
            if about and (name == about.name or self._is_bound(word, about, name)):
                return None
            self._note_place(name, None)
            return name

        return resolve

    def link(self, name: str) -> Inline:
        self._note_place(name, None)
        declaration = self.graph[name]
        if declaration.kind == "notation":
            return Inline("decl", short_name(declaration, self._code(declaration)), name)
        return Inline("decl", name, name)

    def sentence(self, text: str) -> list[Inline]:
        """One of ours, in which backticks mark code, and code that is a full name is a link."""
        return [
            self.link(piece)
            if index % 2 and piece in self.graph.declarations
            else Inline("code" if index % 2 else "text", piece)
            for index, piece in enumerate(text.split("`"))
            if piece
        ]

    def printed(self, declaration: Declaration, text: str) -> Code:
        code = printed_code(declaration, text)
        for *_, linked in code.links:
            self._note_place(linked, None)
        return code

    def judged(self, name: str) -> Judged:
        declaration, entry = self.graph[name], self.entry(name)
        return Judged(
            context="\n".join(self.context(declaration)),
            source="\n".join(code.text for code in (entry.variables, entry.code) if code),
            statement=declaration.statement,
            doc=declaration.doc or "",
            shape=declaration.shape,
            names=declaration.names,
        )

    def context(self, declaration: Declaration) -> list[str]:
        """The commands in force where it is written."""
        text = self.graph.modules[declaration.module].text or ""
        namespace = [f"namespace {declaration.namespace}"] if declaration.namespace else []
        return namespace + [text[start:end] for start, end in declaration.context]

    def _code(self, declaration: Declaration) -> Code:
        return code_of(
            declaration, self.graph.modules[declaration.module], self.proofs.get(declaration.module)
        )

    @staticmethod
    def _is_bound(word: str, about: Declaration, name: str) -> bool:
        return name not in about.uses and ("ident", word) in tokens(about.statement)

    def _note_place(self, name: str, user: Module | None) -> None:
        if name in self.places:
            return
        if user and user.name not in self._homes:
            self._homes[user.name] = {mention: home for home, mention in user.mentions}
        home = self._homes[user.name][name] if user else self.graph[name].module
        known = self.graph.declarations.get(name)
        is_read = known is not None and known.module == home and known.is_read
        page = None if name in self.graph.own else self._published(home)
        self.places[name] = Place(home, is_read, page and f"{page}#{quote(name)}")

    def _remarks(self, declaration: Declaration, code: Code) -> list[str]:
        remarks = [f"{gap[0].upper()}{gap[1:].rstrip('.')}." for gap in declaration.gaps]
        if code.not_kept:
            remarks.append("VisualProof kept no text of it, so only its type is printed.")
        elif code.places:
            remarks.append("VisualProof matched this text to the build by positions alone.")
        if code.source == "statement" and self.graph.build.is_foreign:
            is_said = code.not_kept or not declaration.is_read
            remarks += ["No text is known to be its own, so only its type is printed."] * (not is_said)
        elif code.source == "statement":
            has_text = (
                declaration.span or declaration.gaps or self.graph.modules[declaration.module].text is None
            )
            opening = "Printed" if has_text else "Generated, and printed"
            remarks.append(f"{opening} as Lean elaborated it.")
        found = self.proofs.get(declaration.module)
        if code.text_cut and found and found.failure:
            remarks.append(
                f"Proofs inside it are printed, since elaborating its module failed: {found.failure}"
            )
        return remarks
