"""Requests: a person asks for something, someone addresses it, and a person may reopen it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from proofpress.base.errors import ConflictError, ForbiddenError, InputError, NotFoundError
from proofpress.document.entries import Entries
from proofpress.graph.asks import Asked, asked_in, revision_of
from proofpress.graph.records import Ask, Author, Reopening, Resolution
from proofpress.graph.standing import Standing
from proofpress.operations.keeping import appending, recording
from proofpress.operations.project import Project
from proofpress.operations.recording import checked_text, versioned

MOST_AT_ONCE = 100


class Step(Struct):
    what: Literal["addressed", "reopened"]
    by: str
    agent: bool
    at: str
    text: str


class RequestInfo(Struct, kw_only=True):
    id: str
    state: Literal["open", "addressed"]
    name: str
    gone: bool
    by: str
    at: str
    text: str
    lines: tuple[int, int] | None
    quote: str
    history: list[Step]


class Requests(Struct):
    revision: str
    requests: list[RequestInfo]


class Done(Struct):
    id: str
    revision: str
    requests: list[str]


def requests(project: Project, addressed_too: bool = False) -> Requests:
    """Oldest first. A project that is being edited still lists them."""
    graph = project.current_or_newest().graph
    asks = graph.standing.asks.values()
    shown = [
        _info(each, each.ask.name not in graph.declarations) for each in asks if addressed_too or each.is_open
    ]
    return Requests(revision_of(asks), shown)


def ask(project: Project, author: Author, name: str, text: str, lines: tuple[int, int] | None = None) -> Done:
    """The name may have `@` and the start of the version that is meant."""
    _refuse_an_agent(author, "makes")
    if not (text := checked_text(text)):
        raise InputError("A request needs some text.")
    loaded = project.current()
    name, quote = versioned(loaded.graph, name), ""
    if lines:
        printed = Entries(loaded.graph, loaded.proofs_for([name]), {}).judged(name).source.split("\n")
        if not 1 <= lines[0] <= lines[1] <= len(printed):
            raise InputError(
                f"{name} is printed in lines 1 to {len(printed)}, which are counted from its own first."
            )
        quote = "\n".join(printed[lines[0] - 1 : lines[1]])
    with recording(project, loaded, author) as (log, _):
        made = log.append(
            Ask(name=name, version=loaded.graph[name].version or "", text=text, lines=lines, quote=quote)
        )
        return Done(made.id, revision_of(asked_in(log.logs.records).values()), [made.id])


def resolve(project: Project, author: Author, ids: Sequence[str], revision: str, summary: str = "") -> Done:
    """All of them or none, and only if no request has changed since that revision was read."""
    ids, summary = [*dict.fromkeys(ids)], checked_text(summary)
    if not 1 <= len(ids) <= MOST_AT_ONCE:
        raise InputError(f"Name from 1 to {MOST_AT_ONCE} requests.")
    with appending(project, author) as log:
        standing = project.review.standing(log.logs)
        found = [_find(standing, each) for each in ids]
        if revision != revision_of(standing.asks.values()):
            raise ConflictError(
                "The requests have changed since that revision. Read them again. None was resolved."
            )
        if done := [each.ask.id for each in found if not each.is_open]:
            raise ConflictError(f"The request {done[0]} is addressed already. None was resolved.")
        made = log.append(Resolution(requests=tuple(ids), summary=summary))
        return Done(made.id, revision_of(asked_in(log.logs.records).values()), list(ids))


def reopen(project: Project, author: Author, identity: str, text: str = "") -> Done:
    """Its earlier resolution stays on record."""
    _refuse_an_agent(author, "reopens")
    text, loaded = checked_text(text), project.current()
    with recording(project, loaded, author) as (log, standing):
        asked = _find(standing, identity)
        if asked.is_open:
            raise ConflictError("That request is open.")
        if asked.ask.name not in loaded.graph.declarations:
            raise ConflictError(f"{asked.ask.name} is gone, so its request stays addressed.")
        made = log.append(
            Reopening(request=identity, resolutions=tuple(e.id for e in asked.resolutions), text=text)
        )
        return Done(made.id, revision_of(asked_in(log.logs.records).values()), [identity])


def _refuse_an_agent(author: Author, verb: str) -> None:
    if author.is_agent:
        raise ForbiddenError(f"Only a person {verb} a request. Post a question instead.")


def _find(standing: Standing, identity: str) -> Asked:
    if identity not in standing.asks:
        raise NotFoundError(f"No request has the id {identity[:80]}. Nothing was recorded.")
    return standing.asks[identity]


def _info(asked: Asked, is_gone: bool) -> RequestInfo:
    return RequestInfo(
        **{
            field: getattr(asked.ask, field) for field in ("id", "name", "by", "at", "text", "lines", "quote")
        },
        state="open" if asked.is_open else "addressed",
        gone=is_gone,
        history=[
            Step("addressed", each.by, each.agent, each.at, each.summary)
            if isinstance(each, Resolution)
            else Step("reopened", each.by, each.agent, each.at, each.text)
            for each in asked.since
        ],
    )
