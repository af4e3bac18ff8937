"""All that a site has of each view and each target."""

from dataclasses import dataclass, field

from proofpress.base.cores import spread
from proofpress.base.phrases import counted
from proofpress.base.progress import step
from proofpress.document import model
from proofpress.document.compose import Composer
from proofpress.document.drawing import board_of_meaning, drawn
from proofpress.document.model import Document
from proofpress.document.report import tone_of
from proofpress.document.scope import MAX_DECLARATIONS, Scope
from proofpress.graph.assessment import Assessment
from proofpress.publish import formats
from proofpress.publish.addresses import file_stems
from proofpress.publish.api import ViewInfo
from proofpress.publish.badge import badge
from proofpress.publish.boards import Board
from proofpress.publish.markdown import markdown
from proofpress.publish.pages import WORTH_FORKING, Pages, Rendered
from proofpress.publish.stamp import Engine, Format

_OVERHEAD = 50
"""A document costs as much as so many more declarations."""


@dataclass(frozen=True)
class ViewPage:
    scope: Scope
    absence: str | None = None
    """Why it has no document."""
    composer: Composer | None = None
    """That of its own build, if it is kept at a past one."""


@dataclass
class Listed:
    """A page, as the front page lists it."""

    address: str
    title: str
    count: int
    summary: str = ""
    downloads: dict[str, str] = field(default_factory=dict)
    tone: model.Tone = ""

    @property
    def files(self) -> dict[str, str]:
        return {"html": self.address, **self.downloads}


@dataclass
class DocumentFiles:
    listed: Listed
    rendered: Rendered
    view: ViewInfo | None = None


class Documents:
    def __init__(self, pages: Pages, engine: Engine | None) -> None:
        self.pages, self.composer, self.design, self.engine = pages, pages.composer, pages.design, engine

    def made(self, views: list[ViewPage], targets: list[Assessment]) -> list[DocumentFiles]:
        view_stems = file_stems(view.scope.view_id for view in views)
        target_stems = file_stems(target.name for target in targets)
        subjects: list[ViewPage | Assessment] = [*views, *targets]

        def make(number: int) -> DocumentFiles:
            if isinstance(subject := subjects[number], ViewPage):
                return self._view(subject, f"views/{view_stems[subject.scope.view_id]}")
            return self._target(subject, f"targets/{target_stems[subject.name]}")

        sizes = [len(view.scope.printed) for view in views if not view.absence]
        sizes += [len(target.members) for target in targets]
        is_much = len(sizes) > 1 and sum(sizes) + _OVERHEAD * len(sizes) >= WORTH_FORKING
        found = []
        with (
            spread(make, range(len(subjects)), is_much) as results,
            step("Writing views and reports", len(subjects)) as advance,
        ):
            for each in results:
                found.append(each)
                advance()
        return found

    def _rendered(
        self,
        document: Document,
        stem: str,
        board: Board | None,
        absent: bool = False,
        key_graph: Board | None = None,
    ) -> tuple[Rendered, dict[str, str]]:
        """With the address of each form to download."""
        forms: list[Format] = ["md"] if absent else ["pdf", "md", "json"] if self.engine else ["md", "json"]
        downloads = {str(form): f"{stem}.{form}" for form in forms}
        files = {downloads[f]: formats.write(document, f, self.engine or "typst", self.design) for f in forms}
        if board:
            downloads["board"] = f"{stem}~board.svg" if document.report else f"{stem}.svg"
            files[downloads["board"]] = board.file(f"{stem.partition('/')[2]}.html")
        if document.report:
            downloads["brief"] = f"{stem}~brief.md"
            files[downloads["brief"]] = markdown(self.composer.brief_document(document.report)).encode()
            downloads["svg"] = f"{stem}.svg"
            files[downloads["svg"]] = badge(document.report, self.design)
        # A view's files hold no status, but its page can be filtered by it.
        statuses = {each.name: each.status for each in board.drawing.root.declarations()} if board else {}
        for _, part in model.in_reading_order(document.items):
            if isinstance(part, model.Entry):
                part.status = part.status or statuses.get(part.name)
        values = {"downloads": downloads, "absent": absent, "board": board, "key_graph": key_graph}
        rendered = self.pages.rendered(f"{stem}.html", "view.html", document, **values)
        rendered.files |= files
        return rendered, downloads

    def _view(self, view: ViewPage, stem: str) -> DocumentFiles:
        composer, board = view.composer or self.composer, None
        if view.absence:
            document = composer.view_document(view.scope, view.absence)
        else:
            document, boxes = composer.view_with_board(view.scope)
            drawing = drawn(
                composer.graph, boxes, composer.placement(view.scope, boxes), view.scope.view.fold
            )
            board = Board("The board", drawing, "kind", self.design, self.pages.is_served)
        rendered, downloads = self._rendered(document, stem, board, bool(view.absence))
        is_whole = document.view.scope == "all" and not view.scope.view.title
        title = "The whole project" if is_whole else document.head.title
        page = Listed(f"{stem}.html", title, len(view.scope.printed), " ".join(document.gaps), downloads)
        about = {"id": document.view.id, "scope": document.view.scope, "build": composer.graph.build.id}
        info = ViewInfo(**about, title=title, declarations=page.count, gaps=document.gaps, files=page.files)
        return DocumentFiles(page, rendered, info)

    def _target(self, target: Assessment, stem: str) -> DocumentFiles:
        graph = self.composer.graph
        read = {member.name for member in target.members if graph[member.name].has_entry}
        keys = {member.name for member in target.members if member.key} & read

        def board(title: str, names: set[str], is_flat: bool = False) -> Board:
            return Board(
                title,
                drawn(graph, board_of_meaning(graph, names, is_flat), self.composer.attached, keys=keys),
                "status",
                self.design,
            )

        is_drawn = target.name in read and len(read) <= MAX_DECLARATIONS
        whole = board("The board", read) if is_drawn else None
        key_graph = (
            board("The key declarations", {target.name, *keys}, is_flat=True) if is_drawn and keys else None
        )
        rendered, downloads = self._rendered(
            self.composer.report_document(target), stem, whole, key_graph=key_graph
        )
        hazards = f" {counted(len(target.hazards), 'hazard').capitalize()}." if target.hazards else ""
        summary = target.verdict + hazards
        page = Listed(f"{stem}.html", target.name, len(target.members), summary, downloads, tone_of(target))
        return DocumentFiles(page, rendered)
