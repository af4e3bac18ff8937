"""The tools that record. What an agent writes through them is marked as an agent's."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from proofpress.base.errors import InputError
from proofpress.document.view import Clustering, Point, Prose
from proofpress.graph.drafts import Draft, size_of
from proofpress.graph.records import Verdict, is_proposal
from proofpress.operations import annotating, arranging, marking, moving, posting, recording
from proofpress.server.calls import Caller, tool

_MOST_IN_A_NOTE = 64 * 1024
_ONE_OR_MANY = "Give a name and a verdict, or else opinions that each have those."


class Advice(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str = ""
    verdict: Verdict | None = None
    comment: Annotated[str, Meta(description="What is wrong, or for an approval what you checked.")] = ""
    version: Annotated[str, Meta(description="The one that you read; at least its first 8 digits.")] = ""


class Batch(Advice, kw_only=True):
    opinions: Annotated[tuple[Advice, ...], Meta(max_length=100)] = ()


def requests_for(batch: Sequence[Advice]) -> list[recording.Request]:
    if not all(each.name and each.verdict for each in batch):
        raise InputError(_ONE_OR_MANY)
    return [
        recording.Request(e.name + f"@{e.version}" * bool(e.version), e.verdict or "comment", e.comment)
        for e in batch
    ]


@tool("advise")
def advise(caller: Caller, given: Batch) -> object:
    """Records your opinion on what a declaration says, or up to 100 opinions, of which each is answered on
    its own. It is advice, and changes no status."""
    if given.opinions and given.name:
        raise InputError(_ONE_OR_MANY)
    requests = requests_for(batch := given.opinions or (given,))
    if not caller.is_agent and not all(each.version for each in batch):
        raise InputError("Give the version that you read.")
    caller.project.refuse_writing()
    who = caller.project, caller.project.current(), caller.author
    answers = recording.give(*who, requests) if given.opinions else [recording.give_one(*who, requests[0])]
    return {
        "counted": any(each.counts for each in answers),
        "recorded": sum(each.recorded for each in answers),
        "refused": sum(each.error is not None for each in answers),
        "results": [structs.replace(each, judged=None) for each in answers],
    }


class Name(Struct):
    name: str


@tool("advise")
def withdraw(caller: Caller, given: Name) -> object:
    """Takes back your opinions on a declaration."""
    return {"withdrawn": recording.withdraw(caller.project, caller.author, given.name)}


class Note(Struct, kw_only=True):
    text: Annotated[str, Meta(description="In Markdown.")]
    name: Annotated[str, Meta(description="The declaration that it follows.")] = ""
    cluster: Annotated[str, Meta(description="Or the namespace or module that it stands in.")] = ""
    view: Annotated[str, Meta(description="The only view to show it.")] = ""
    id: str | None = None


@tool("advise")
def note(caller: Caller, given: Note) -> object:
    """Adds prose to the documents. To change a note, post a version of it."""
    if given.name and given.cluster:
        raise InputError("A note stands on a declaration or in a cluster, and not both.")
    if size_of(given.text) > _MOST_IN_A_NOTE:
        raise InputError(f"A note may have {_MOST_IN_A_NOTE:,} bytes.")
    prose = Prose(text=given.text.strip("\n"), declaration=given.name, cluster=given.cluster, view=given.view)
    return {"id": annotating.write_note(caller.project, caller.author, prose, given.id).stem}


@tool("advise")
def post(caller: Caller, given: Draft) -> object:
    """Leaves a finding, a question or a hand-over for the next run. Attach the fingerprints that you
    searched by."""
    return posting.post(caller.project, caller.author, given)


class Mark(Struct, kw_only=True):
    what: Literal["target", "key", "trust", "move"]
    name: Annotated[
        str, Meta(description="A declaration; for trust, a prefix; for a move, the name that is gone.")
    ]
    target: Annotated[str, Meta(description="For a key, its target; for a move, the new name.")] = ""
    on: bool = True


@tool("full")
def mark(caller: Caller, given: Mark) -> object:
    """Marks a target or a key, or takes that back. Trust, a move and dropping a target are proposals, with no
    effect until a person repeats them."""
    project, author, name, target, on = caller.project, caller.author, given.name, given.target, given.on
    if given.what in ("key", "move") and not target:
        raise InputError(f"A {given.what} needs a target.")
    match given.what:
        case "target":
            ((made, is_news),) = marking.targets(project, author, [name], on)
        case "key":
            made, is_news = marking.key(project, author, target, name, on)
        case "trust":
            made, is_news = marking.trust(project, author, name, on)
        case "move":
            made, is_news = (moving.move if on else moving.undo)(project, author, name, target)
    return {"recorded": is_news, "proposal": is_proposal(made)}


class Pin(Struct, kw_only=True):
    view: str
    name: Annotated[str, Meta(description="A declaration, or with cluster the key of one.")]
    cluster: bool = False
    at: Annotated[
        Point | None, Meta(description="From its cluster's centre; y grows downwards. Null unpins.")
    ]
    expected: Annotated[Point | UnsetType | None, Meta(description="Only if this is its pin now.")] = UNSET


@tool("full")
def pin(caller: Caller, given: Pin) -> object:
    """Pins something on a view's board, which reorders its document. To undo, pin it at `previous`."""
    return {
        "previous": arranging.pin(
            caller.project, given.view, given.name, given.at, given.cluster, given.expected
        )
    }


class NewView(Struct, kw_only=True):
    scope: str
    title: str = ""
    clustering: Clustering = "namespace"
    id: str | None = None


@tool("full")
def save_view(caller: Caller, given: NewView) -> object:
    """Saves a query as a view."""
    return {"id": arranging.save_view(caller.project, given.scope, given.title, given.clustering, given.id)}
