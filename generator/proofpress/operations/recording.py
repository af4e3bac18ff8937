"""Opinions: giving them and taking them back."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from proofpress.base.errors import ConflictError, InputError
from proofpress.document.receipts import judged_of, receipt_of
from proofpress.graph.graph import Graph
from proofpress.graph.records import Author, Judged, Opinion, Verdict, Withdrawal
from proofpress.graph.standing import Standing
from proofpress.operations.keeping import recording
from proofpress.operations.project import Loaded, Project

MAX_NAME = 120
MAX_COMMENT = 10_000
MIN_DIGITS = 8

_VERSIONED = re.compile(r"(.+)@([0-9a-f]{1,64})", re.DOTALL)


class Request(NamedTuple):
    name: str
    """Perhaps with `@` and the start of the version that is meant."""
    verdict: Verdict
    comment: str = ""


class Answer(msgspec.Struct, kw_only=True, omit_defaults=True):
    asked: str
    recorded: bool
    """False if it was refused, or said already."""
    error: str | None = None
    did_you_mean: list[str] = []
    name: str | None = None
    folded: bool = False
    """Whether the name asked for is that of a part of it."""
    version: str | None = None
    id: str | None = None
    counts: bool = False
    judged: Judged | None = None


def author_named(name: str, is_agent: bool) -> Author:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= MAX_NAME or not name.replace("\u200c", "").isprintable():
        raise InputError(f"A name must have from 1 to {MAX_NAME} characters, all of them visible.")
    return Author(name, is_agent)


def give_one(project: Project, loaded: Loaded, author: Author, request: Request) -> Answer:
    """A refusal is raised."""
    if error := refusal_of(loaded.graph, request):
        raise error
    return give(project, loaded, author, [request])[0]


def give(project: Project, loaded: Loaded, author: Author, requests: Sequence[Request]) -> list[Answer]:
    """Each request is answered on its own. The build is kept before any opinion names it."""
    graph = loaded.graph
    answers = [Answer(asked=request.name, recorded=False) for request in requests]
    accepted = []
    for request, answer in zip(requests, answers, strict=True):
        if error := refusal_of(graph, request):
            answer.error, answer.did_you_mean = str(error), getattr(error, "meant", [])
        else:
            accepted.append((versioned(graph, request.name), request, answer))
    if not accepted:
        return answers
    names = {name for name, _, _ in accepted}
    judged = judged_of(graph, loaded.proofs_for(names), loaded.library, names)
    with recording(project, loaded, author, names) as (log, standing):
        given = _given(standing, author)
        for name, request, answer in accepted:
            draft = Opinion(
                name=name,
                verdict=request.verdict,
                comment=checked_text(request.comment),
                version=graph[name].version or "",
                recipe=graph.build.recipe,
                judged=judged[name],
                receipt=receipt_of(judged[name]),
            )
            earlier = given.get((name, draft.version))
            answer.recorded = earlier is None or _says(standing.as_written(earlier)) != _says(draft)
            opinion = earlier if earlier and not answer.recorded else log.append(draft)
            given[name, draft.version] = opinion
            answer.name, answer.version, answer.id, answer.judged = (
                name,
                opinion.version,
                opinion.id,
                opinion.judged,
            )
            answer.folded = name not in (request.name, request.name.rpartition("@")[0])
            answer.counts = graph.standing.policy.counts(author)
    return answers


def withdraw(project: Project, author: Author, name: str) -> str:
    """Takes back the author's opinions on every version of a declaration, even one that is gone."""
    loaded = project.current()
    name = name if name in loaded.graph.standing.opinions else loaded.graph.resolve(name)
    with recording(project, loaded, author) as (log, standing):
        if not any(subject == name for subject, _ in _given(standing, author)):
            raise InputError(f"{author.name}{' (agent)' * author.is_agent} has no opinion on {name}.")
        log.append(Withdrawal(name=name))
    return name


def _given(standing: Standing, author: Author) -> dict[tuple[str, str], Opinion]:
    """An author's opinions in force, by name and version."""
    opinions = (each for listed in standing.opinions.values() for each in listed)
    return {(each.name, each.version): each for each in opinions if each.author.identity == author.identity}


def _says(opinion: Opinion) -> tuple[object, ...]:
    return opinion.name, opinion.verdict, opinion.comment, opinion.judged


def refusal_of(graph: Graph, request: Request) -> InputError | None:
    try:
        if not checked_text(request.comment) and request.verdict == "comment":
            return InputError("A comment needs some text.")
        versioned(graph, request.name)
    except InputError as error:
        return error
    return None


def checked_text(text: str) -> str:
    if len(text) > MAX_COMMENT:
        raise InputError(f"A comment may have {MAX_COMMENT:,} characters; this has {len(text):,}.")
    if re.search("[\ud800-\udfff]", text):
        raise InputError("The comment is not UTF-8 text.")
    return text.replace("\r\n", "\n").strip()


def versioned(graph: Graph, spelling: str) -> str:
    """The declaration of a name, which may have `@` and the start of the version that is meant."""
    found = None if graph.find(spelling) else _VERSIONED.fullmatch(spelling)
    name = graph.reviewable(found[1] if found else spelling)
    if found and len(found[2]) < MIN_DIGITS:
        raise InputError(f"A version needs at least its first {MIN_DIGITS} digits.")
    if found and not (graph[name].version or "").startswith(found[2]):
        raise ConflictError(f"{name} has changed since that version, if it ever had it. Read it again.")
    return name
