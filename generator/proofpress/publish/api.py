"""The static API: JSON files under `api/`, with schemas that are generated from these types."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct, field

from proofpress.document.compose import Composer
from proofpress.document.model import Document, Head
from proofpress.document.timeline import Event, Moment, moment_words
from proofpress.graph.assessment import Assessment
from proofpress.graph.model import MEANING, Commit, Declaration
from proofpress.graph.posts import PostInfo
from proofpress.graph.standing import Status
from proofpress.publish.markdown import OTHERS_TEXT
from proofpress.publish.output import INVENTORY, Inventory
from proofpress.publish.receipt import RECEIPT, SiteReceipt

VERSION = 1
"""It rises when a field is removed or changes its meaning."""

_NOTICE = OTHERS_TEXT.replace(" are quoted. They,", ",")


class _File(Struct, kw_only=True):
    schema: str = field(name="$schema")
    version: int
    notice: str


class Target(Assessment, kw_only=True):
    files: dict[str, str]
    """Paths from the top of the site."""


class Targets(_File, kw_only=True):
    targets: list[Target]


class ViewInfo(Struct, kw_only=True):
    id: str
    title: str
    scope: str
    build: str
    declarations: int
    gaps: list[str]
    files: dict[str, str]


class Views(_File, kw_only=True):
    views: list[ViewInfo]


class BuildInfo(Struct, kw_only=True, omit_defaults=True):
    """A build, and how it differs from the one before. `at` is null if it is not kept."""

    id: str
    at: str | None
    commit: Commit | None
    toolchain: str
    predecessors: list[str]
    summary: str
    added: list[str] = []
    removed: list[str] = []
    changed: list[str] = []
    renamed: list[tuple[str, str]] = []


class Builds(_File, kw_only=True):
    builds: list[BuildInfo]
    gaps: list[str]


class Activity(_File, kw_only=True):
    events: list[Event]


class Posts(_File, kw_only=True):
    posts: list[PostInfo]
    withheld: bool


class DeclarationInfo(Struct, kw_only=True, omit_defaults=True):
    """`rests_on` is one step of its TCB, and `axioms` are the non-standard ones that it reaches."""

    name: str
    kind: str
    version: str
    statement: str
    line: int | None = None
    doc: str = ""
    rests_on: list[str] = []
    axioms: list[str] = []
    gaps: tuple[str, ...] = ()
    trusted: bool = False
    status: Status = "unreviewed"
    advice: str | None = None


class Declarations(_File, kw_only=True):
    module: str
    declarations: list[DeclarationInfo]


class Index(_File, kw_only=True):
    """`modules` gives the file of each one's declarations, and `schemas` that for each pattern of paths."""

    project: Head
    gaps: list[str]
    modules: dict[str, str]
    schemas: dict[str, str]


_SCHEMAS: dict[str, Any] = {
    **{
        f"api/{each.__name__.lower()}.json": each for each in (Index, Targets, Views, Builds, Activity, Posts)
    },
    "api/declarations/*.json": Declarations,
    "targets/*.json": Document,
    "views/*.json": Document,
    RECEIPT: SiteReceipt,
    INVENTORY: Inventory,
}


def build_info(moment: Moment) -> BuildInfo:
    differences: dict[str, Any] = {
        each: getattr(moment.diff, each, []) for each in ("added", "removed", "changed", "renamed")
    }
    same = {each: getattr(moment, each) for each in ("id", "at", "commit", "toolchain", "predecessors")}
    return BuildInfo(**same, **differences, summary=moment_words(moment))


class Api:
    def __init__(self, composer: Composer) -> None:
        self.composer = composer
        self.graph = composer.graph
        self.anonymiser = composer.anonymiser
        self._text = composer.anonymiser.text if composer.anonymiser else str
        self.files: dict[str, bytes] = {}

    def declarations(self, module: str, path: str) -> bytes:
        read = (each for each in self.graph.modules[module].declarations if each.is_read)
        return _encoded(Declarations, path, module=module, declarations=[*map(self._declaration, read)])

    def add_project(self, front: Document, modules: Mapping[str, str]) -> None:
        """`modules` gives the stem of each one's files."""
        paths = {name: declarations_path(stem) for name, stem in modules.items()}
        schemas = {pattern: _schema_path(shape) for pattern, shape in _SCHEMAS.items()}
        self._add(Index, project=front.head, gaps=front.gaps, modules=paths, schemas=schemas)
        for shape in _SCHEMAS.values():
            schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(shape)}
            self.files[_schema_path(shape)] = msgspec.json.encode(schema) + b"\n"
        self._add(Posts, posts=self.composer.posts, withheld=self.anonymiser is not None)

    def add_documents(
        self, targets: Iterable[tuple[Assessment, dict[str, str]]], views: list[ViewInfo]
    ) -> None:
        self._add(Targets, targets=[*self._targets(targets)])
        self._add(Views, views=views)

    def add_history(self, moments: Sequence[Moment], events: Sequence[Event], gaps: list[str]) -> None:
        builds = [*map(build_info, moments)]
        if self.anonymiser:
            builds = [msgspec.structs.replace(each, commit=None) for each in builds]
            events = [*map(self.anonymiser.event, events)]
        self._add(Builds, builds=builds, gaps=gaps)
        self._add(Activity, events=events)

    def _targets(self, targets: Iterable[tuple[Assessment, dict[str, str]]]) -> Iterator[Target]:
        for target, files in targets:
            shown = self.anonymiser.assessment(target) if self.anonymiser else target
            yield Target(**msgspec.structs.asdict(shown), files=files)

    def _declaration(self, each: Declaration) -> DeclarationInfo:
        graph = self.graph
        return DeclarationInfo(
            name=each.name,
            kind=each.kind,
            version=each.version or "",
            statement=self._text(each.statement),
            line=each.line,
            doc=self._text((each.doc or "").strip()),
            rests_on=graph.references(each.name, MEANING),
            axioms=each.nonstandard_axioms,
            gaps=tuple(map(self._text, each.gaps)),
            trusted=each.name in graph.trusted,
            status=graph.standing.status(each),
            advice=graph.standing.advice(each),
        )

    def _add(self, shape: type[_File], **fields: Any) -> None:
        path = f"api/{shape.__name__.lower()}.json"
        self.files[path] = _encoded(shape, path, **fields)


def declarations_path(stem: str) -> str:
    return f"api/declarations/{stem}.json"


def _encoded(shape: type[_File], path: str, **fields: Any) -> bytes:
    schema = "../" * (path.count("/") - 1) + _schema_path(shape).removeprefix("api/")
    return msgspec.json.encode(shape(schema=schema, version=VERSION, notice=_NOTICE, **fields)) + b"\n"


def _schema_path(shape: type) -> str:
    return f"api/schemas/{shape.__name__.lower()}.json"
