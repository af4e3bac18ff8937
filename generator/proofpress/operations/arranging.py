"""Writing views: saving a query as one, and pinning on its board. What a person typed in the file stays."""

import re
import secrets
from pathlib import Path
from typing import Any

from msgspec import UNSET, UnsetType

from proofpress.base.errors import ConflictError, InputError, NotFoundError, nearest
from proofpress.base.files import write_atomically
from proofpress.document.clusters import cluster_tree
from proofpress.document.following import followed
from proofpress.document.scope import refusal, scope_of
from proofpress.document.view import MAX_PIN, Clustering, Point, View
from proofpress.operations.annotating import one_line
from proofpress.operations.project import Project
from proofpress.review.folder import ReviewFolder, view_from
from proofpress.review.logs import locked
from proofpress.review.saved_text import read_typed
from proofpress.review.typed_toml import FORMAT_VERSION, folded


def save_view(
    project: Project, scope: str, title: str, clustering: Clustering, identity: str | None = None
) -> str:
    """Gives its id. It never replaces another."""
    import tomlkit

    project.refuse_writing()
    view = View(scope=scope, title=one_line(title), clustering=clustering)
    if reason := refusal(scope_of(project.current().graph, "", view)):
        raise InputError(reason)
    slug = "-".join(re.findall("[a-z0-9]+", view.title.lower()))[:60].strip("-") or "view"
    if identity is not None and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}", identity):
        raise InputError("The id of a view is up to 100 letters, digits and dashes.")
    with locked(project.review.path):
        taken = {each.casefold() for each in ReviewFolder(project.review.path).views}
        if identity and identity.casefold() in taken:
            raise ConflictError(f"There is a view named {identity} already.")
        identity = identity or (f"{slug}-{secrets.token_hex(3)}" if slug in taken else slug)
        fields = {"version": FORMAT_VERSION, "title": view.title, "scope": scope, "clustering": clustering}
        _write(project.review.path / "views" / f"{identity}.toml", identity, tomlkit.dumps(fields))
    return identity


def pin(
    project: Project,
    view_id: str,
    name: str,
    at: Point | None,
    is_cluster: bool = False,
    expected: Point | UnsetType | None = UNSET,
) -> Point | None:
    """Gives the pin that it replaces. With `expected`, only if that is the one, as an undo needs."""
    import tomlkit

    project.refuse_writing()
    if at and not all(abs(each) <= MAX_PIN for each in at):
        raise InputError(f"A pin must lie within {MAX_PIN:,.0f} of the centre.")
    with locked(project.review.path):
        if view_id not in (views := ReviewFolder(project.review.path).views):
            raise NotFoundError(f"There is no view named {view_id[:80]}.", nearest(view_id, views))
        written = views[view_id]
        graph = (project.past(written.build) if written.build else project.current()).graph
        scope = scope_of(graph, view_id, written, lenient=True)
        tree = cluster_tree(graph, scope.printed, written.clustering, scope.view.hide)
        drawn = {each.key for each in tree.descendants()} - {""} if is_cluster else scope.printed
        name = name if is_cluster else graph.resolve(name)
        if at and name not in drawn:
            raise NotFoundError(f"{name} is not on the board of {view_id}.", nearest(name, drawn))
        field = "cluster_pins" if is_cluster else "pins"

        def today(key: str) -> str:
            one = View(scope="all", clustering=written.clustering, **{field: {key: (0, 0)}})  # type: ignore[arg-type]
            (now,) = getattr(followed(one, graph), field)
            return str(now if is_cluster else graph.find(now))

        pins: dict[str, Point] = getattr(written, field)
        spellings = [key for key in pins if today(key) == name]
        previous = pins[spellings[-1]] if spellings else None
        if expected is not UNSET and expected != previous:
            raise ConflictError(f"{name} has been moved since, so it stays where it is.")
        file = project.review.file_of("views", view_id, ".toml")
        document = tomlkit.parse(read_typed(file) if file.is_file() else f"version = {FORMAT_VERSION}\n")
        table = _table_in(document, field, pins)
        for key in spellings:
            del table[key]
        if at:
            table[name] = list(at)
        _write(file, view_id, tomlkit.dumps(document))
    return previous


def _table_in(document: Any, field: str, pins: dict[str, Point]) -> Any:
    """With whole names as its keys. TOML reads an unquoted one as tables within tables."""
    key = next((each for each in document if folded(each) == folded(field)), field)
    if key not in document or any(isinstance(each, dict) for each in document[key].values()):
        document.pop(key, None)
        document[key] = {name: list(point) for name, point in pins.items()}
    return document[key]


def _write(file: Path, view_id: str, text: str) -> None:
    """Only what reads back."""
    view_from(file, view_id, text)
    write_atomically(file, text.encode())
