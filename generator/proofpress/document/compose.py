"""The documents of a view, which is its board read from the lowest item up, of a module and of a target."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from proofpress.base.digest import digest_of
from proofpress.base.phrases import listed
from proofpress.document import model
from proofpress.document.anonymity import Anonymiser
from proofpress.document.arranging import Arranger
from proofpress.document.board import Box, lay_out
from proofpress.document.brief import Brief
from proofpress.document.citations import Citations, Drawable
from proofpress.document.clusters import cluster_tree
from proofpress.document.entries import Entries
from proofpress.document.following import module_now
from proofpress.document.hindsight import Hindsight
from proofpress.document.model import Document, EntryItem, Item, Note, NoteItem, Section
from proofpress.document.notes import Placement, attached
from proofpress.document.opinions import Opinions
from proofpress.document.outline import Outline
from proofpress.document.posts import by_declaration
from proofpress.document.report import Report
from proofpress.document.scope import MAX_DECLARATIONS, SCOPE, Scope
from proofpress.document.view import Point, Prose, Settings
from proofpress.graph.assessment import Assessment
from proofpress.graph.graph import Graph
from proofpress.graph.model import STANDARD_AXIOMS, ModuleProofs
from proofpress.graph.names import components
from proofpress.graph.posts import PostInfo
from proofpress.graph.query import Call, Chain, Query, Word, parse, quoted, unparse

MODEL_VERSION = 10

_TITLES = {"tcb": "What {} rests on", "uses": "What {} uses", "ns": "Namespace {}", "file": "Module {}"}
_PARSED = "only those that the parser can tell from data are cut."
_WHOLE = "VisualProof kept no proof ranges, so definitions are printed whole."
_LIBRARIES = (Call("trusted"), Call("external"))


@dataclass(frozen=True)
class Composer:
    graph: Graph
    proofs: Mapping[str, ModuleProofs] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)
    title: str = ""
    authors: tuple[str, ...] = ()
    docs: Mapping[str, str] = field(default_factory=dict)
    """Where the libraries under each module prefix publish their docs."""
    source_url: str = ""
    notes: Mapping[str, Prose] = field(default_factory=dict)
    drawable: Drawable = field(default=bool)
    past: model.Past | None = None
    notice: str = ""
    plain: Mapping[str, str] = field(default_factory=dict)
    """The members of review sets, without notation."""
    library: Mapping[str, str] = field(default_factory=dict)
    """The texts of the trusted declarations that those refer to."""
    posts: Sequence[PostInfo] = ()
    """Newest first."""
    anonymiser: Anonymiser | None = None
    hindsight: Hindsight = field(default_factory=Hindsight)
    arranger: Arranger = field(default_factory=Arranger)

    def entries(self) -> Entries:
        """For one document."""
        return Entries(self.graph, self.proofs, self.docs, "" if self.anonymiser else self.source_url)

    def page(
        self,
        title: str,
        items: list[Item],
        entries: Entries,
        gaps: list[str],
        lead: Sequence[model.Block] = (),
    ) -> Document:
        """Of a site, on something other than a scope."""
        return self._document(
            model.ViewInfo("", title, "all", "namespace", []), items, entries, set(), gaps, lead
        )

    @property
    def project_title(self) -> str:
        title = self.title or self.graph.build.project
        return self.anonymiser.text(title) if self.anonymiser else title

    def view_document(self, scope: Scope, absence: str | None = None) -> Document:
        """With `absence`, only its head, and that reason why there is no more."""
        if absence:
            return self._document(
                self._info(scope), [], self.entries(), scope.counted, [*scope.gaps, absence]
            )
        return self.view_with_board(scope)[0]

    def _info(self, scope: Scope) -> model.ViewInfo:
        view, query = scope.view, parse(scope.view.scope)
        title = view.title or _title(query) or self.project_title
        return model.ViewInfo(
            scope.view_id or "scope", title, unparse(query), view.clustering, list(view.hide)
        )

    def view_with_board(self, scope: Scope) -> tuple[Document, Box]:
        view, info, entries, gaps = scope.view, self._info(scope), self.entries(), list(scope.gaps)
        board = self.board(scope, gaps)
        outline = self._outline(entries, placement := self.placement(scope, board))
        document = self._document(info, outline.items(board), entries, scope.counted, gaps, outline=outline)
        if not self.authors and not self.anonymiser:
            authors = self.arranger.authors(self.graph, scope, [self.notes[key] for key in placement.shown])
            document.head.author = listed(authors, len(authors))
        omitted = self.graph.tcb(scope.printed) - self.graph.trusted - scope.printed
        document.head.omitted = self.graph.in_source_order(omitted)
        if scope.view_id == SCOPE:
            return self._signed(document, {}, scope=view.scope), board
        return self._signed(document, {"view": digest_of(view)}, view=scope.view_id), board

    def report_document(self, assessment: Assessment) -> Document:
        standing, members = self.graph.standing, [member.name for member in assessment.members]
        said = [each.id for name in members for each in standing.opinions.get(name, ())]
        said += [
            r.id
            for name in members
            for each in standing.asks_on.get(name, ())
            for r in (each.ask, *each.since)
        ]
        said += [each.id for name in members for each in self._posts_on.get(name, ())]
        inputs = {"review": digest_of(said, standing.policy, standing.trust)} if members else {}
        document = self._report(assessment, "Review of", Report, self.hindsight)
        return self._signed(document, inputs, target=assessment.name)

    def brief_document(self, assessment: Assessment) -> Document:
        return self._report(assessment, "Brief on", Brief, Hindsight())

    def _report(
        self, assessment: Assessment, what: str, form: type[Report], hindsight: Hindsight
    ) -> Document:
        entries = self.entries()
        name, title = assessment.name, f"{what} {assessment.name}"
        info = model.ViewInfo(name, title, f"tcb({quoted(name)}) except trusted", "namespace", [])
        if assessment.state == "missing":
            lead: list[model.Block] = [
                model.Field("Verdict", [model.Paragraph(entries.sentence(assessment.verdict))], "bad")
            ]
            return self._document(info, [], entries, set(), [], lead, assessment)
        report = form(Opinions(entries, hindsight), self.plain, assessment)
        lead, items = report.lead(), report.items(len(assessment.members) <= MAX_DECLARATIONS)
        trusted = (self.graph.tcb([name]) & self.graph.trusted) - self.graph.own
        outline, damage = self._annotate(items, entries), list(self.graph.standing.damage)
        return self._document(info, items, entries, trusted, damage, lead, assessment, outline)

    def board(self, scope: Scope, gaps: list[str]) -> Box:
        """Whatever the view arranges that is not there is added to `gaps`."""
        view = scope.view
        tree = cluster_tree(self.graph, scope.printed, view.clustering, view.hide)
        whole = cluster_tree(self.graph, scope.printed, view.clustering, ()) if view.hide else tree
        keys = {cluster.key for cluster in whole.descendants()}
        gaps += [f"There is no cluster {key} to hide." for key in view.hide if key not in keys]
        drawn = keys.difference(view.hide)
        gaps += [f"There is no cluster {key} to fold." for key in view.fold if key not in drawn]
        gaps += [f"There is no cluster {key} to pin." for key in view.cluster_pins if key not in drawn]
        board = lay_out(self.graph, tree, self._pins(scope, gaps), view.cluster_pins)
        self.arranger.rearrange(self.graph, scope, board, gaps)
        return board

    def front_document(self) -> Document:
        """What the project says of itself: the first docstring of a lone root that declares nothing."""
        entries = self.entries()
        roots = [module for module in self.graph.build.modules if module.name in self.graph.build.roots]
        docs = roots[0].docs[:1] if len(roots) == 1 and not roots[0].declarations else []
        items: list[Item] = []
        for _, text in docs:
            prose = entries.prose(text)
            prose = prose[1:] if prose and isinstance(prose[0], model.Heading) else prose
            items.append(NoteItem(Note(id="note:introduction", kind="module", text=prose)))
        info = model.ViewInfo("", self.project_title, "all", "namespace", [])
        unread = {name for name, each in self.graph.declarations.items() if not each.is_read}
        return self._document(info, items, entries, unread, list(self.graph.standing.damage))

    def module_document(self, name: str, only: Container[str] | None = None) -> Document:
        """Its declarations and its own prose, in the order of the text; or `only` some declarations."""
        graph, module = self.graph, self.graph.modules[name]
        entries = self.entries()
        opinions = Opinions(entries, self.hindsight)
        lined: list[tuple[float, Item]] = []
        for line, text in module.docs if module.origin == "project" and only is None else ():
            following = next((each for each in module.declarations if (each.line or 0) > line), None)
            prose = entries.prose(text, namespace=following.namespace if following else "")
            lined.append((line, NoteItem(Note(id=f"note:{line}", kind="module", text=prose))))
        for each in module.declarations:
            if each.is_read and (only is None or each.name in only):
                entry = opinions.add_to(entries.entry(each.name))
                entry.status = graph.standing.status(each) if entry.opinions else None
                entry.uses = entries.neighbours(graph.meaning_first(each.name))
                entry.used_by = entries.neighbours(graph.users[each.name])
                lined.append((each.line or float("inf"), EntryItem(entry)))
        items = [item for _, item in sorted(lined, key=lambda pair: pair[0])]
        info = model.ViewInfo(name, name, f"file({quoted(name)})", "module", [])
        outline = self._annotate(items, entries)
        on_it = (key for key, home in self._notes_in_modules.items() if home == name)
        items = [*(NoteItem(outline.note(key)) for key in on_it), *items]
        return self._document(info, items, entries, set(), [], outline=outline)

    def module_remarks(self) -> dict[str, str]:
        """A hash of what the review adds to each module's document. Whatever it adds to must count here."""
        standing, cited = self.graph.standing, Citations(self.entries(), self.drawable, False).has_links
        said = {*standing.opinions, *standing.asks_on, *self._posts_on, *self.attached.on}
        remarked = {
            each.name for each in self.graph.declarations.values() if each.name in said or cited(each)
        }
        modules = {*(self.graph[name].module for name in remarked), *self._notes_in_modules.values()}
        parts = {name: self.module_document(name, remarked) for name in modules & self.graph.modules.keys()}
        return {
            name: digest_of(each.items, each.references, each.closing, each.gaps, each.places)
            for name, each in parts.items()
        }

    @cached_property
    def _notes_in_modules(self) -> dict[str, str]:
        return {
            k: module_now(self.graph, n.cluster) for k, n in self.notes.items() if n.cluster and not n.view
        }

    def placement(self, scope: Scope, board: Box) -> Placement:
        return self.arranger.place(self.graph, self.notes, scope, board)

    @cached_property
    def attached(self) -> Placement:
        """The notes that follow their declarations everywhere."""
        return Placement(on=attached(self.graph, self.notes))

    def _outline(self, entries: Entries, placement: Placement) -> Outline:
        return Outline(Citations(entries, self.drawable, self.anonymiser is not None), self.notes, placement)

    def _annotate(self, items: list[Item], entries: Entries) -> Outline:
        outline = self._outline(entries, self.attached)
        for _, part in model.in_reading_order(items):
            if isinstance(part, model.Entry):
                outline.annotated(part)
                if posts := self._posts_on.get(part.name):
                    part.review = [*part.review, *Opinions(entries).post_fields(self.graph[part.name], posts)]
        return outline

    @cached_property
    def _posts_on(self) -> Mapping[str, Sequence[PostInfo]]:
        return by_declaration(self.graph, self.posts)

    def _signed(self, document: Document, inputs: dict[str, str], **subject: str) -> Document:
        """An anonymous one commits to no input that holds a name, since a guess could be checked."""
        build, is_anonymous = self.graph.build, self.anonymiser is not None
        request = model.Request(
            **subject,
            past=self.past is not None,
            anonymous=is_anonymous,
            settings=self.settings,
            build=build.id,
            commit=None if is_anonymous else build.commit,
        )
        inputs, content = {} if is_anonymous else inputs, digest_of(document)
        fingerprint = digest_of(request, inputs, content)[:32]
        document.receipt = model.Receipt(
            fingerprint=fingerprint, request=request, inputs=inputs, content=content
        )
        return document

    def _head(self, title: str, outside: Iterable[str]) -> model.Head:
        build = self.graph.build
        shares = Counter(components(self.graph[name].module)[0] for name in outside)
        largest_first = sorted(shares.items(), key=lambda share: (-share[1], share[0]))
        return model.Head(
            title=title,
            author=listed(self.authors, len(self.authors)),
            project=self.project_title,
            roots=build.roots,
            fingerprint=build.id,
            commit=model.CommitInfo(build.commit.hash, None, build.commit.dirty) if build.commit else None,
            toolchain=build.toolchain,
            past=self.past,
            trusted=model.Trusted(self.graph.standing.trust.prefixes, list(STANDARD_AXIOMS)),
            outside=model.Outside(shares.total(), [model.Share(*share) for share in largest_first]),
            notice=self.notice,
            provenance=build.provenance,
        )

    def _pins(self, scope: Scope, gaps: list[str]) -> dict[str, Point]:
        pins = {}
        for written, point in scope.view.pins.items():
            name = self.graph.find(written)
            if name in scope.printed:
                pins[name] = point
            # VisualProof's boards hold outside declarations too.
            elif not (name in scope.counted and self.graph.build.is_foreign):
                reason = f"{written} is not in this view." if name else self.graph.unknown(written)
                gaps.append(f"A pin has no effect. {reason}")
        return pins

    def _document(
        self,
        view: model.ViewInfo,
        items: list[Item],
        entries: Entries,
        outside: set[str],
        gaps: list[str],
        lead: Sequence[model.Block] = (),
        report: Assessment | None = None,
        outline: Outline | None = None,
    ) -> Document:
        closing = outline.citations.closing() if outline else []
        gaps += [*outline.placement.gaps, *outline.citations.gaps] if outline else []
        parts = [part for _, part in model.in_reading_order(items)]
        counts = Counter(map(type, parts))
        attached_notes = sum(len(part.notes) for part in parts if isinstance(part, model.Entry))
        if uncut := sum(isinstance(part, model.Entry) and bool(part.code.text_cut) for part in parts):
            some = "One definition here" if uncut == 1 else f"{uncut:,} definitions here"
            why = _WHOLE if self.graph.build.is_foreign else _PARSED
            gaps.append(f"{some} may show proofs: {why}")
        document = Document(
            version=MODEL_VERSION,
            settings=self.settings,
            view=view,
            head=self._head(view.title, outside),
            items=items,
            count=model.Count(counts[model.Entry], counts[Section], counts[Note] + attached_notes),
            references=outline.citations.references if outline else [],
            closing=closing,
            gaps=[*self.graph.build.gaps, *gaps],
            places=dict(sorted(entries.places.items())),
            lead=list(lead),
            report=report,
        )
        return self.anonymiser.apply(document) if self.anonymiser else document


def _title(query: Query) -> str | None:
    """For the commonest scopes."""
    if isinstance(query, Chain) and all(
        word == "except" and term in _LIBRARIES for word, term in query.steps
    ):
        query = query.first
    match query:
        case Call(function, (Word(name),)) if function in _TITLES:
            return _TITLES[function].format(name)
    return None
