"""`views.json`: the views with their pins, and the notes."""

from collections.abc import Iterator
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from proofpress.base.errors import InputError
from proofpress.document.clusters import EXTERNAL
from proofpress.document.view import Carried, Clustering, Point, Prose, View
from proofpress.graph.model import KINDS
from proofpress.graph.names import is_under
from proofpress.graph.query import CLOSURES, CONSTANTS, OPERATORS, Call, Chain, Query, Word, parse, unparse
from proofpress.graph.records import Region
from proofpress.graph.standing import STATUSES, VERDICTS
from proofpress.review.folder import PROJECT_VIEW
from proofpress.visualproof.files import SiteFiles, UnreadableError
from proofpress.visualproof.places import place_in

LAYOUT_VERSION = 2
_FILE = "views.json"
_NOTHING = Chain(Call("all"), (("except", Call("all")),))
_LISTS = {"decl": "names", "kind": "kinds", "status": "statuses", "advice": "verdicts", "mine": "statuses"}
_LISTS |= dict.fromkeys(["key", *CLOSURES], "of")
_CHOICES = {"kind": KINDS, "status": STATUSES, "advice": VERDICTS, "mine": (*STATUSES, "none")}

Within = list[tuple[str, float, float]]
"""Clusters from the innermost outwards, each with an offset from its centre."""


class Trace(Struct, frozen=True, kw_only=True):
    """Who did something, and when."""

    by: str | None = None
    agent: bool = False
    at: str = ""


class Spot(Struct, frozen=True, kw_only=True, rename={"within": "in"}):
    mode: str = ""
    within: Within = []
    world: Point | None = None
    ring: float | None = None


class _Attachment(Struct):
    name: str
    at: Point = (0, 0)


class _Carries(Struct):
    file: str
    page: int | None = None
    region: Region | None = None


class _Note(Trace, frozen=True, kw_only=True):
    id: str
    text: str = ""
    carries: list[_Carries] = []
    decl: _Attachment | None = None
    place: Spot | None = None
    places: dict[str, Spot] = {}
    edited: Trace | None = None


class _ByItem(Struct):
    nodes: dict[str, Any] = {}
    clusters: dict[str, Any] = {}


class _Items(Struct):
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()


class _View(Trace, frozen=True, kw_only=True):
    id: str
    name: str | None = None
    scope: Any = None
    clustering: Clustering = "namespace"
    pins: dict[str, _ByItem] = {}
    folds: dict[str, list[str]] = {}
    hidden: dict[str, list[str]] = {}
    notes: list[Any] = []
    items: _Items = msgspec.field(default_factory=_Items)
    version: int | None = None
    unreadable: Any = None


class _Stored(Struct, rename="camel"):
    layout_version: Any = None
    views: list[Any] = []
    notes: list[Any] = []
    authors: dict[str, dict[str, _ByItem]] = {}


class SiteView(View, frozen=True, kw_only=True):
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    """These two hold the ids of the project's notes."""
    traces: tuple[Trace, ...] = ()
    unread: tuple[str, ...] = ()

    @property
    def flaws(self) -> tuple[str, ...]:
        return self.unread


class SiteNote(Prose, frozen=True, kw_only=True):
    """`at` is measured from its declaration."""

    id: str
    spots: dict[str, Spot]
    """By clustering."""
    traces: tuple[Trace, ...]

    is_light: ClassVar[bool] = True


class StoredViews:
    """What cannot be read costs only itself, and is a gap in its view or the project's."""

    def __init__(self, files: SiteFiles, titles: dict[str, set[str]]) -> None:
        """`titles` gives what each file of the library is called, but for the archived ones."""
        self._titles = titles
        self._flaws: list[str] = []
        self._stored = _Stored()
        try:
            self._stored = files.read(_FILE, _Stored) if files.has(_FILE) else self._stored
        except UnreadableError as error:
            self._flaws.append(f"{error.cause} Its views and notes are not shown.")
        self.notes: dict[str, Prose] = {}
        self._add_notes(self._stored.notes, "", self._flaws)
        views = dict(self._views())
        project = views.pop(PROJECT_VIEW, SiteView(scope="all"))
        whole = msgspec.structs.replace(project, scope="all", unread=(*project.unread, *self._flaws))
        self.views: dict[str, View] = dict(sorted(views.items())) | {PROJECT_VIEW: whole}

    def _views(self) -> Iterator[tuple[str, SiteView]]:
        for fields in self._stored.views:
            identity = fields.get("id") if isinstance(fields, dict) else None
            if not isinstance(identity, str) or not identity:
                self._flaws.append(f"A view in {_FILE} has no id, and is not shown.")
                continue
            try:
                yield identity, self._view(msgspec.convert(fields, _View))
            except (ValueError, RecursionError, InputError) as error:
                title = fields.get("name") if isinstance(fields.get("name"), str) else ""
                cause = str(error).partition("\n")[0].rstrip(".")
                flaw = f"This view of {_FILE} cannot be read: {cause}."
                yield identity, SiteView(scope=unparse(_NOTHING), title=title or identity, unread=(flaw,))

    def _view(self, view: _View) -> SiteView:
        if view.unreadable:
            raise ValueError("VisualProof could not use it either")
        scope = "all" if view.id == PROJECT_VIEW else unparse(_query(view.scope))
        parse(scope)
        mode = view.clustering
        has_pins = self._stored.layout_version == LAYOUT_VERSION
        pins = view.pins.get(mode, _ByItem()) if has_pins else _ByItem()
        pinned = self._stored.authors.get(view.id, {}).get(mode, _ByItem())
        droppers = [pinned.nodes.get(key) for key in pins.nodes] + [
            pinned.clusters.get(key) for key in pins.clusters
        ]
        flaws: list[str] = []
        self._add_notes(view.notes, view.id, flaws)
        return SiteView(
            scope=scope,
            title=view.name or "",
            build=str(view.version or ""),
            clustering=mode,
            hide=tuple(filter(_is_drawn, view.hidden.get(mode, ()))),
            fold=tuple(filter(_is_drawn, view.folds.get(mode, ()))),
            pins=msgspec.convert(pins.nodes, dict[str, Point]),
            cluster_pins=msgspec.convert(
                {k: v for k, v in pins.clusters.items() if _is_drawn(k)}, dict[str, Point]
            ),
            added=view.items.add,
            removed=view.items.remove,
            traces=(_trace(view), *(msgspec.convert(each, Trace) for each in droppers if each)),
            unread=tuple(flaws),
        )

    def _add_notes(self, stored: list[Any], view: str, flaws: list[str]) -> None:
        notes = []
        for fields in stored:
            try:
                notes.append(self._note(msgspec.convert(fields, _Note), view))
            except ValueError:
                flaws.append(f"A note in {_FILE} cannot be read, and is not shown.")
        for note in sorted(notes, key=lambda note: note.traces[0].at):
            # A copy of a view has copies of its notes.
            self.notes[f"{note.id}-{view}" if note.id in self.notes else note.id] = note

    def _note(self, note: _Note, view: str) -> SiteNote:
        places = (
            (each.file, *place_in(each.page, each.region))
            for each in note.carries
            if each.file in self._titles
        )
        files = tuple(Carried(file=file, page=page, region=region) for file, page, region in places)
        is_caption = len(files) == 1 and note.text.strip() in self._titles[files[0].file]
        spots = {note.place.mode: note.place} if note.place else note.places
        return SiteNote(
            id=note.id,
            text="" if is_caption else note.text,
            declaration=note.decl.name if note.decl else "",
            cluster="" if note.decl else next((key for key, *_ in spots.get("module", Spot()).within), ""),
            at=note.decl.at if note.decl else None,
            view=view,
            files=files,
            by=note.by or "",
            agent=note.agent,
            spots=spots,
            traces=(_trace(note), *filter(None, [note.edited])),
        )


def _trace(done: Trace) -> Trace:
    return Trace(by=done.by, agent=done.agent, at=done.at)


def _is_drawn(key: str) -> bool:
    return not is_under(key, EXTERNAL)


def _query(tree: Any) -> Query:
    steps = []
    while isinstance(tree, dict) and tree.get("op") in OPERATORS:
        steps.append((tree["op"], _query(tree.get("b"))))
        tree = tree.get("a")
    return Chain(_term(tree), tuple(reversed(steps))) if steps else _term(tree)


def _term(tree: Any) -> Query:
    match tree:
        case {"op": str(op)} if op in CONSTANTS:
            return Call(op)
        case {"op": "ns" | "file" as op, "prefix": str(prefix)}:
            return Call(op, (Word(prefix),))
        case {"op": "key", "of": "targets"}:
            return Call("key", (Word("targets"),))
        case {"op": str(op), "of": dict() | "selection" as of} if op in CLOSURES:
            return Call(op, (Call(of) if of == "selection" else _query(of),))
        case {"op": str(op)} if isinstance(words := tree.get(_LISTS.get(op)), list):
            if all(isinstance(word, str) and word in _CHOICES.get(op, [word]) for word in words):
                return Call(op, tuple(map(Word, words))) if words else _NOTHING
    raise ValueError("its scope is of a kind that this Proofpress does not know")
