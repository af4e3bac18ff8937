"""Writing notes, and filling the library."""

import re
import secrets
from pathlib import Path

from msgspec.structs import replace

from proofpress.base.digest import digest
from proofpress.base.errors import InputError, did_you_mean, nearest, some_of
from proofpress.base.files import write_atomically
from proofpress.document.view import Carried, Prose
from proofpress.graph.graph import Graph
from proofpress.graph.records import Author, FileMark, LinkMark
from proofpress.operations.keeping import appending, recording
from proofpress.operations.project import Project
from proofpress.publish.shelf import MAX_BYTES, identify
from proofpress.review.notes import text_of
from proofpress.review.saved_text import as_saved

MAX_TEXT = 300
"""Of a title, a label or an address."""


def write_note(project: Project, author: Author, note: Prose, note_id: str | None = None) -> Path:
    """It never replaces another. The build is kept, so that the note follows renames."""
    loaded = project.current()
    graph = loaded.graph
    if not note.text.strip() and not note.files:
        raise InputError("A note needs some text, or a file.")
    if note.view and note.view not in project.review.views:
        raise InputError(
            f"There is no view named {note.view}.{did_you_mean(nearest(note.view, project.review.views))}"
        )
    name = note.declaration and graph.reviewable(note.declaration)
    cluster = note.cluster and _namespace(graph, note.cluster, *graph.modules)
    files = tuple(replace(each, file=_place_in(project, each).sha) for each in note.files)
    slug = "-".join(re.findall("[a-z0-9]+", (name or cluster or "note").lower()))[-60:].strip("-")
    if not re.fullmatch(r"\w[\w.-]{0,99}", note_id := note_id or f"{slug or 'note'}-{secrets.token_hex(3)}"):
        raise InputError("The id of a note is up to 100 letters, digits, dots and dashes.")
    note = replace(
        note, declaration=name, cluster=cluster, files=files, by=author.name, agent=author.is_agent
    )
    file = project.review.path / "notes" / f"{note_id}.md"
    with recording(project, loaded, author):
        if file.exists():
            raise InputError(f"{file} is there already. Edit it, or choose another id.")
        write_atomically(file, as_saved(text_of(note)))
    return file


def add(
    project: Project, author: Author, path: Path, title: str | None, url: str | None, publish: bool | None
) -> FileMark:
    """Adding a file again changes what is given, and keeps the rest."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 2**20} MiB.")
    if url and not re.fullmatch(r"https?://\S+", url):
        raise InputError("The address must start with https://.")
    if publish and author.is_agent:
        raise InputError("Only a person can mark a file for publishing.")
    data = path.read_bytes()
    try:
        kind, pages = identify(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    with appending(project, author) as log:
        earlier = project.review.standing(log.logs).files.get(sha := digest(data))
        mark = FileMark(
            sha=sha,
            type=kind,
            pages=pages,
            title=one_line(title or (earlier.title if earlier else path.stem)),
            url=one_line(url if url is not None else earlier.url if earlier else ""),
            publish=publish if publish is not None else bool(earlier and earlier.publish),
        )
        if project.shelf.contents(sha) is None:
            write_atomically(project.review.library / sha, data)
        is_same = earlier and (earlier.title, earlier.url, earlier.publish) == (
            mark.title,
            mark.url,
            mark.publish,
        )
        return earlier if earlier and is_same else log.append(mark)


def link(
    project: Project, author: Author, name: str, spot: Carried, label: str, is_namespace: bool
) -> LinkMark:
    """A name that no declaration has is taken for a namespace."""
    loaded = project.current()
    graph = loaded.graph
    sha = _place_in(project, spot).sha
    is_namespace = is_namespace or (not graph.find(name) and name in graph.namespaces())
    name = _namespace(graph, name) if is_namespace else graph.reviewable(name)
    label = one_line(label)
    with recording(project, loaded, author) as (log, _):
        return log.append(
            LinkMark(
                name=name,
                sha=sha,
                on=True,
                is_namespace=is_namespace,
                label=label,
                page=spot.page,
                region=spot.region,
            )
        )


def unlink(project: Project, author: Author, file: str, name: str, label: str | None) -> list[LinkMark]:
    loaded, sha = project.current(), find_file(project, file).sha
    with recording(project, loaded, author) as (log, standing):
        found = [e for e in standing.links if (e.sha, e.name) == (sha, name) and label in (None, e.label)]
        if not found:
            raise InputError(f"{name} has no such link to that file. See `proofpress library list`.")
        blank = (
            LinkMark(name=name, sha=sha, on=False, is_namespace=e.is_namespace, label=e.label) for e in found
        )
        return [*map(log.append, blank)]


def find_file(project: Project, spelling: str) -> FileMark:
    """By the start of its hash, or by its title."""
    files = project.standing.files.values()
    found = [f for f in files if f.title == spelling] or [
        f for f in files if f.sha.startswith(spelling.lower())
    ]
    if len(found) == 1 and spelling:
        return found[0]
    choices = some_of(f"{each.sha[:12]}  {each.title}" for each in found or files)
    remedy = f"Choose from:{choices}" if choices else "Add one with `proofpress library add`."
    raise InputError(f"{spelling} names no one file of the library. {remedy}")


def _place_in(project: Project, place: Carried) -> FileMark:
    file = find_file(project, place.file)
    if (place.page or 1) > file.pages:
        raise InputError(f"{file.title} has no page {place.page}: its last is {file.pages}.")
    if place.region and file.pages > 1 and not place.page:
        raise InputError("A region needs its page.")
    return file


def _namespace(graph: Graph, name: str, *more: str) -> str:
    if name not in (known := graph.namespaces(*more)):
        raise InputError(f"Nothing lies under {name}.{did_you_mean(nearest(name, known))}")
    return name


def one_line(text: str) -> str:
    line = " ".join(text.encode(errors="replace").decode().split())
    if len(line) > MAX_TEXT:
        raise InputError(f"A title, label or address may have {MAX_TEXT} characters; this has {len(line):,}.")
    return line
