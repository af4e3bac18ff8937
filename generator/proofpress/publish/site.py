"""The static site, as files by path."""

from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath

from proofpress.base.phrases import counted
from proofpress.document.chronicle import Chronicle
from proofpress.document.compose import Composer
from proofpress.document.model import Document
from proofpress.document.timeline import Event, Lost, Moment
from proofpress.graph.assessment import Assessment
from proofpress.publish.api import Api, ViewInfo
from proofpress.publish.design import Design
from proofpress.publish.document_files import Documents, Listed, ViewPage
from proofpress.publish.feed import feed
from proofpress.publish.guide import TOPICS, guide
from proofpress.publish.markdown import bare_markdown, escaped
from proofpress.publish.module_files import Modules
from proofpress.publish.output import File
from proofpress.publish.pages import Pages
from proofpress.publish.receipt import FRONT_PAGE, RECEIPT, Origin, encoded, receipt_for


@dataclass(frozen=True)
class History:
    moments: list[Moment]
    events: list[Event]
    lost: list[Lost]
    gaps: list[str]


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
        self.origin = origin
        self.design = design
        self.notices = notices
        self.pages = Pages(composer, design, origin.options.served)
        self._files = self.pages.files
        self._view_infos: list[ViewInfo] = []

    @property
    def gaps(self) -> list[str]:
        """Those of the views, once the files are made."""
        general = self.composer.graph.build.gaps
        return [
            f"view {view.id}: {gap}" for view in self._view_infos for gap in view.gaps if gap not in general
        ]

    def files(self) -> dict[str, File]:
        maker, files, modules = Modules(self.pages), dict[str, File](), {}
        made = maker.made()
        for name, each in made.items():
            files |= maker.files(name, each)
            self.pages.characters.update(each.characters)
            modules[name] = Listed(
                self.pages.modules[name], name, each.count, each.summary, {"md": each.twin}
            )
        documents = Documents(self.pages, self.origin.options.engine).made(self.views, self.targets)
        for document in documents:
            self.pages.add(document.rendered)
        self._view_infos = [each.view for each in documents if each.view]
        views, targets = (
            [e.listed for e in documents if bool(e.view) == is_view] for is_view in (True, False)
        )
        front = self.composer.front_document()
        self._for_agents(front, targets, views, modules)
        front_page = partial(self._front_page, front, targets, views, modules, self._history_pages())
        # The fonts hold the letters of every page, and the fingerprint is a hash of the fonts too.
        front_page("")
        self.pages.add_assets(maker.index.files({name: each.index for name, each in made.items()}))
        files |= {path: File.of(data) for path, data in self._files.items()}
        receipt = receipt_for(self.origin, {path: file.hash for path, file in files.items()})
        front_page(receipt.fingerprint)
        files[FRONT_PAGE] = File.of(self._files[FRONT_PAGE])
        receipt.files[FRONT_PAGE] = files[FRONT_PAGE].hash
        return files | {RECEIPT: File.of(encoded(receipt))}

    def _for_agents(
        self, front: Document, targets: list[Listed], views: list[Listed], modules: dict[str, Listed]
    ) -> None:
        composer, history, api = self.composer, self.history, Api(self.composer)
        graph = composer.graph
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
        if not history.events and not history.gaps:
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
        front: Document,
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
            front,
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
