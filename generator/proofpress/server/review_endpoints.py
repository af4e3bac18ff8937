"""Reading and advising over HTTP, at VisualProof's paths and with the fields that its docs name."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from proofpress.base.errors import InputError
from proofpress.document.drawing import resting_on
from proofpress.document.scope import refusal as too_large_or_empty
from proofpress.document.scope import scope_of
from proofpress.document.view import View
from proofpress.graph.records import Verdict
from proofpress.graph.standing import STATUSES
from proofpress.operations import advising, recording, reviewing
from proofpress.publish.guide import TOPICS
from proofpress.server import exports, reading_tools
from proofpress.server.access import LEVELS
from proofpress.server.calls import Caller, Nothing, endpoint
from proofpress.server.reading_tools import Names, Paged
from proofpress.server.recording_tools import Advice, requests_for
from proofpress.server.replies import told


@endpoint("GET", "")
def entry(caller: Caller, given: Nothing) -> object:
    """Who you are and what you may do, the targets, the rules, and where the rest is."""
    found = reading_tools.entry(caller, given)
    found["you"]["may"] = {level: caller.may(level) for level in LEVELS}
    topics = {topic: f"/api/agent/docs/{topic}" for topic in TOPICS}
    return found | {
        "topics": topics,
        "endpoints": "/api/agent/endpoints",
        "openapi": "/api/agent/openapi.json",
    }


@endpoint("GET", "targets")
def targets(caller: Caller, _: Nothing) -> object:
    """Each target with its verdict and counts."""
    graph = caller.project.current().graph
    sets = (advising.advised(graph, each, caller.author) for each in reviewing.assessments(graph, None))
    return {
        "targets": [
            {"name": e.target, "complete": e.complete, "verdict": e.verdict, "counts": _counts(e)}
            for e in sets
        ]
    }


def _counts(found: advising.ReviewSet) -> dict[str, int]:
    statuses = dict.fromkeys(STATUSES, 0) | found.counts
    return statuses | {
        "total": sum(found.counts.values()),
        "agentComments": found.agent_comments,
        "todo": found.left,
    }


class Tcb(Paged, kw_only=True):
    target: str
    include: tuple[Literal["trusted"], ...] = ()
    todo: bool = False
    key: Literal["first"] | None = None


@endpoint("GET", "tcb")
def tcb(caller: Caller, given: Tcb) -> object:
    """A review set in review order. With todo=1, only what you have not advised on."""
    if given.todo and not caller.name:
        raise InputError("todo needs your token, or your name in X-VisualProof-Name.")
    found = advising.review_set(caller.project, caller.author, given.target, given.todo, bool(given.key))
    graph, (members, following) = caller.project.current().graph, given.of(found.members)
    return structs.asdict(found) | {
        "counts": _counts(found),
        "members": [structs.asdict(e) | {"hash": e.version, "youAdvised": e.you_advised} for e in members],
        "next": following,
        "trusted": found.trusted if given.include else None,
        "nonStandardAxioms": sorted(graph.assumed(found.target)) if found.members else [],
    }


class Target(Struct):
    target: str


@endpoint("GET", "keys")
def keys(caller: Caller, given: Target) -> object:
    """A target with its key declarations, and which of those each rests on."""
    graph = caller.project.current().graph
    target = graph.reviewable(given.target)
    names = {target} | graph.review_set(target).intersection(graph.standing.keys.get(target, ()))
    rests = resting_on(graph, names)
    return {
        "target": target,
        "keys": [{"name": n, "restsOn": sorted(rests[n])} for n in graph.review_order(names)],
    }


class One(Struct):
    name: str
    include: Annotated[tuple[str, ...], Meta(description="Taken, but all is always given.")] = ()


class Several(Struct):
    names: Annotated[tuple[str, ...], Meta(min_length=1, max_length=50)]
    include: tuple[str, ...] = ()


def _dressed(caller: Caller, asked: str, found: dict[str, Any]) -> dict[str, Any]:
    if "error" in found:
        return found | {"didYouMean": found.get("did_you_mean", [])}
    mine = [each for each in found["opinions"] if each.current and each.agent and each.by == caller.name]
    folded = {"asked": asked, "foldedInto": found["name"]} if asked != found["name"] else {}
    return found | folded | {"hash": found["version"], "type": found["statement"], "youAdvised": bool(mine)}


@endpoint("GET", "declaration")
@endpoint("GET", "describe")
@endpoint("GET", "source")
def declaration(caller: Caller, given: One) -> object:
    """Its statement, docstring, axioms, opinions, source, context and references."""
    return _dressed(caller, given.name, reading_tools.read(caller, Names(name=given.name)))


@endpoint("GET", "declarations")
def declarations(caller: Caller, given: Several) -> object:
    """Up to 50, of which each is answered on its own."""
    found = reading_tools.read(caller, Names(names=given.names))["declarations"]
    return {"declarations": [_dressed(caller, *each) for each in zip(given.names, found, strict=True)]}


@endpoint("GET", "print")
def printed(caller: Caller, given: One) -> object:
    """What Lean made of it, without notation. For a library's, its source."""
    loaded = caller.project.current()
    each = loaded.graph[loaded.graph.resolve(given.name)]
    if each.is_read:
        return {"name": each.name, "text": loaded.plain_for([each.name]).get(each.name)}
    known = loaded.library.beneath([each]).get(each.key)
    return {"name": each.name, "text": (known and known.text) or None}


class Open(Struct):
    scope: str


@endpoint("POST", "views/open")
def open_view(caller: Caller, given: Open) -> object:
    """A view of a query, to export. Nothing is stored."""
    scope = scope_of(caller.project.current().graph, "", View(scope=given.scope))
    if reason := too_large_or_empty(scope):
        raise InputError(reason)
    view = {"id": exports.passing_view(given.scope), "scope": given.scope, "count": len(scope.printed)}
    return {"ok": True, "view": view, "id": view["id"], "temporary": True}


class Opinion(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str = ""
    verdict: Verdict | None = None
    comment: str | None = None
    hash: Annotated[str, Meta(description="The version that you read.")] = ""


class Opinions(Opinion, kw_only=True):
    opinions: Annotated[tuple[Opinion, ...], Meta(max_length=100)] = ()


@endpoint("POST", "opinion", "advise")
@endpoint("POST", "opinions", "advise")
def opinion(caller: Caller, given: Opinions) -> object:
    """Advice on one declaration, or up to 100 opinions of which each is answered on its own."""
    batch = given.opinions or (given,)
    asked = requests_for(
        [Advice(name=e.name, verdict=e.verdict, comment=e.comment or "", version=e.hash) for e in batch]
    )
    who = caller.project, caller.project.current(), caller.author
    if not given.opinions:
        return {
            "ok": True,
            "counted": False,
            "recorded": _recorded(asked[0], recording.give_one(*who, asked[0])),
        }
    results = []
    for index, (request, answer) in enumerate(zip(asked, recording.give(*who, asked), strict=True)):
        refusal = recording.refusal_of(who[1].graph, request)
        status, body = told(refusal) if refusal else (200, {"recorded": _recorded(request, answer)})
        results.append({"index": index, "name": batch[index].name, "status": status, **body})
    refused = sum(each["status"] != 200 for each in results)
    return {
        "ok": True,
        "counted": False,
        "recorded": len(results) - refused,
        "refused": refused,
        "results": results,
    }


def _recorded(request: recording.Request, answer: recording.Answer) -> dict[str, Any]:
    folded = {"asked": request.name, "foldedInto": answer.name} if answer.folded else {}
    said = {"name": answer.name, "verdict": request.verdict, "comment": request.comment}
    return said | folded | {"id": answer.id, "hash": answer.version, "judged": "source"}
