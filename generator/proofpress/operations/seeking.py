"""Searching posts, opinions, notes and declarations, and reading a mailbox."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, structs

from proofpress.base.errors import InputError, NotFoundError, did_you_mean, nearest
from proofpress.base.phrases import counted
from proofpress.graph.drafts import fingerprint_of, size_of
from proofpress.graph.names import components
from proofpress.graph.posts import DECLARATION, KINDS, Fingerprint, Post
from proofpress.graph.records import Author
from proofpress.operations.project import Project
from proofpress.operations.spaces import OTHER_KINDS, Hit, Space, searching
from proofpress.search.table import Filter, Selection, Table, matching
from proofpress.search.words import terms_of

Detail = Literal["ids", "snippets", "full"]

MOST_HITS = 50
MOST_TOKENS = 65_536
_MOST_ALTERNATIVES = 6
_MOST_NAMESAKES = 3
_SNIPPET = 280
_BYTES_PER_TOKEN = 3
_MARKS = ("superseded_by", "retracted_by", "source_withdrawn", "decision", "stale", "mine", "reason")


class Page(Struct, kw_only=True, forbid_unknown_fields=True):
    detail: Detail | None = None
    limit: int = 20
    token_budget: Annotated[int, Meta(description="At three bytes a token. One hit is always given.")] = 8_000


class Search(Page, kw_only=True):
    words: str = ""
    fingerprints: Annotated[tuple[str | Fingerprint, ...], Meta(description="Such as lean.decl:NAME.")] = ()
    fingerprint_prefix: Annotated[str, Meta(description="SCHEME:START, with six bytes or more.")] = ""
    ids: Annotated[tuple[str, ...], Meta(description="Fetches these hits, in place of a search.")] = ()
    kinds: Annotated[tuple[str, ...], Meta(description="Of posts, or post, opinion, note, declaration.")] = ()
    author: str = ""


class Found(Struct, omit_defaults=True):
    hits: list[Hit]
    more: int = 0
    truncated_note: str = ""
    gaps: list[str] = []


def seek(projects: Sequence[Project], search: Search, reader: Author | None = None) -> Found:
    """The first project is the one at hand. Of the others, only the review folder is read."""
    size_of("".join([search.words, search.author, *search.ids]))
    folders = {each.review.path.resolve(): each for each in reversed(projects)}
    spaces = [Space(each, each is projects[0]) for each in projects if each in folders.values()]

    def ask() -> Found:
        hits, total = _fetched(spaces, search.ids) if search.ids else _Seeker(spaces, search).hits()
        found = _page(hits, total, search, search.detail or ("full" if search.ids else "snippets"), reader)
        found.gaps = [gap for space in spaces for gap in space.gaps]
        found.gaps += [] if hits or search.ids else _unknown_names(spaces[0], search)
        return found

    _check(search)
    return searching(spaces, ask)


def mailbox(project: Project, reader: Author, page: Page, after: str = "") -> Found:
    """Oldest first. `after` is the id of the last one that was read."""
    space = Space(project)

    def ask() -> Found:
        posts = space.posts
        start = posts.table.number_of(posts.need(after, "after").id) if after else None
        numbers = [each for each in reversed(posts.mail(reader.name)) if start is None or each > start]
        hits = []
        for number in numbers[: page.limit]:
            hits.append(space.hit(posts.table, number))
            delivered = posts.table.value(number, Post).delivered
            hits[-1].reason = next(
                why for name, why in delivered if name.casefold() == reader.name.casefold()
            )
        found = _page(hits, len(numbers), page, page.detail or "snippets", reader)
        found.gaps = [f"{line}." for line in posts.damage]
        return found

    _check(page)
    return searching([space], ask)


def _unknown_names(space: Space, search: Search) -> list[str]:
    """Or a slip would pass for a declaration of which nothing is known."""
    table, gaps = space.tables[2], []
    for each in map(fingerprint_of, search.fingerprints):
        if each.scheme == DECLARATION and not table.newest(
            space.with_fingerprint(table, each, False, Filter())
        ):
            namesakes = table.newest(space.ending_in(components(each.value)[-1], Filter()), _MOST_NAMESAKES)
            hint = did_you_mean([space.hit(table, number).title for number in namesakes])
            gaps.append(f"No declaration that was searched is named {each.value}.{hint}")
    return gaps


def _check(page: Page) -> None:
    if not 1 <= page.limit <= MOST_HITS:
        raise InputError(f"The limit must be from 1 to {MOST_HITS}.")
    if not 1 <= page.token_budget <= MOST_TOKENS:
        raise InputError(f"The token budget must be from 1 to {MOST_TOKENS:,}.")


def _fetched(spaces: Sequence[Space], ids: Sequence[str]) -> tuple[list[Hit], int]:
    if len(ids) > 20:
        raise InputError("Up to 20 ids can be fetched at once.")
    hits = []
    for identity in dict.fromkeys(ids):
        places = ((space, table, table.number_of(identity)) for space in spaces for table in space.tables)
        found = (_hit(space, table, number, "id") for space, table, number in places if number is not None)
        if (hit := next(found, None)) is None:
            raise NotFoundError(f"Nothing has the id {identity[:200]}.")
        hits.append(hit)
    return hits, len(hits)


def _hit(space: Space, table: Table, number: int, match: str, score: float = 0) -> Hit:
    return structs.replace(space.hit(table, number), space=space.name, match=match, score=round(score, 3))


class _Seeker:
    def __init__(self, spaces: Sequence[Space], search: Search) -> None:
        self.search = search
        self.only = Filter(_kinds(search.kinds), " ".join(search.author.split()))
        if len(search.fingerprints) > 8:
            raise InputError("A search may have 8 fingerprints.")
        self.exact = [*map(fingerprint_of, search.fingerprints)]
        self.prefix = (
            [fingerprint_of(search.fingerprint_prefix, is_prefix=True)] if search.fingerprint_prefix else []
        )
        self.terms = terms_of(search.words)
        if not (search.words.strip() or self.exact or self.prefix or any(self.only)):
            raise InputError("Give some words, a fingerprint, a kind, an author or an id.")
        # Posts before opinions and notes, and those before declarations. Each build's are searched once.
        builds = {space.tables[2].state(str): space for space in reversed(spaces)}.values()
        self.tables = [(s, s.tables[n]) for n in range(3) for s in spaces if n < 2 or s in builds]
        self.selections: dict[Table, list[Selection]] = {table: [] for _, table in self.tables}

    def hits(self) -> tuple[list[Hit], int]:
        """The first few, and how many there are."""
        found: dict[tuple[Table, int], Hit] = {}
        for space, table, number, match, score in (*self._by_fingerprint(), *self._by_words()):
            if (table, number) not in found and len(found) < self.search.limit:
                found[table, number] = _hit(space, table, number, match, score)
        return list(found.values()), sum(table.count(each) for table, each in self.selections.items())

    def _by_fingerprint(self) -> Iterable[tuple[Space, Table, int, str, float]]:
        for wanted, is_prefix in ((self.exact, False), (self.prefix, True)):
            found = []
            for space, table in self.tables:
                for each in wanted:
                    selection = space.with_fingerprint(table, each, is_prefix, self.only)
                    self.selections[table].append(selection)
                    found += [
                        (space, table, n, "fingerprint", 0.0) for n in table.newest(selection, MOST_HITS)
                    ]
            yield from sorted(found, key=lambda each: (each[0].tables.index(each[1]), -each[2]))

    def _by_words(self) -> Iterable[tuple[Space, Table, int, str, float]]:
        name = self.search.words.strip()
        if not name and not (self.exact or self.prefix):
            for space, table in self.tables:
                self.selections[table].append(selection := matching([], "", self.only))
                yield from (
                    (space, table, number, "filter", 0) for number in table.newest(selection, MOST_HITS)
                )
        for space, table in self.tables if name else ():
            if table is space.tables[2]:
                whole = space.with_fingerprint(table, Fingerprint(DECLARATION, name), False, self.only)
                for selection in (whole, space.ending_in(name, self.only)):
                    numbers = table.newest(selection, _MOST_NAMESAKES)
                    self.selections[table] += [selection] * bool(numbers)
                    yield from ((space, table, number, "text", 1) for number in numbers)
        # With all of the words, or if nothing has those, with any of the longest, which say the most.
        longest = sorted(self.terms, key=len)[-_MOST_ALTERNATIVES:]
        for operator, terms in (("AND", self.terms), ("OR", longest))[: len(self.terms)]:
            selection = matching(terms, operator, self.only)
            found = [
                (space, table, number, "text", score)
                for space, table in self.tables
                for number, score in table.best(selection, MOST_HITS)
            ]
            if found:
                for each in self.selections.values():
                    each.append(selection)
                yield from sorted(found, key=lambda each: -each[4])
                return


def _kinds(given: Iterable[str]) -> list[str]:
    known, kinds = (*KINDS, *OTHER_KINDS, "post"), [kind.strip().lower() for kind in given]
    for kind in kinds:
        if kind not in known:
            hint = did_you_mean(nearest(kind, known)) or f" The kinds are {', '.join(known)}."
            raise InputError(f"{kind[:40]!r} is not a kind.{hint}")
    return [*dict.fromkeys(each for kind in kinds for each in (KINDS if kind == "post" else [kind]))]


def _page(hits: list[Hit], total: int, page: Page, detail: Detail, reader: Author | None) -> Found:
    shown: list[Hit] = []
    room = page.token_budget * _BYTES_PER_TOKEN - 200
    for hit in hits:
        hit.mine = reader is not None and Author(hit.by, hit.agent).identity == reader.identity
        hit = _in_detail(hit, detail)
        if (room := room - len(msgspec.json.encode(hit)) - 1) < 0 and shown:
            break
        shown.append(hit)
    cause = "token budget" if len(shown) < len(hits) else "limit"
    more = total - len(shown)
    return Found(shown, more, f"{counted(more, 'more hit')} left out by the {cause}." * bool(more))


def _in_detail(hit: Hit, detail: Detail) -> Hit:
    if detail == "ids":
        kept = ("id", "kind", "by", "agent", "space", "match", "score", *_MARKS)
        return Hit(**{field: getattr(hit, field) for field in kept})
    if detail == "snippets":
        short = {
            "body": hit.body[:_SNIPPET],
            "cut": len(hit.body) > _SNIPPET,
            "fingerprints": hit.fingerprints[:8],
        }
        return structs.replace(hit, **short, data={}, budget=None, run_id="")
    return hit
