"""A project with its review folder, and the build that stands for it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path

from proofpress.base.digest import digest_of
from proofpress.base.errors import InputError, some_of
from proofpress.base.files import read_text
from proofpress.base.git import committers, public_addresses
from proofpress.base.progress import say
from proofpress.document.anonymity import Anonymiser
from proofpress.document.compose import Composer, Scope
from proofpress.document.model import Past
from proofpress.document.view import Settings
from proofpress.graph.assessment import Assessment
from proofpress.graph.graph import Graph
from proofpress.graph.model import Build, Declaration, ModuleProofs
from proofpress.graph.standing import Standing
from proofpress.lean import package
from proofpress.lean.assemble import read_build
from proofpress.lean.elaboration import find_proofs
from proofpress.lean.plain import plain_forms
from proofpress.lean.toolchain import NoLeanError
from proofpress.lean.workspace import Workspace
from proofpress.review.folder import ReviewFolder
from proofpress.review.kept import Inputs, KeptBuilds, Record


@dataclass(frozen=True)
class Loaded:
    """A build, from Lean or from the review folder."""

    graph: Graph
    find_proofs: Callable[[list[str]], Mapping[str, ModuleProofs]]
    plain_forms: Callable[[list[Declaration]], Mapping[str, str]]
    notice: str | None = None
    past: Past | None = None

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
        self, folder: Path | None = None, review: Path | None = None, roots: Sequence[str] = ()
    ) -> None:
        """Without a folder, the nearest one from here upwards that has a lakefile."""
        here = Path.cwd()
        nearest = next((each for each in (here, *here.parents) if package.is_package(each)), here)
        self.folder = (folder or nearest).resolve()
        self.review = ReviewFolder(review or self.folder / "review")
        self.kept = KeptBuilds(self.review.path)
        self.roots = sorted(set(roots or self.review.configuration.roots))
        self.chosen_roots = roots

    @cached_property
    def standing(self) -> Standing:
        return self.review.standing()

    def compiled(self) -> Loaded:
        """What `lake build` left, and nothing else."""
        workspace = Workspace(self.folder, self.roots)
        graph = Graph(read_build(workspace, self.standing.trust), self.standing)
        return Loaded(
            graph,
            lambda names: find_proofs(workspace, [graph.modules[name] for name in names]),
            partial(plain_forms, workspace),
        )

    def current(self, quietly: bool = False) -> Loaded:
        """The compiled project, or where there is none to read, a kept build of the same files."""
        try:
            return self.compiled()
        except NoLeanError as absence:
            record, build = self._kept_for_files(absence)
        notice = (
            f"This comes from the build kept on {_day(record)}, not from Lean. "
            "Its source texts, toolchain, lakefile and manifest match the project's files."
        )
        if not quietly:
            say(notice)
        return self._loaded(record, build, notice)

    def past(self, prefix: str) -> Loaded:
        record = self.kept.find(prefix)
        past = Past(snapshot=record.id, at=record.at, when=_day(record), places=0, not_kept=0)
        return self._loaded(record, self.kept.build(record), past=past)

    def composer(
        self,
        loaded: Loaded,
        scopes: Sequence[Scope],
        targets: Sequence[Assessment],
        settings: Settings,
        anonymous: bool,
    ) -> Composer:
        about = self.review.configuration
        proofs, plain = loaded.details(scopes, targets)
        return Composer(
            graph=loaded.graph,
            proofs=proofs,
            plain=plain,
            settings=settings,
            title=about.title,
            authors=about.authors,
            notice=about.notice,
            docs=about.docs,
            past=loaded.past,
            anonymiser=self._anonymiser(loaded.graph) if anonymous else None,
        )

    def _anonymiser(self, graph: Graph) -> Anonymiser:
        people = [*self.review.configuration.authors, *committers(self.folder)]
        anonymiser = Anonymiser(graph, people, public_addresses(self.folder))
        if names := anonymiser.names_in_code():
            say(f"Warning: Lean names stay as they are, and these may say who wrote them:{some_of(names)}")
        return anonymiser

    def inputs(self) -> Inputs:
        return Inputs(
            self.roots, package.settings_digests(self.folder), digest_of(package.source_files(self.folder))
        )

    def _loaded(
        self, record: Record, build: Build, notice: str | None = None, past: Past | None = None
    ) -> Loaded:
        return Loaded(
            Graph(build, self.standing),
            lambda names: self.kept.proofs(record, names),
            lambda _: self.kept.plain_forms(record),
            notice,
            past,
        )

    def _kept_for_files(self, absence: NoLeanError) -> tuple[Record, Build]:
        inputs = self.inputs()
        newest: list[str] = []
        for record in self.kept.records.values():
            differences = _differences(record.inputs, inputs)
            if not differences or not newest:
                build = self.kept.build(record)
                differences += self._changed_texts(build)
                if not differences:
                    return record, build
            newest = newest or differences
        if not newest:
            raise absence
        raise InputError(f"No kept build matches the files. Since the newest:{some_of(newest)}\n{absence}")

    def _changed_texts(self, build: Build) -> list[str]:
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


def _day(record: Record) -> str:
    return datetime.fromisoformat(record.at).date().isoformat()


def _differences(kept: Inputs, now: Inputs) -> list[str]:
    names = sorted(kept.settings.keys() | now.settings.keys())
    differences = [
        f"{name} has changed" for name in names if kept.settings.get(name) != now.settings.get(name)
    ]
    differences += ["the roots have changed"] if kept.roots != now.roots else []
    return differences + (["source files were added or removed"] if kept.sources != now.sources else [])
