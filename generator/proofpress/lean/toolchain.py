"""Finds Lean, and compiles our two programs for it, once, into the cache."""

import os
import re
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from proofpress.base.cache import cache_folder
from proofpress.base.digest import digest_of
from proofpress.base.errors import InputError
from proofpress.base.files import read_text
from proofpress.base.progress import say, step

TESTED = "4.33.0"
PROGRAMS = Path(__file__).parent / "programs"
_LIBRARIES = {"Reader": ["-lleanshared"], "Workspace": ["-lLake_shared", "-lleanshared"]}
# A Lean that was built without its own allocator spends a quarter of its time in glibc's.
_TUNED = ("tcache_count=4000", "mxfast=0", "hugetlb=1", f"top_pad={2**24}")
_ALLOCATOR = {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{each}" for each in _TUNED)}


class NotCompiledError(InputError):
    """The sources as they stand have not been compiled."""

    def __init__(self, message: str, targets: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.targets = list(targets)
        """What `lake build` must be given, if its default targets are not enough."""


class NoLeanError(NotCompiledError):
    """There is no compiled project, or no Lean to read it with."""


@dataclass(frozen=True)
class Program:
    command: list[str]
    environment: dict[str, str]

    @property
    def is_interpreted(self) -> bool:
        return "--run" in self.command


@dataclass(frozen=True)
class Toolchain:
    sysroot: Path

    @classmethod
    def find(cls, folder: Path) -> "Toolchain":
        """The Lean that `lake build` would use in a folder; elan chooses it by `lean-toolchain`."""
        if not shutil.which("lean"):
            raise NoLeanError("Lean is not on the PATH. Install it with elan, then run `lake build`.")
        found = subprocess.run(["lean", "--print-prefix"], cwd=folder, capture_output=True, encoding="utf-8")
        if found.returncode:
            raise NoLeanError(f"Lean does not start in {folder}:\n{found.stderr.strip()}")
        return cls(Path(found.stdout.strip()))

    def tool(self, name: str) -> str:
        return shutil.which(name, path=self.sysroot / "bin") or name

    def version(self) -> str:
        said = subprocess.run([self.tool("lean"), "--version"], capture_output=True, encoding="utf-8").stdout
        return next(iter(re.findall(r"version ([^,\s]+)", said)), "unknown")

    def source_folder(self, module: str) -> Path:
        return self.sysroot / ("src/lean/lake" if module.partition(".")[0] == "Lake" else "src/lean")

    @property
    def library_folder(self) -> Path:
        return self.sysroot / "lib" / "lean"

    def program(self, name: str) -> Program:
        lean = Path(self.tool("lean")).stat()
        sources = [file.read_bytes() for file in sorted(PROGRAMS.rglob("*.lean"))]
        key = digest_of(str(self.sysroot), lean.st_size, lean.st_mtime_ns, sources)[:32]
        folder = cache_folder() / "programs" / key
        if not self._is_whole(folder, name):
            self._install(folder, name)
        if native := shutil.which(name, path=folder):
            return Program([native], self._environment(folder))
        return Program(
            [self.tool("lean"), "--run", str(PROGRAMS / f"{name}.lean")], self._environment(folder)
        )

    def _environment(self, folder: Path) -> dict[str, str]:
        path = os.pathsep.join([str(self.sysroot / "bin"), os.environ.get("PATH", "")])
        ours = {"PATH": path, "LEAN_PATH": str(folder), "LEAN_SYSROOT": str(self.sysroot)}
        return {**_ALLOCATOR, **os.environ, **ours}

    @staticmethod
    def _inventory(folder: Path, name: str) -> bytes:
        """Stands for the files that a program needs."""
        native = shutil.which(name, path=folder)
        files = [Path(native)] if native else sorted(folder.rglob("*.olean"))
        return digest_of([(file.name, zlib.crc32(file.read_bytes())) for file in files]).encode()

    def _is_whole(self, folder: Path, name: str) -> bool:
        inventory = folder / f"{name}.inventory"
        return inventory.is_file() and inventory.read_bytes() == self._inventory(folder, name)

    def _install(self, folder: Path, name: str) -> None:
        from filelock import FileLock

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if self._is_whole(folder, name):
                return
            if (found := self.version()) != TESTED:
                say(f"Warning: this is Lean {found}, and Proofpress is tested only with {TESTED}.")
            shutil.rmtree(folder, ignore_errors=True)
            with tempfile.TemporaryDirectory() as objects:
                self._compile(folder, Path(objects))
            for each in _LIBRARIES:
                (folder / f"{each}.inventory").write_bytes(self._inventory(folder, each))

    def _compile(self, folder: Path, objects: Path) -> None:
        modules = {file.relative_to(PROGRAMS).with_suffix(""): file for file in PROGRAMS.rglob("*.lean")}
        compiled: dict[Path, Future[None]] = {}

        def run(tool: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
            command = [self.tool(tool), *arguments]
            environment = self._environment(folder)
            return subprocess.run(
                command, cwd=PROGRAMS, env=environment, capture_output=True, encoding="utf-8"
            )

        def to_c(module: Path, imports: list[Future[None]]) -> None:
            for imported in imports:
                imported.result()
            olean = (folder / module).with_suffix(".olean")
            olean.parent.mkdir(parents=True, exist_ok=True)
            result = run("lean", modules[module], "-o", olean, "-c", objects / f"{module.name}.c")
            if result.returncode:
                raise InputError(
                    f"Proofpress's reader does not compile with Lean {self.version()}. "
                    f"It is tested with Lean {TESTED}: put that in lean-toolchain, or upgrade Proofpress.\n"
                    f"{(result.stdout + result.stderr)[:600]}"
                )
            advance()

        def schedule(module: Path) -> Future[None]:
            if module not in compiled:
                imports = re.findall(r"^import Proofpress\.(\w+)", read_text(modules[module]), re.MULTILINE)
                waits = [schedule(Path("Proofpress", name)) for name in imports]
                compiled[module] = pool.submit(to_c, module, waits)
            return compiled[module]

        def to_object(module: Path) -> bool:
            compiled[module].result()
            stem = objects / module.name
            made = (
                has_compiler
                and not run("leanc", "-c", "-O1", "-DNDEBUG", f"{stem}.c", "-o", f"{stem}.o").returncode
            )
            advance()
            return made

        has_compiler = bool(shutil.which(self.tool("leanc")))
        title = "Compiling the reader, once for this toolchain"
        with step(title, 2 * len(modules)) as advance, ThreadPoolExecutor(os.cpu_count()) as pool:
            for module in sorted(modules):
                schedule(module)
            made = list(pool.map(to_object, compiled))
        # Whatever cannot be linked is interpreted, at about half the speed.
        for name, libraries in _LIBRARIES.items() if all(made) else ():
            parts = [m for m in modules if m.name == name or (name == "Reader" and m.parent.name)]
            linked = [objects / f"{module.name}.o" for module in parts]
            flags = [
                "-rdynamic",
                "-L",
                str(self.library_folder),
                *libraries,
                f"-Wl,-rpath,{self.library_folder}",
            ]
            run("leanc", *linked, *flags, "-o", folder / name)
