"""The static site, as files by path."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from proofpress.base.phrases import counted
from proofpress.base.progress import step
from proofpress.document import model
from proofpress.document.compose import Composer, Scope
from proofpress.document.model import Document
from proofpress.document.report import tone_of
from proofpress.graph.assessment import Assessment
from proofpress.publish import formats
from proofpress.publish.addresses import file_stems
from proofpress.publish.badge import badge
from proofpress.publish.formats import Engine, Format
from proofpress.publish.html import HtmlWriter, render, style_sheet
from proofpress.publish.lettering import Lettering
from proofpress.publish.resources import STYLES


@dataclass(frozen=True)
class ViewPage:
    scope: Scope
    absence: str | None = None
    """Why it has no document."""


@dataclass
class Listed:
    """A page, as the front page lists it."""

    address: str
    title: str
    count: int
    summary: str = ""
    downloads: dict[str, str] = field(default_factory=dict)
    tone: model.Tone = ""


class Site:
    def __init__(
        self,
        composer: Composer,
        views: list[ViewPage],
        targets: list[Assessment],
        engine: Engine | None,
        notices: list[str],
    ) -> None:
        """With no engine there are no PDFs."""
        self.composer = composer
        self.views = views
        self.targets = targets
        self.engine = engine
        self.notices = notices
        self.modules = [module for module in composer.graph.build.modules if module.text is not None]
        self.pages = {
            name: f"modules/{stem}.html" for name, stem in file_stems(m.name for m in self.modules).items()
        }
        self.gaps: list[str] = []
        """Those of the views, once the files are made."""
        self._files: dict[str, bytes] = {}
        self._characters: set[str] = set()

    def files(self) -> Mapping[str, bytes]:
        modules = {}
        with step("Writing module pages", len(self.modules)) as advance:
            for module in self.modules:
                modules[module.name] = self._module_page(module.name)
                advance()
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
        self._front_page(targets, views, modules)
        self._files["assets/site.css"] = style_sheet(self._characters, self._publisher("")).encode()
        for licence in sorted((STYLES / "fonts").glob("*.txt")):
            self._files[f"assets/{licence.name}"] = licence.read_bytes()
        return self._files

    def _publisher(self, to_assets: str) -> Callable[[str, bytes], str]:
        def publish(name: str, data: bytes) -> str:
            self._files[f"assets/{name}"] = data
            return to_assets + name

        return publish

    def _page(self, path: str, template: str, document: Document, **values: object) -> None:
        root = "../" * path.count("/")
        is_module = path.startswith("modules/")
        pages = {
            name: page.removeprefix("modules/") if is_module else root + page
            for name, page in self.pages.items()
        }
        writer = HtmlWriter(document, Lettering(), self._publisher(f"{root}assets/"), pages)
        site = {"root": root, "title": self.composer.project_title, "has_targets": bool(self.targets)}
        page = render(template, document=document, html=writer, site=site, for_paper=False, **values)
        self._characters.update(page)
        self._files[path] = page.encode()

    def _module_page(self, name: str) -> Listed:
        document = self.composer.module_document(name)
        self._page(self.pages[name], "module.html", document, module=self.composer.graph.modules[name])
        notes = (item.note.text or [] for item in document.items[:1] if isinstance(item, model.NoteItem))
        headings = (block for text in notes for block in text[:1] if isinstance(block, model.Heading))
        summary = "".join(inline.s for heading in headings for inline in heading.inl)
        return Listed(self.pages[name], name, document.count.declarations, summary)

    def _document_pages(
        self, document: Document, stem: str, absent: bool, more: Mapping[str, bytes]
    ) -> dict[str, str]:
        """Gives the address of each form to download."""
        forms: list[Format] = [] if absent else ["pdf", "md", "json"] if self.engine else ["md", "json"]
        made = {
            **{str(form): formats.write(document, form, self.engine or "typst") for form in forms},
            **more,
        }
        self._files |= {f"{stem}.{form}": data for form, data in made.items()}
        downloads = {form: f"{stem}.{form}" for form in made}
        self._page(f"{stem}.html", "view.html", document, downloads=downloads, absent=absent)
        return downloads

    def _view_page(self, view: ViewPage, stem: str) -> Listed:
        document = self.composer.view_document(view.scope, view.absence)
        self.gaps += [f"view {document.view.id}: {gap}" for gap in document.gaps]
        downloads = self._document_pages(document, stem, bool(view.absence), {})
        is_whole = document.view.scope == "all" and not view.scope.view.title
        title = "The whole project" if is_whole else document.head.title
        return Listed(f"{stem}.html", title, len(view.scope.printed), " ".join(document.gaps), downloads)

    def _target_page(self, target: Assessment, stem: str) -> Listed:
        downloads = self._document_pages(
            self.composer.report_document(target), stem, False, {"svg": badge(target)}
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

    def _front_page(self, targets: list[Listed], views: list[Listed], modules: dict[str, Listed]) -> None:
        graph = self.composer.graph
        self._page(
            "index.html",
            "index.html",
            self.composer.front_document(),
            notices=self.notices,
            build=graph.build,
            targets=targets,
            summary=self._summary(),
            views=views,
            own=[modules[name] for name in sorted(modules) if graph.modules[name].origin == "project"],
            others=[modules[name] for name in sorted(modules) if graph.modules[name].origin != "project"],
        )
