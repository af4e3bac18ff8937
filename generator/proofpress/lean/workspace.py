"""The modules of a compiled project, as Lake sees them. A project that is out of date is refused."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec

from proofpress.base.cache import code_digest
from proofpress.base.digest import digest_of
from proofpress.base.errors import InputError, did_you_mean, nearest, some_of
from proofpress.base.files import read_text
from proofpress.graph.lexer import tokens
from proofpress.graph.model import Origin
from proofpress.graph.names import is_under, unescaped
from proofpress.graph.walks import closure, used_first
from proofpress.lean import package
from proofpress.lean.toolchain import NoLeanError, NotCompiledError, Toolchain

_SWITCHES = {("debug.skipKernelTC", "true"), ("weak.debug.skipKernelTC", "true")}


class Source(msgspec.Struct):
    name: str
    file: str
    package: str | None = None
    imports: list[str] = []
    options: list[tuple[str, str]] = []
    artifacts: Any = None
    ilean: str | None = None
    dynlibs: list[str] = []
    plugins: list[str] = []
    hash: str = ""
    state: str = "fresh"


class Reply(msgspec.Struct):
    version: str
    githash: str
    packages: list[tuple[str, str]]
    roots: list[str]
    targets: list[str]
    modules: list[Source]


def _path(folder: Path, module: str, suffix: str) -> Path:
    return folder / ("/".join(unescaped(module)) + suffix)


def _remedy(targets: Sequence[str]) -> str:
    return f"Run `{shlex.join(['lake', 'build', *targets])}`."


def _sets_switch(text: str) -> bool:
    stream = tokens(text) if "skipKernelTC" in text else ()
    words = [word for kind, word in stream if kind not in ("text", "comment", "doc")]
    return ("debug.skipKernelTC", "true") in pairwise(words)


class Workspace:
    def __init__(self, folder: Path, roots: Sequence[str]) -> None:
        self.folder = folder
        self.manifest = package.read_manifest(folder)
        absence = self._absence()
        if absence and not roots:
            raise absence
        self.toolchain = Toolchain.find(folder)
        # The toolchain's own libraries are compiled, and need no project.
        if absence and not all(self._is_in_toolchain(root) for root in roots):
            raise absence
        reply = self._ask_lake(None if absence else folder, roots)
        self.version = reply.version
        self.githash = reply.githash
        self.packages = {name: Path(place) for name, place in reply.packages}
        self.roots = sorted(set(reply.roots))
        self.sources = {source.name: source for source in reply.modules}
        self._has_chosen_roots = bool(roots)
        self._skipping: dict[str, bool] = {}
        self._refuse_if_stale([f"+{root}" for root in self.roots] if roots else reply.targets)

    def _is_in_toolchain(self, module: str) -> bool:
        compiled = _path(self.toolchain.library_folder, module, ".olean")
        return compiled.is_file() and not _path(self.folder, module, ".lean").is_file()

    def _absence(self) -> InputError | None:
        """Why Lake must not be asked: it would write a manifest, clone or check out."""
        lakefiles = [self.folder / name for name in package.LAKEFILES if (self.folder / name).is_file()]
        if not lakefiles:
            return InputError(
                f"There is no lakefile in {self.folder} or above it. Name a Lean project with --project."
            )
        settings = "".join(map(read_text, lakefiles))
        # With no default target, `lake build` leaves only a manifest, and Lake must say what to build.
        leaves_nothing = lakefiles[0].suffix == ".toml" and "defaultTargets" not in settings
        has_output = (self.folder / ".lake").is_dir() or "buildDir" in settings or leaves_nothing
        if self.manifest is None or not has_output:
            return self._unbuilt(package.source_files(self.folder))
        for dependency in self.manifest.packages:
            place = self.folder / self.manifest.folder(dependency)
            if not place.is_dir():
                return NoLeanError(f"The dependency {dependency.name} is missing. Run `lake build`.")
            clone = self.folder / self.manifest.packages_dir / dependency.name.strip("«»")
            if dependency.rev and (clone / ".git").exists() and package.head(place) != dependency.rev:
                return NotCompiledError(
                    f"{dependency.name} is not at the manifest's revision. Run `lake build`."
                )
        return None

    def _unbuilt(self, files: list[str], targets: Sequence[str] = ()) -> NoLeanError:
        return NoLeanError(f"The project is not built:{some_of(files)}\n{_remedy(targets)}", targets)

    def _ask_lake(self, folder: Path | None, roots: Sequence[str]) -> Reply:
        program = self.toolchain.program("Workspace")
        question = {
            "directory": folder and str(folder),
            "sysroot": str(self.toolchain.sysroot),
            "roots": roots,
        }
        with tempfile.TemporaryDirectory() as scratch:
            request, reply = Path(scratch, "request"), Path(scratch, "reply")
            request.write_bytes(msgspec.json.encode(question))
            command = [*program.command, str(request), str(reply)]
            result = subprocess.run(
                command, cwd=self.folder, env=program.environment, capture_output=True, encoding="utf-8"
            )
            if not reply.exists():
                raise InputError(
                    f"Lake cannot read this project:\n{result.stderr.strip()}\nRun `lake build`."
                )
            return msgspec.json.decode(reply.read_bytes(), type=Reply)

    def _refuse_if_stale(self, targets: list[str]) -> None:
        """`targets` are what `lake build` may have to be given."""
        if not self.roots:
            raise InputError("The lakefile has no Lean library or executable. Name a module with --root.")
        stale = {source.name: source for source in self.sources.values() if source.state != "fresh"}
        for root in self.roots:
            if self._has_chosen_roots and self.sources[root].state == "missing":
                known = [
                    name.removesuffix(".lean").replace("/", ".") for name in package.source_files(self.folder)
                ]
                if root in known:
                    raise InputError(f"No library of the lakefile holds {root}. Add it to one.")
                raise InputError(f"There is no module named {root}.{did_you_mean(nearest(root, known))}")
        if not stale:
            return
        files = {name: os.path.relpath(source.file, self.folder) for name, source in stale.items()}
        own = [source for source in self.sources.values() if source.package == self.root_package]
        if own and all(source.state == "unbuilt" for source in own):
            raise self._unbuilt(sorted(files.values()), targets)
        reasons = {
            "changed": "{file} has changed",
            "unbuilt": "{file} is not compiled",
            "missing": "{name} is imported, but its source is gone",
            "outdated": "{file} was compiled with other imports, options or another Lean",
        }
        causes = sorted(
            reasons[source.state].format(name=name, file=files[name])
            for name, source in stale.items()
            if source.state != "outdated" or not stale.keys() & source.imports
        )
        message = f"The compiled project is out of date:{some_of(causes)}\n{_remedy(targets)}"
        raise NotCompiledError(message, targets)

    @property
    def root_package(self) -> str | None:
        return next(iter(self.packages), None)

    @property
    def project_name(self) -> str:
        return ", ".join(self.roots) if self._has_chosen_roots else self.root_package or ""

    @cached_property
    def order(self) -> list[str]:
        """Imports first, and otherwise in the order in which the modules are imported."""
        return used_first(
            self.roots, lambda name: [i for i in self.sources[name].imports if i in self.sources]
        )

    @cached_property
    def project(self) -> list[str]:
        return [name for name in self.order if self.origin(name) == "project"]

    def origin(self, module: str) -> Origin:
        owner = self.source(module).package
        if not self._has_chosen_roots:
            return "project" if owner == self.root_package else "outside"
        if any(is_under(module, root) for root in self.roots):
            return "project"
        ours = {self.root_package, *(self.sources[root].package for root in self.roots)} - {None}
        return "package" if owner in ours else "outside"

    def source(self, module: str) -> Source:
        if module in self.sources:
            return self.sources[module]
        return Source(module, str(_path(self.toolchain.source_folder(module), module, ".lean")))

    def skips_kernel(self, module: str) -> bool:
        """Anywhere in a module, by its text and options alone."""
        if module not in self._skipping:
            source = self.source(module)
            self._skipping[module] = source.package is not None and (
                not _SWITCHES.isdisjoint(source.options) or _sets_switch(read_text(Path(source.file)))
            )
        return self._skipping[module]

    def ilean(self, module: str) -> Path:
        return Path(self.source(module).ilean or _path(self.toolchain.library_folder, module, ".ilean"))

    def relative_file(self, module: str) -> str:
        source = self.source(module)
        base = self.packages[source.package] if source.package else self.toolchain.source_folder(module)
        return Path(os.path.relpath(source.file, base)).as_posix()

    @cached_property
    def mathlib(self) -> list[str]:
        """Mathlib's modules, and never a project's own that borrow its name."""
        borrowed = self.root_package if self.root_package != "mathlib" else None
        return [
            s.name for s in self.sources.values() if is_under(s.name, "Mathlib") and s.package != borrowed
        ]

    @cached_property
    def _texts(self) -> dict[str, str]:
        """A hash of each module's text, but for the toolchain's."""
        sources = (source for source in map(self.source, self.order) if source.package)
        return {source.name: digest_of(read_text(Path(source.file))) for source in sources}

    @cached_property
    def libraries(self) -> str:
        """Stands for all that the project imports, and is the same on every machine."""
        imported = {name for module in self.project for name in self.source(module).imports}
        beneath = closure(imported.difference(self.project), lambda name: self.source(name).imports)
        texts = [(name, self._texts.get(name), self.source(name).options) for name in sorted(beneath)]
        return digest_of(self.version, texts)[:32]

    @cached_property
    def _keys(self) -> dict[str, str]:
        keys: dict[str, str] = {}
        mathlib = set(self.mathlib)
        for source in map(self.source, self.order):
            if source.package:
                imports = [keys.get(name, name) for name in source.imports]
                keys[source.name] = digest_of(self.own_key(source.name), source.name in mathlib, imports)
        return keys

    def key(self, module: str) -> str:
        """Stands for all that the reading of a module depends on."""
        return self._keys.get(module) or self.own_key(module)

    def own_key(self, module: str) -> str:
        """Likewise, but for its imports."""
        source = self.sources.get(module)
        own = (source.hash, self._texts[module], source.options) if source and source.package else None
        return digest_of(code_digest("lean", "graph"), self.version, self.githash, module, own)

    def unreached(self) -> list[str]:
        """The source files where the project lies that none of its roots imports."""
        folders = [self.folder]
        if self._has_chosen_roots:
            folders = [Path(self.sources[root].file).with_suffix("") for root in self.roots]
        files = set()
        for root, folder in zip(self.roots, folders, strict=False):
            shown = self.relative_file(root).removesuffix(".lean") + "/" if self._has_chosen_roots else ""
            files |= {shown + f for f in package.source_files(folder) if not self._is_reached(folder / f)}
        return sorted(files)

    def _is_reached(self, file: Path) -> bool:
        """Following links is slow, and seldom needed."""
        return file in self._files or file.resolve() in self._resolved_files

    @cached_property
    def _files(self) -> set[Path]:
        return {Path(source.file) for source in self.sources.values()}

    @cached_property
    def _resolved_files(self) -> set[Path]:
        return {file.resolve() for file in self._files}
