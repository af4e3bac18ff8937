"""The files of a review folder that people write, the configuration and the views, and what its logs say."""

import os
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec

from proofpress.base.errors import InputError
from proofpress.base.stamps import stamp_of
from proofpress.document.arranging import Arranger
from proofpress.document.view import Prose, Settings, View
from proofpress.graph.library import Library
from proofpress.graph.model import Build
from proofpress.graph.posts import Threads
from proofpress.graph.query import parse
from proofpress.graph.standing import Policy, Standing
from proofpress.review.binding import Binding
from proofpress.review.kept import KeptBuilds
from proofpress.review.logs import Logs, legible_authors, log_files, read_logs, read_posts
from proofpress.review.notes import note_from
from proofpress.review.replay import replay
from proofpress.review.saved_text import read_typed
from proofpress.review.typed_toml import TomlFile

PROJECT_VIEW = "project"
CONFIGURATION = "proofpress.toml"

_FOLDERS = ("views", "notes", "builds", "templates", "styles", "library")


class Configuration(msgspec.Struct, frozen=True, kw_only=True):
    title: str = ""
    authors: tuple[str, ...] = ()
    notice: str = ""
    """Shown at the head of every page and document."""
    roots: tuple[str, ...] = ()
    policy: Policy = msgspec.field(default_factory=Policy)
    document: Settings = msgspec.field(default_factory=Settings)
    source_url: str = ""
    """With `{commit}`, `{file}` and `{line}`, or a repository's address."""
    docs: dict[str, str] = {}
    """Where the library under each module prefix publishes its docs."""

    def __post_init__(self) -> None:
        if self.source_url and not re.fullmatch(r"https?://\S+", self.source_url):
            raise ValueError("source_url must be an address that starts with https://")
        for prefix, address in self.docs.items():
            if not re.fullmatch(r"https?://\S+", address):
                raise ValueError(f"the docs of {prefix} must be an address that starts with https://")


@dataclass(frozen=True)
class ReviewFolder:
    path: Path
    """It need not exist."""

    @cached_property
    def configuration(self) -> Configuration:
        files = self.configurations()
        if files[1:]:
            raise InputError(f"{files[0]} and {files[1].name} are both the configuration. Remove one.")
        return TomlFile(files[0]).read(Configuration) if files else Configuration()

    def configurations(self) -> list[Path]:
        """In any letter case, since a policy that is passed over would let anyone's opinion count."""
        return sorted(each for each in self.path.glob("*.*") if each.name.lower() == CONFIGURATION)

    @cached_property
    def kept(self) -> KeptBuilds:
        return KeptBuilds(self.path)

    @property
    def library(self) -> Path:
        return self.path / "library"

    @property
    def arranger(self) -> Arranger:
        return Arranger()

    def bind(self, build: Build, standing: Standing, library: Library) -> Binding:
        return Binding(build, standing, self.kept, library)

    def people(self) -> set[str]:
        return legible_authors(self.path)

    def stamp(self) -> str:
        """Changes with anything in it but a post."""
        files = (file for folder in _FOLDERS for file in sorted((self.path / folder).glob("*")))
        return stamp_of([*self.configurations(), *log_files(self.path), *files])

    def entries(self) -> list[str]:
        """The path of everything in it that may be read. No link is followed."""
        tops = [f"{self.path}/{name}" for name in ("log", *_FOLDERS)]
        found = [*map(str, self.configurations()), *tops]
        for top in tops:
            walk = () if Path(top).is_symlink() else os.walk(top)
            found += sorted(f"{parent}/{name}" for parent, folders, files in walk for name in folders + files)
        return found

    def refuse_links(self) -> None:
        """A review folder may come from a stranger, and what is read from it gets published."""
        for link in map(Path, filter(os.path.islink, self.entries())):
            if link.is_dir():
                raise InputError(f"{link} is a link to a folder. Put the folder itself there.")
            if not Path(os.path.realpath(link)).is_relative_to(self.path.resolve()):
                raise InputError(f"{link} leads out of the review folder. Put the file itself there.")

    def post_logs(self) -> list[Path]:
        return log_files(self.path, of_posts=True)

    def posts(self) -> tuple[Threads, list[str]]:
        """All of them as they are now, and each line that could not be read."""
        return self._posts(stamp_of(self.post_logs()))

    @cached_property
    def _posts(self) -> Callable[[str], tuple[Threads, list[str]]]:
        def read(_stamp: str) -> tuple[Threads, list[str]]:
            damage: list[str] = []
            return Threads(read_posts(self.post_logs(), damage)), damage

        return lru_cache(1)(read)

    def file_of(self, folder: str, identity: str, suffix: str) -> Path:
        """Of a view or a note, however its name was saved."""
        files = (each for each in (self.path / folder).glob("[!.]*") if each.suffix.lower() == suffix)
        named = (each for each in files if unicodedata.normalize("NFC", each.stem) == identity)
        return next(named, self.path / folder / f"{identity}{suffix}")

    def texts_in(self, folder: str, suffix: str = "") -> dict[str, str]:
        """By file name."""
        files = [
            file
            for file in sorted((self.path / folder).glob("[!.]*"))
            if not file.is_dir() and file.name.lower().endswith(suffix)
        ]
        return {file.name: read_typed(file) for file in files}

    @cached_property
    def notes(self) -> dict[str, Prose]:
        """By id."""
        texts = self.texts_in("notes", ".md")
        return {
            unicodedata.normalize("NFC", Path(name).stem): note_from(self.path / "notes" / name, text)
            for name, text in texts.items()
        }

    def standing(self, logs: Logs | None = None) -> Standing:
        logs = logs or read_logs(self.path)
        return replay(logs.records, self.configuration.policy, logs.damage)

    @cached_property
    def views(self) -> dict[str, View]:
        """By id, with `project` last."""
        views = {}
        for file in sorted((self.path / "views").glob("[!.]*")):
            if file.suffix.lower() == ".toml":
                view_id = unicodedata.normalize("NFC", file.stem)
                if view_id in views:
                    raise InputError(f"{file}: another file is also the view {view_id}. Rename one.")
                views[view_id] = view_from(file, view_id)
        project = views.pop(PROJECT_VIEW, View(scope="all"))
        return dict(sorted(views.items())) | {PROJECT_VIEW: project}


def view_from(path: Path, view_id: str, text: str | None = None) -> View:
    file = TomlFile(path, text)
    view = file.read(View, {"scope": "all"} if view_id == PROJECT_VIEW else None)
    try:
        parse(view.scope)
    except InputError as error:
        raise InputError(f"{file.place('scope')}: {error}") from None
    if view_id == PROJECT_VIEW and view.scope.strip().lower() != "all":
        raise InputError(f"{file.place('scope')}: the view project holds everything. Rename the file.")
    return view
