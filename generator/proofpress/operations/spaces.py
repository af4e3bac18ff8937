"""A review folder as something to search: its posts, its opinions and notes, and the declarations."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct, structs

from proofpress.base import cache
from proofpress.base.digest import digest_of
from proofpress.base.errors import InputError
from proofpress.graph.drafts import RESERVED
from proofpress.graph.graph import Graph
from proofpress.graph.names import components
from proofpress.graph.posts import DECLARATION, VERSION, Fingerprint, Post, PostInfo, Reason
from proofpress.graph.records import Opinion, Withdrawal
from proofpress.graph.standing import Standing
from proofpress.operations.post_index import PostIndex, in_time_order
from proofpress.operations.project import Loaded, Project
from proofpress.search.table import Filter, Item, Selection, Table, labelled

T = TypeVar("T")

OTHER_KINDS = ("opinion", "note", "declaration")
_FOLDED = f"{RESERVED}folded"
_ENDING = f"{RESERVED}ending"


class Hit(PostInfo, kw_only=True):
    """A post, an opinion, a note or a declaration."""

    match: Literal["fingerprint", "text", "filter", "id", ""] = ""
    space: str = ""
    score: float = 0
    mine: bool = False
    stale: bool = False
    """Of an opinion on another version."""
    reason: Reason | Literal[""] = ""
    cut: bool = False
    """Whether more detail would give more of its body."""
    data: dict[str, Any] = msgspec.field(default_factory=dict)
    budget: Any = None
    run_id: str = ""


class _State(Struct):
    stamp: str
    carried: dict[str, dict[str, str]] = {}
    """For each kept build, the names whose subjects are now others."""
    former: dict[str, str] = {}
    gap: str = ""


class Space:
    """Each part is brought up to date when it is first needed."""

    def __init__(self, project: Project, is_own: bool = True) -> None:
        """One that may be another project's is read at its newest kept build, which runs no code."""
        self.project = project
        self.name = str(project.review.path)
        self._is_own = is_own
        self._tables: list[Table] = []
        code = cache.code_digest("search", "operations", "graph")
        key = digest_of(code, project.identity, is_own)
        self._folder = cache.cache_folder() / "seek" / key[:32]

    @cached_property
    def posts(self) -> PostIndex:
        return PostIndex(self.project.review, self._table("posts"))

    @property
    def tables(self) -> tuple[Table, Table, Table]:
        """Posts; opinions and notes; declarations."""
        return self.posts.table, *self._others[1:]

    @property
    def gaps(self) -> list[str]:
        return [*filter(None, [self._others[0].gap]), *(f"{line}." for line in self.posts.damage)]

    def hit(self, table: Table, number: int) -> Hit:
        if table is not self.posts.table:
            return table.value(number, Hit)
        post = table.value(number, Post)
        hit = Hit(
            **structs.asdict(self.posts.info(post)), data=post.data, budget=post.budget, run_id=post.run_id
        )
        carried = self._others[0].carried.get(post.build, {}) if post.build else {}
        hit.fingerprints = tuple(
            Fingerprint(DECLARATION, carried.get(each.value, each.value))
            if each.scheme == DECLARATION
            else each
            for each in post.fingerprints
        )
        return hit

    def with_fingerprint(self, table: Table, wanted: Fingerprint, is_prefix: bool, only: Filter) -> Selection:
        first = self.today(wanted.value) if wanted.scheme == DECLARATION and not is_prefix else wanted.value
        last = first + "\U0010ffff" * is_prefix
        if wanted.scheme != DECLARATION or table is not self.posts.table:
            return labelled(wanted.scheme, first, last, only)
        pairs = [(b, old, new) for b, names in self._others[0].carried.items() for old, new in names.items()]
        left = [build + old for build, old, _ in pairs if first <= old <= last]
        came = [(build, old) for build, old, new in pairs if first <= new <= last]
        return labelled(DECLARATION, first, last, only, left, came)

    def ending_in(self, name: str, only: Filter) -> Selection:
        """The declarations with that name in some namespace, or with such a field or constructor."""
        return labelled(_ENDING, name, name, only)

    def today(self, name: str) -> str:
        """The declaration that a former or a generated name stands for."""
        state, _, declarations = self._others
        owners = declarations.newest(labelled(_FOLDED, name, name, Filter()), 1)
        return declarations.value(owners[0], Hit).title if owners else state.former.get(name, name)

    def close(self, is_damaged: bool = False) -> None:
        while self._tables:
            self._tables.pop().close()
        for name in ("posts", "_others"):
            self.__dict__.pop(name, None)
        for file in self._folder.glob("*") if is_damaged else ():
            file.unlink(missing_ok=True)

    def _table(self, name: str) -> Table:
        self._tables.append(Table(self._folder / f"{name}.sqlite"))
        return self._tables[-1]

    @cached_property
    def _others(self) -> tuple[_State, Table, Table]:
        project, review, declarations = self.project, self._table("review"), self._table("declarations")
        stamp = project.stamp() + project.review.stamp()
        state = review.state(_State)
        if state and state.stamp == stamp and declarations.state(str) is not None:
            return state, review, declarations
        loaded, gap = self._loaded()
        graph = loaded.graph if loaded else None
        with declarations.changing():
            if declarations.state(str) != (identity := graph.build.id if graph else ""):
                declarations.empty()
                declarations.add(_declarations(graph) if graph else (), identity)
        # What stands in for a project that is not compiled must not outlast `lake build`.
        state = _State("" if gap and self._is_own else stamp, gap=gap)
        if loaded:
            state.former = dict(loaded.graph.standing.former)
            if not project.is_foreign:
                carried = {
                    build: dict(loaded.binding.succession.carried(build)) for build in project.kept.by_id
                }
                state.carried = {build: names for build, names in carried.items() if names}
        with review.changing():
            review.empty()
            standing = graph.standing if graph else project.standing
            review.add([*_opinions(standing, graph), *_notes(project, graph)], state)
        return state, review, declarations

    def _loaded(self) -> tuple[Loaded | None, str]:
        project, cause = self.project, "It keeps no build."
        try:
            if self._is_own:
                return project.current(quietly=True), ""
        except InputError as error:
            cause = str(error).partition("\n")[0].rstrip(":.") + "."
        with contextlib.suppress(InputError):
            for record in list(project.kept.records.values())[:1]:
                gap = f"Declarations are those of the build kept on {record.day}. {cause}"
                return project.past(record.id), gap * self._is_own
        return None, f"No declarations were searched for {self.name}. {cause}"


def searching(spaces: Sequence[Space], ask: Callable[[], T]) -> T:
    """A damaged index is made again."""
    try:
        try:
            return ask()
        except (sqlite3.DatabaseError, msgspec.DecodeError):
            for space in spaces:
                space.close(is_damaged=True)
            return ask()
    finally:
        for space in spaces:
            space.close()


def _item(number: int, hit: Hit, *labels: tuple[str, str]) -> Item:
    labels += tuple((each.scheme, each.value) for each in hit.fingerprints)
    return Item(number, hit.id, hit.kind, hit.by, hit.title, hit.body, labels, hit)


def _prints(name: str, version: str | None = None) -> tuple[Fingerprint, ...]:
    return tuple(Fingerprint(*each) for each in ((DECLARATION, name), (VERSION, version or "")) if each[1])


def _declarations(graph: Graph) -> Iterator[Item]:
    """The shortest names come first."""
    folded: dict[str, list[tuple[str, str]]] = {}
    for name, owner in graph.folded.items():
        folded.setdefault(owner, []).extend([(_FOLDED, name)] * (name not in graph.declarations))
    read = sorted(
        (each for each in graph.declarations.values() if each.is_read), key=lambda each: -len(each.name)
    )
    for number, each in enumerate(read):
        body = f"{each.kind}{each.statement.removeprefix(each.plain_name)}\n{each.doc or ''}".strip()
        prints = _prints(each.name, each.version)
        hit = Hit(id=f"decl:{each.name}", kind="declaration", title=each.name, body=body, fingerprints=prints)
        generated = folded.get(each.name, [])
        wholes = map(components, [each.name, *(name for _, name in generated)])
        endings = {".".join(parts[start:]) for parts in wholes for start in range(1, len(parts))}
        yield _item(number, hit, *generated, *((_ENDING, ending) for ending in endings))


def _opinions(standing: Standing, graph: Graph | None) -> Iterator[Item]:
    later = {old: record for record in standing.records for old in record.replaces}
    for each in standing.records:
        if isinstance(each, Opinion):
            now = graph.declarations.get(each.name) if graph else None
            hit = Hit(
                **{field: getattr(each, field) for field in ("id", "by", "agent", "at")},
                kind="opinion",
                title=f"{each.verdict}: {each.name}",
                body=each.comment,
                fingerprints=_prints(each.name, each.version),
                stale=now is not None and not each.is_on(now.version),
            )
            if heir := later.get(each.id):
                hit.retracted_by, hit.superseded_by = (
                    (heir.id, "") if isinstance(heir, Withdrawal) else ("", heir.id)
                )
            yield _item(in_time_order(each.at, each.id), hit)


def _notes(project: Project, graph: Graph | None) -> Iterator[Item]:
    for number, (identity, note) in enumerate(project.review.notes.items()):
        name = (graph and note.declaration and graph.follow(note.declaration)) or note.declaration
        title = name or note.cluster or identity
        hit = Hit(
            id=f"note:{identity}", kind="note", by=note.by, agent=note.agent, title=title, body=note.text
        )
        hit.fingerprints = _prints(name)
        yield _item(number, hit)
