"""The static site, as files by path."""

import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from proofpress.base.digest import digest
from proofpress.base.phrases import counted
from proofpress.base.progress import step
from proofpress.document import model
from proofpress.document.chronicle import Chronicle
from proofpress.document.compose import Composer
from proofpress.document.drawing import board_of_meaning, drawn
from proofpress.document.model import Document
from proofpress.document.report import tone_of
from proofpress.document.scope import MAX_DECLARATIONS, Scope
from proofpress.document.timeline import Event, Lost, Moment
from proofpress.graph.assessment import Assessment
from proofpress.publish import formats
from proofpress.publish.addresses import file_stems
from proofpress.publish.api import Api, ViewInfo
from proofpress.publish.badge import badge
from proofpress.publish.boards import Board
from proofpress.publish.design import Design
from proofpress.publish.feed import feed
from proofpress.publish.guide import TOPICS, guide
from proofpress.publish.markdown import bare_markdown, escaped, markdown
from proofpress.publish.module_files import ModuleFiles, Modules
from proofpress.publish.pages import Pages
from proofpress.publish.receipt import FRONT_PAGE, RECEIPT, Origin, encoded, receipt_for
from proofpress.publish.stamp import Format


@dataclass(frozen=True)
class ViewPage:
    scope: Scope
    absence: str | None = None
    """Why it has no document."""
    composer: Composer | None = None
    """That of its own build, if it is kept at a past one."""


@dataclass(frozen=True)
class History:
    moments: list[Moment]
    events: list[Event]
    lost: list[Lost]
    gaps: list[str]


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


class Site:
    def __init__(
        self,
        composer: Composer,
        views: list[ViewPage],
        targets: list[Assessment],
        history: History,
        origin: Origin,
        design: Design,
        notices: list[str],
    ) -> None:
        self.composer = composer
        self.views = views
        self.targets = targets
        self.history = history
        self.has_history = bool(history.events or history.gaps)
        self.origin = origin
        self.design = design
        self.engine = origin.options.engine
        self.notices = notices
        self.pages = Pages(composer, design, bool(targets), self.has_history, origin.options.served)
        self.gaps: list[str] = []
        """Those of the views, once the files are made."""
        self._files = self.pages.files
        self._view_infos: list[ViewInfo] = []

    def files(self) -> Mapping[str, bytes]:
        maker = Modules(self.pages)
        made = maker.files()
        modules = {name: self._module_page(name, each) for name, each in made.items()}
        stems = file_stems(view.scope.view_id for view in self.views)
        views = []
        with step("Writing views", len(self.views)) as advance:
            for view in self.views:
                views.append(self._view_page(view, f"views/{stems[view.scope.view_id]}"))
                advance()
        stems = file_stems(target.name for target in self.targets)
        targets = []
        with step("Writing reports", len(self.targets)) as advance:
            for target in self.targets:
                targets.append(self._target_page(target, f"targets/{stems[target.name]}"))
                advance()
        self._for_agents(targets, views, modules)
        front_page = partial(self._front_page, targets, views, modules, self._history_pages())
        # The fonts hold the letters of every page, and the fingerprint is a hash of the fonts too.
        front_page(string.hexdigits)
        self.pages.add_assets(maker.index.files({name: each.index for name, each in made.items()}))
        receipt = receipt_for(self.origin, self._files)
        front_page(receipt.fingerprint)
        receipt.files[FRONT_PAGE] = digest(self._files[FRONT_PAGE])
        return self._files | {RECEIPT: encoded(receipt)}

    def _for_agents(self, targets: list[Listed], views: list[Listed], modules: dict[str, Listed]) -> None:
        composer, history, api = self.composer, self.history, Api(self.composer)
        graph, front = composer.graph, composer.front_document()
        api.add_project(front, {name: PurePosixPath(path).stem for name, path in self.pages.modules.items()})
        api.add_documents(zip(self.targets, (each.files for each in targets), strict=True), self._view_infos)
        api.add_history(history.moments, history.events, history.gaps)
        printed = (view.scope.view_id for view in self.views if not view.absence)
        others = sum(moment.id != graph.build.id and not moment.damage for moment in history.moments)
        topics = guide(self.design, composer.project_title, graph, self.targets, printed, others)
        self._files |= api.files | {f"agents/{topic}.md": text.encode() for topic, text in topics.items()}
        self._files["llms.txt"] = self.design.render(
            "llms.txt",
            head=front.head,
            introduction=bare_markdown(front),
            escaped=escaped,
            summary=self._summary(),
            topics=TOPICS,
            targets=targets,
            views=views,
            modules=[modules[name] for name in sorted(modules)],
        ).encode()

    def _history_pages(self) -> list[Listed]:
        history = self.history
        if not self.has_history:
            return []
        addresses = {moment.key: f"{moment.key}.html" for moment in history.moments}
        chronicle = partial(Chronicle, self.composer, addresses)
        for moment in history.moments:
            self.pages.render(f"history/{addresses[moment.key]}", "history.html", chronicle().build(moment))
        self.pages.render(
            "history/index.html", "history.html", chronicle().builds(history.moments, history.gaps)
        )
        self.pages.render("history/lost.html", "history.html", chronicle().lost(history.lost, history.gaps))
        activity = chronicle().activity(history.events)
        self.pages.render("history/activity.html", "activity.html", activity)
        self._files["history/feed.xml"] = feed(activity, self.design)
        self._files["assets/activity.js"] = self.design.source("activity.js").encode()
        return [
            Listed("history/index.html", "Builds, and what changed in each", len(history.moments)),
            Listed("history/activity.html", "Activity", len(history.events)),
            Listed("history/lost.html", "Lost and found", sum(not each.archived for each in history.lost)),
        ]

    def _module_page(self, name: str, made: ModuleFiles) -> Listed:
        self.pages.add(made.rendered)
        return Listed(self.pages.modules[name], name, made.count, made.summary, {"md": made.twin})

    def _document_pages(
        self,
        document: Document,
        stem: str,
        board: Board | None,
        absent: bool = False,
        key_graph: Board | None = None,
    ) -> dict[str, str]:
        """Gives the address of each form to download."""
        forms: list[Format] = ["md"] if absent else ["pdf", "md", "json"] if self.engine else ["md", "json"]
        downloads = {str(form): f"{stem}.{form}" for form in forms}
        for form in forms:
            self._files[downloads[form]] = formats.write(document, form, self.engine or "typst", self.design)
        if board:
            downloads["board"] = f"{stem}~board.svg" if document.report else f"{stem}.svg"
            self._files[downloads["board"]] = board.file(f"{stem.partition('/')[2]}.html")
        if document.report:
            downloads["brief"] = f"{stem}~brief.md"
            self._files[downloads["brief"]] = markdown(self.composer.brief_document(document.report)).encode()
            downloads["svg"] = f"{stem}.svg"
            self._files[downloads["svg"]] = badge(document.report, self.design)
        # A view's files hold no status, but its page can be filtered by it.
        statuses = {each.name: each.status for each in board.drawing.root.declarations()} if board else {}
        for _, part in model.in_reading_order(document.items):
            if isinstance(part, model.Entry):
                part.status = part.status or statuses.get(part.name)
        values = {"downloads": downloads, "absent": absent, "board": board, "key_graph": key_graph}
        self.pages.render(f"{stem}.html", "view.html", document, **values)
        return downloads

    def _view_page(self, view: ViewPage, stem: str) -> Listed:
        composer, board = view.composer or self.composer, None
        document = composer.view_document(view.scope, view.absence)
        self.gaps += [
            f"view {document.view.id}: {gap}" for gap in document.gaps if gap not in composer.graph.build.gaps
        ]
        if not view.absence:
            boxes = composer.board(view.scope, [])
            drawing = drawn(
                composer.graph, boxes, composer.placement(view.scope, boxes), view.scope.view.fold
            )
            board = Board("The board", drawing, "kind", self.design, self.origin.options.served)
        downloads = self._document_pages(document, stem, board, bool(view.absence))
        is_whole = document.view.scope == "all" and not view.scope.view.title
        title = "The whole project" if is_whole else document.head.title
        page = Listed(f"{stem}.html", title, len(view.scope.printed), " ".join(document.gaps), downloads)
        about = {"id": document.view.id, "scope": document.view.scope, "build": composer.graph.build.id}
        self._view_infos.append(
            ViewInfo(**about, title=title, declarations=page.count, gaps=document.gaps, files=page.files)
        )
        return page

    def _target_page(self, target: Assessment, stem: str) -> Listed:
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
        downloads = self._document_pages(
            self.composer.report_document(target), stem, whole, key_graph=key_graph
        )
        hazards = f" {counted(len(target.hazards), 'hazard').capitalize()}." if target.hazards else ""
        summary = target.verdict + hazards
        return Listed(f"{stem}.html", target.name, len(target.members), summary, downloads, tone_of(target))

    def _summary(self) -> str:
        members = {member.name: member for target in self.targets for member in target.members}
        approved = sum(member.status == "approved" for member in members.values())
        complete = sum(target.complete for target in self.targets)
        return (
            f"Complete: {complete:,} of {counted(len(self.targets), 'target')}. "
            f"Approved: {approved:,} of the {counted(len(members), 'declaration')} that they rest on."
        )

    def _front_page(
        self,
        targets: list[Listed],
        views: list[Listed],
        modules: dict[str, Listed],
        history: list[Listed],
        fingerprint: str,
    ) -> None:
        graph = self.composer.graph
        self.pages.render(
            FRONT_PAGE,
            "index.html",
            self.composer.front_document(),
            notices=[*self.notices, *self.history.gaps],
            build=graph.build,
            targets=targets,
            summary=self._summary(),
            views=views,
            history=history,
            fingerprint=fingerprint,
            own=[modules[name] for name in sorted(modules) if graph.modules[name].origin == "project"],
            others=[modules[name] for name in sorted(modules) if graph.modules[name].origin != "project"],
        )
