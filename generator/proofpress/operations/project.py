"""A project with its review folder, and the build that stands for it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from proofpress.base.digest import digest_of
from proofpress.base.errors import ForbiddenError, InputError, some_of
from proofpress.base.files import read_text
from proofpress.base.progress import say
from proofpress.base.stamps import stamp_of
from proofpress.document.model import Past
from proofpress.document.scope import Scope
from proofpress.graph.assessment import Assessment
from proofpress.graph.graph import Graph
from proofpress.graph.library import KeptLibrary, Library, outside_beneath
from proofpress.graph.model import Build, Declaration, ModuleProofs
from proofpress.graph.standing import Standing, Trust
from proofpress.lean import package
from proofpress.lean.build import Compiled
from proofpress.lean.elaboration import find_proofs
from proofpress.lean.library import CompiledLibrary
from proofpress.lean.plain import plain_forms
from proofpress.lean.toolchain import NoLeanError, NotCompiledError
from proofpress.lean.workspace import Workspace
from proofpress.publish.design import Design
from proofpress.publish.shelf import Shelf
from proofpress.review.binding import Binding
from proofpress.review.folder import ReviewFolder
from proofpress.review.kept import Inputs, Record
from proofpress.visualproof.files import is_site_folder
from proofpress.visualproof.folder import SiteFolder
from proofpress.visualproof.saved import newest_build, saved_build
from proofpress.visualproof.snapshots import Snapshots


@dataclass(frozen=True)
class Loaded:
    """A build, from Lean or from the review folder."""

    binding: Binding
    find_proofs: Callable[[list[str]], Mapping[str, ModuleProofs]]
    plain_forms: Callable[[list[Declaration]], Mapping[str, str]]
    record: Record | None = None
    """The one that it comes from, if it does not come from Lean."""
    notice: str | None = None
    past: Past | None = None

    @property
    def graph(self) -> Graph:
        return self.binding.graph

    @property
    def library(self) -> Library:
        return self.binding.library

    def library_for(self, names: Iterable[str]) -> KeptLibrary:
        """All that the review needs of the libraries, and what lies beneath some more declarations."""
        graph = self.graph
        reviewed = graph.declarations.keys() & {*graph.standing.opinions, *names}
        used = {each for name in reviewed for each in graph[name].names}
        return KeptLibrary(
            dict(self.library.beneath(outside_beneath(graph, used))), sorted(self.binding.drift.retired)
        )

    def library_texts(self, targets: Sequence[Assessment]) -> dict[str, str]:
        """Of the outside declarations that some review sets refer to, by name."""
        graph = self.graph
        used = {each for target in targets for member in target.members for each in graph[member.name].names}
        outside = [each for each in outside_beneath(graph, used) if not each.is_read]
        known = self.library.beneath(outside)
        return {each.name: known[each.key].text for each in outside if each.key in known}

    def proofs_for(self, printed: Iterable[str]) -> Mapping[str, ModuleProofs]:
        declarations = (self.graph[name] for name in printed)
        return self.find_proofs(sorted({each.module for each in declarations if each.needs_elaboration}))

    def plain_for(self, members: Iterable[str]) -> Mapping[str, str]:
        declarations = (self.graph[name] for name in sorted(members))
        return self.plain_forms([each for each in declarations if each.kind != "notation"])

    def details(
        self, scopes: Sequence[Scope], targets: Sequence[Assessment]
    ) -> tuple[Mapping[str, ModuleProofs], Mapping[str, str]]:
        """The proof ranges and the plain forms that some documents print."""
        members = {m.name for target in targets for m in target.members if self.graph[m.name].is_read}
        printed = members.union(*(scope.printed for scope in scopes))
        return self.proofs_for(printed), self.plain_for(members)


class Project:
    def __init__(
        self,
        folder: Path | None = None,
        review: Path | None = None,
        roots: Sequence[str] = (),
        graph: Path | None = None,
    ) -> None:
        """Without a folder, the nearest one from here upwards that has a lakefile.

        `review` may be a site folder of VisualProof's, and `graph` a graph that it saved.
        """
        self.folder = project_folder(folder)
        review = review or self.folder / "review"
        self.review = SiteFolder(review) if is_site_folder(review) else ReviewFolder(review)
        if not isinstance(self.review, SiteFolder):
            self.review.refuse_links()
        self.kept = self.review.kept
        self.saved_graph = graph
        self.roots = sorted(set(roots or self.review.configuration.roots))
        self.chosen_roots = roots

    def afresh(self) -> "Project":
        """Once its review has changed."""
        return Project(self.folder, self.review.path, self.chosen_roots, self.saved_graph)

    @property
    def is_foreign(self) -> bool:
        """Whether its graph is VisualProof's, and so needs no Lean."""
        return self.saved_graph is not None or isinstance(self.review, SiteFolder)

    @property
    def identity(self) -> str:
        """Tells it from the others on this machine."""
        places = [bytes(each.resolve()) for each in (self.folder, self.review.path)]
        return digest_of(places, self.roots, str(self.saved_graph))

    def stamp(self) -> str:
        """Changes with its sources. It is far cheaper than asking Lake."""
        return stamp_of([self.saved_graph or ""]) if self.is_foreign else package.stamp(self.folder)

    def refuse_writing(self) -> None:
        """Unless its review may be added to."""
        if isinstance(self.review, SiteFolder):
            raise ForbiddenError(
                f"{self.review.path} is VisualProof's, and is never written. Record there with VisualProof, "
                "or name another folder with --review."
            )
        if self.saved_graph:
            raise ForbiddenError("Nothing is recorded on a saved graph. Leave out --graph.")

    def refuse_output(self, path: Path) -> None:
        """If it lies where nothing may be written."""
        if isinstance(self.review, SiteFolder) and path.resolve().is_relative_to(self.review.path.resolve()):
            raise InputError(
                f"{path} lies in VisualProof's folder, which is never written. Name another with -o."
            )

    @cached_property
    def standing(self) -> Standing:
        """As the logs have it, with the names that they use. That of a loaded graph follows renames."""
        return self.review.standing()

    @cached_property
    def design(self) -> Design:
        review = self.review
        for_agents = {f"agents/{name}": text for name, text in review.texts_in("templates/agents").items()}
        return Design(
            review.texts_in("templates") | for_agents, review.texts_in("styles", ".css"), self.shelf
        )

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf(self.review.library)

    def compiled(self, trust: Trust | None = None) -> Loaded:
        """What `lake build` left, and nothing else. `trust` decides which libraries are read."""
        if self.is_foreign:
            return self._foreign()
        return self.read(self.unread(), trust)

    def unread(self) -> Compiled:
        return Compiled(Workspace(self.folder, self.roots))

    def read(self, compiled: Compiled, trust: Trust | None = None) -> Loaded:
        workspace = compiled.workspace
        binding = self.bound(compiled.read(trust or self.standing.trust), CompiledLibrary(workspace))
        return Loaded(
            binding,
            lambda names: find_proofs(workspace, [binding.graph.modules[name] for name in names]),
            partial(plain_forms, workspace),
        )

    def current(self, quietly: bool = False) -> Loaded:
        """The compiled project, or where there is none to read, a kept build of the same files."""
        try:
            loaded = self.compiled()
            for gap in () if quietly else loaded.graph.build.gaps:
                say(f"Gap: {gap}")
            return loaded
        except NoLeanError as absence:
            record, build = self._kept_for_files(absence)
        # The files are the same, and only this commit holds the review as it is now.
        build.commit = package.commit_of(self.folder)
        if not quietly:
            say(stand_in_notice(record))
        return self._loaded(record, build, stand_in_notice(record))

    def bound(self, build: Build, library: Library) -> Binding:
        return self.review.bind(build, self.standing, library)

    def past(self, prefix: str) -> Loaded:
        record = self.kept.find(prefix)
        build = self.kept.build(record)
        flags = Counter(
            flag for module in build.modules for each in module.declarations for flag in each.flags
        )
        past = Past(record.id, record.at, record.day, flags["by_places"], flags["not_kept"])
        return self._loaded(record, build, past=past)

    def current_or_newest(self) -> Loaded:
        """For questions about the past, which a project that is not compiled can answer too."""
        try:
            return self.current()
        except NotCompiledError:
            if not self.kept.records:
                raise
        newest = next(iter(self.kept.records.values()))
        say(f"The project is not compiled as it stands, so this ends at the build kept on {newest.day}.")
        return self.past(newest.id)

    def inputs(self) -> Inputs:
        return Inputs(
            roots=self.roots,
            settings=package.settings_digests(self.folder),
            sources=digest_of(package.source_files(self.folder)),
            folders=package.folder_digests(self.folder),
        )

    def _foreign(self) -> Loaded:
        snapshots = self.kept if isinstance(self.kept, Snapshots) else None
        if self.saved_graph:
            build = saved_build(self.saved_graph, snapshots)
        elif snapshots:
            build = newest_build(snapshots)
        record = next(iter(self.kept.by_id.get(build.id, ())), None)
        return Loaded(self.bound(build, KeptLibrary()), lambda _: {}, lambda _: {}, record)

    def _loaded(
        self, record: Record, build: Build, notice: str | None = None, past: Past | None = None
    ) -> Loaded:
        return Loaded(
            self.bound(build, self.kept.library(record)),
            lambda names: self.kept.proofs(record, names),
            lambda _: self.kept.plain_forms(record),
            record,
            notice,
            past,
        )

    def _kept_for_files(self, absence: InputError) -> tuple[Record, Build]:
        inputs = self.inputs()
        newest: list[str] = []
        for record in self.kept.records.values():
            differences = differences_between(record.inputs, inputs)
            if not differences or not newest:
                if damage := self.kept.damage(record):
                    differences.append(damage)
                else:
                    differences += self.changed_texts(build := self.kept.build(record))
                    if not differences:
                        return record, build
            newest = newest or differences
        newest += [f"builds/{name}.json is missing or damaged." for name in self.kept.unreadable]
        if not newest:
            raise absence
        raise InputError(f"No kept build matches the files. Since the newest:{some_of(newest)}\n{absence}")

    def changed_texts(self, build: Build) -> list[str]:
        """Of the project's own package, and of any other whose folder is at hand."""
        manifest = package.read_manifest(self.folder) or package.Manifest()
        folders = {each.name.strip("«»"): manifest.folder(each) for each in manifest.packages}
        changed = []
        for module in build.modules:
            if module.package and module.file:
                folder = folders.get(module.package, Path())
                file = self.folder / folder / module.file
                if (self.folder / folder).is_dir() and not (
                    file.is_file() and read_text(file) == module.text
                ):
                    changed.append(f"{(folder / module.file).as_posix()} has changed")
        return changed


def project_folder(given: Path | None) -> Path:
    here = Path.cwd()
    return (given or next(filter(package.is_package, (here, *here.parents)), here)).resolve()


def stand_in_notice(record: Record) -> str:
    return (
        f"This comes from the build kept on {record.day}, not from Lean. "
        "Its source texts, toolchain, lakefile and manifest match the project's files."
    )


def differences_between(kept: Inputs, now: Inputs) -> list[str]:
    names = sorted(kept.settings.keys() | now.settings.keys())
    changed = [name for name in names if kept.settings.get(name) != now.settings.get(name)]
    changed += [
        f"the dependency {name}" for name in now.folders if kept.folders.get(name) != now.folders[name]
    ]
    differences = [f"{name} has changed" for name in changed]
    differences += ["the roots have changed"] if kept.roots != now.roots else []
    return differences + (["source files were added or removed"] if kept.sources != now.sources else [])
