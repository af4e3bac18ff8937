"""Posts, as they are published."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from proofpress.graph.graph import Graph
from proofpress.graph.posts import DECLARATION, VERSION, Fingerprint, PostInfo, Threads

_LONGEST_BODY = 1_000
_DECISIONS = {"open": "It awaits the note's author.", "go": "It was accepted.", "veto": "It was vetoed."}
_NOUNS = {"obs": "observation", "fail": "failure", "warn": "warning", "ack": "acknowledgement"}
_NOUNS |= {"progress": "progress report", "go": "go-ahead", "stop": "request to stop"}


def published(threads: Threads, subject: Callable[[str, str], str]) -> list[PostInfo]:
    """Newest first. `subject` gives today's name for one of some build."""
    infos = []
    for post in reversed(threads.posts.values()):
        infos.append(threads.info(post))
        infos[-1].fingerprints = tuple(
            Fingerprint(DECLARATION, subject(each.value, post.build)) if each.scheme == DECLARATION else each
            for each in post.fingerprints
        )
    return infos


def by_declaration(graph: Graph, posts: Sequence[PostInfo]) -> dict[str, list[PostInfo]]:
    """Those that stand, and name it or its present version."""
    holders = defaultdict(list)
    if any(each.scheme == VERSION for post in posts for each in post.fingerprints):
        for declaration in graph.declarations.values():
            holders[declaration.version].append(declaration.name)
    found = defaultdict(list)
    for post in (each for each in posts if each.stands):
        versions = (each.value for each in post.fingerprints if each.scheme == VERSION)
        # Two declarations may have one version, so a name says more.
        for name in names_in(post) or {name for each in versions for name in holders.get(each, ())}:
            found[name].append(post)
    return dict(found)


def names_in(post: PostInfo) -> list[str]:
    return [*dict.fromkeys(each.value for each in post.fingerprints if each.scheme == DECLARATION)]


def name_of_kind(post: PostInfo) -> str:
    return _NOUNS.get(post.kind, post.kind)


def remarks_on(post: PostInfo) -> list[str]:
    remarks = {
        f"It is superseded by {post.superseded_by}.": post.superseded_by,
        f"It is retracted by {post.retracted_by}.": post.retracted_by,
        "A post that it rests on was withdrawn or replaced.": post.source_withdrawn,
        _DECISIONS.get(post.decision, ""): post.decision,
    }
    return [remark for remark, holds in remarks.items() if holds]


def words_of(post: PostInfo) -> str:
    """What its author wrote, in the markup of a comment."""
    parts = [post.title]
    if finding := post.finding:
        parts.append(f"Claim: {finding.claim}\nStatus: {finding.status}. Confidence: {finding.confidence}.")
    parts.append(post.body[:_LONGEST_BODY] + " …" * (len(post.body) > _LONGEST_BODY))
    return "\n\n".join(parts).strip()
