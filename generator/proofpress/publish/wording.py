"""The words that every format puts around a Document's content."""

from typing import NamedTuple

from proofpress.base.phrases import counted, listed
from proofpress.document.elision import plain_code
from proofpress.document.model import Code, Document, Entry, Formula, Head, Section, in_reading_order
from proofpress.graph.model import SORRY

SHORT_DOCUMENT = 60
"""Up to this many declarations, the contents list them too."""

FOR_TEMPLATES = (
    *(
        "assumptions",
        "caption",
        "contents",
        "counted",
        "document_card",
        "head_card",
        "running_mark",
        "shown_name",
    ),
)

_KINDS = {"def": "Definition", "abbrev": "Abbreviation", "inductive": "Inductive type", "quot": "Quotient"}


class Fact(NamedTuple):
    label: str
    text: str
    is_code: bool = False


def caption(entry: Entry) -> str:
    kind = _KINDS.get(entry.kind, entry.kind.capitalize())
    return f"{kind} {entry.number}" if entry.number else kind


def shown_name(entry: Entry) -> str:
    """Lean's name for a notation means nothing to a reader."""
    return entry.short if entry.kind == "notation" else entry.name


def assumptions(entry: Entry) -> str:
    """What a reader must know of an entry whose proof is hidden. Empty if there is nothing."""
    others = [axiom for axiom in entry.axioms if axiom not in (SORRY, entry.name)]
    sentences = ["Incomplete: it rests on a sorry."] if SORRY in entry.axioms else []
    if others:
        sentences.append(f"It assumes the {'axioms' if others[1:] else 'axiom'} {listed(others)}.")
    return " ".join(sentences)


def head_card(head: Head, fingerprint: str) -> list[Fact]:
    facts = []
    if head.commit:
        changes = " + uncommitted changes" if head.commit.dirty else ""
        facts.append(Fact("Commit", head.commit.hash + changes, is_code=True))
    else:
        facts.append(Fact("Commit", "withheld" if head.anonymous else "not known"))
    facts.append(Fact("Toolchain", head.toolchain))
    facts.append(Fact("Build", head.fingerprint or "not known", is_code=True))
    if head.provenance:
        facts.append(Fact("Read from", f"{head.provenance}; a lexer finds where each theorem's proof begins"))
    if head.past:
        facts.append(Fact("Kept", f"{head.past.when}; the project may have changed since"))
    if fingerprint:
        facts.append(Fact("Fingerprint", fingerprint, is_code=True))
    axioms = f"the axioms {', '.join(head.trusted.standard_axioms)}"
    libraries = f"{', '.join(head.trusted.prefixes)}, outside the project; " if head.trusted.prefixes else ""
    facts.append(Fact("Trusted", libraries + axioms))
    shares = ", ".join(f"{share.count:,} in {share.name}" for share in head.outside.by)
    outside = f"{counted(head.outside.count, 'declaration')}, not printed: {shares}"
    facts.append(Fact("Outside", outside if head.outside.count else "no library declaration is in the scope"))
    if head.omitted:
        facts.append(Fact("Omitted", f"what is printed also rests on {listed(head.omitted)}"))
    return facts


def document_card(document: Document) -> list[Fact]:
    head = document.head
    project = [Fact("Project", head.project)] if head.project != head.title else []
    card = head_card(head, document.receipt.fingerprint if document.receipt else "")
    if document.report:
        # Its sections say what is trusted and what lies outside.
        return [*project, *(fact for fact in card if fact.label not in ("Trusted", "Outside"))]
    printed = Fact(
        "Printed", f"{counted(document.count.declarations, 'declaration')}; … marks a proof left out"
    )
    return [*project, Fact("Scope", document.view.scope, is_code=True), printed, *card]


def running_mark(document: Document) -> str:
    """What ties each page to the rest."""
    return document.receipt.fingerprint[:12] if document.receipt else ""


def contents(document: Document) -> list[tuple[int, Section | Entry]]:
    """Each line of the table of contents, with its depth from 0."""
    if not document.settings.contents or document.report:
        return []
    with_entries = document.count.declarations <= SHORT_DOCUMENT
    lines: list[tuple[int, Section | Entry]] = []
    for level, part in in_reading_order(document.items):
        if isinstance(part, Section) or (with_entries and isinstance(part, Entry)):
            lines.append((level, part))
    return lines


def formula_source(formula: Formula) -> Code:
    """What is printed for a displayed formula that cannot be set."""
    return plain_code(f"$${formula.s}$$", lean=False)
