"""A site folder, as a review folder that can only be read."""

import contextlib
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from proofpress.base.stamps import stamp_of
from proofpress.document.arranging import Arranger
from proofpress.document.view import Prose, View
from proofpress.graph.library import Library
from proofpress.graph.model import Build
from proofpress.graph.standing import Standing
from proofpress.review.binding import Binding
from proofpress.review.folder import ReviewFolder
from proofpress.review.logs import Logs
from proofpress.visualproof.arranging import SiteArranger
from proofpress.visualproof.binding import SiteBinding
from proofpress.visualproof.files import SiteFiles, UnreadableError, decoded
from proofpress.visualproof.ledger import Ledger
from proofpress.visualproof.lines import Line, read_lines, renames
from proofpress.visualproof.snapshots import Snapshots
from proofpress.visualproof.views import StoredViews


class _Archived(Struct):
    key: str
    on: bool


@dataclass(frozen=True)
class SiteFolder(ReviewFolder):
    @cached_property
    def files(self) -> SiteFiles:
        return SiteFiles(self.path)

    @cached_property
    def kept(self) -> Snapshots:
        return Snapshots(self.files, renames(self._lines[0]))

    @property
    def library(self) -> Path:
        return self.path / "files"

    @property
    def arranger(self) -> Arranger:
        return SiteArranger(self.files)

    @cached_property
    def notes(self) -> dict[str, Prose]:
        return self._stored.notes

    @cached_property
    def views(self) -> dict[str, View]:
        return self._stored.views

    def stamp(self) -> str:
        names = (
            "proofpress.toml",
            "views.json",
            "layout-memory.json",
            "view-memory",
            "files",
            *self.files.logs(),
        )
        return stamp_of([*(self.path / name for name in names), *sorted((self.path / "history").glob("*"))])

    def post_logs(self) -> list[Path]:
        return []

    def texts_in(self, folder: str, suffix: str = "") -> dict[str, str]:
        return {}

    def standing(self, logs: Logs | None = None) -> Standing:
        return self._standing

    def bind(self, build: Build, standing: Standing, library: Library) -> Binding:
        return SiteBinding(build, standing, self.kept)

    def people(self) -> set[str]:
        """Those of damaged lines too, and every name that an invited person went by."""
        traces = (
            t for each in (*self.views.values(), *self.notes.values()) for t in getattr(each, "traces", ())
        )
        names = {trace.by for trace in traces if trace.by}
        for log in self.files.logs():
            with contextlib.suppress(UnreadableError):
                text = self.files.stored(log).decode(errors="replace")
                names.update(re.findall(r'"(?:by|for)": ?"([^"\\\n]+)', text))
        return names - {"VisualProof"}

    @cached_property
    def _lines(self) -> tuple[dict[str, Line], list[str]]:
        return read_lines(self.files)

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self._lines[0], self.kept.id_at)

    @cached_property
    def _standing(self) -> Standing:
        standing = self._ledger.standing(self.configuration.policy, self._lines[1])
        return replace(standing, archived=self._archived(standing))

    @cached_property
    def _stored(self) -> StoredViews:
        uploads = self._ledger.upload_names
        titles = {sha: {file.title, uploads[sha]} for sha, file in self._standing.files.items()}
        return StoredViews(self.files, titles)

    def _archived(self, standing: Standing) -> set[str]:
        """There, each entry is archived on its own. Here a name is, once its opinions and mark all are."""
        keys: dict[str, bool] = {}
        with contextlib.suppress(UnreadableError):
            for _, line in self.files.lines("history/archive.jsonl"):
                with contextlib.suppress(ValueError):
                    entry = decoded(line, _Archived)
                    keys[re.sub("#.*@", "@", entry.key)] = entry.on
        entries = {
            name: [f"opinion:{name}@{each.at}" for each in given] for name, given in standing.opinions.items()
        }
        for name in standing.targets:
            entries.setdefault(name, []).append(f"target:{name}")
        return {name for name, held in entries.items() if all(map(keys.get, held))}
