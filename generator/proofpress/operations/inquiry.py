"""Questions about the graph."""

import msgspec

from proofpress.document.entries import Entries
from proofpress.document.model import OpinionInfo
from proofpress.document.notes import attached
from proofpress.document.opinions import Opinions
from proofpress.graph import model
from proofpress.graph.posts import DECLARATION, VERSION, Fingerprint
from proofpress.graph.query import parse
from proofpress.graph.reasons import Reasons
from proofpress.graph.selection import select
from proofpress.graph.standing import Status
from proofpress.operations.project import Project
from proofpress.operations.seeking import Search, seek
from proofpress.operations.spaces import Hit

SITES = {
    model.STATEMENT: "statement",
    model.BODY: "body",
    model.NOTATION: "notation",
    model.PROOF: "proof",
    model.PROOF_NOTATION: "proof notation",
}
_INNER_FLAGS = (
    *("proof", "holds_proof", "class_valued", "tactic", "interprets"),
    *("may_hide_binders", "not_kept", "by_places", "by_name"),
)


class Reference(msgspec.Struct):
    name: str
    sites: list[str]


class Description(msgspec.Struct, kw_only=True):
    name: str
    kind: str
    module: str
    file: str | None
    line: int | None
    flags: list[str]
    external: bool
    trusted: bool
    version: str | None
    """None for a declaration that was not read."""
    doc: str | None
    context: list[str]
    source: str | None
    """Without its proofs."""
    statement: str | None
    axioms: list[str]
    uses: list[Reference]
    used_by: list[str]
    folded: list[str]
    gaps: list[str]
    status: Status
    opinions: list[OpinionInfo]
    notes: dict[str, str]
    """By id."""
    posts: list[Hit]
    """The newest of those that name it."""


def _sites(bits: int) -> list[str]:
    return [word for bit, word in SITES.items() if bits & bit]


def query(project: Project, text: str) -> list[str]:
    """Full names, in review order."""
    parse(text)
    graph = project.current().graph
    return graph.review_order(select(graph, text))


def why(project: Project, target: str, name: str) -> tuple[bool, list[Reference]]:
    """Whether a target rests on a declaration, and the path; if it does not, any path through proofs."""
    graph = project.current().graph
    target, name = graph.resolve(target), graph.resolve(name)
    reasons = Reasons(graph, target)
    return reasons.rests_on(name), [Reference(step.name, _sites(step.sites)) for step in reasons.steps(name)]


def show(project: Project, name: str) -> Description:
    loaded = project.current()
    graph, notes = loaded.graph, project.review.notes
    declaration = graph[graph.resolve(name)]
    module = graph.modules[declaration.module]
    entries = Entries(graph, loaded.proofs_for([declaration.name]), {})
    source, gaps = (
        None,
        [f"{gap}." for gap in declaration.gaps] or ["It lies in a trusted library, and was not read."],
    )
    if declaration.is_read:
        entry = entries.entry(declaration.name)
        source, gaps = entry.code.text, entry.remarks
    return Description(
        name=declaration.name,
        kind=declaration.kind,
        module=module.name,
        file=module.file,
        line=declaration.line,
        flags=[flag for flag in declaration.flags if flag not in _INNER_FLAGS],
        external=module.origin != "project",
        trusted=declaration.name in graph.trusted,
        version=declaration.version,
        doc=declaration.doc,
        context=entries.context(declaration),
        source=source,
        statement=declaration.statement or None,
        axioms=list(declaration.axioms),
        uses=[Reference(used, _sites(sites)) for used, sites in declaration.uses.items()],
        used_by=graph.users[declaration.name],
        folded=sorted(folded for folded, owner in graph.folded.items() if owner == declaration.name),
        gaps=gaps,
        status=graph.standing.status(declaration),
        opinions=Opinions(entries).infos(declaration),
        notes={key: notes[key].text for key in attached(graph, notes).get(declaration.name, ())},
        posts=_posts_on(project, declaration),
    )


def _posts_on(project: Project, declaration: model.Declaration) -> list[Hit]:
    named = ((DECLARATION, declaration.name), (VERSION, declaration.version or ""))
    search = Search(fingerprints=tuple(Fingerprint(*each) for each in named if each[1]), kinds=("post",))
    return (
        [each for each in seek([project], search).hits if each.stands] if project.review.post_logs() else []
    )
