"""A running reader: lines of JSON in, lines of JSON out."""

import contextlib
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from typing import IO, Self, TypeVar, cast

import msgspec

from proofpress.base.errors import InputError
from proofpress.lean.workspace import Workspace

T = TypeVar("T")

_MARKER = b"@proofpress "


class ReaderStoppedError(InputError):
    pass


class ReaderProcess:
    def __init__(self, workspace: Workspace, modules: Sequence[str], elaborate: object = None) -> None:
        program = workspace.toolchain.program("Reader")
        # A file, since nobody would drain a pipe.
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            program.command,
            cwd=workspace.folder,
            env=program.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
        )
        sources = [workspace.source(module) for module in modules]
        setup = {
            "sysroot": str(workspace.toolchain.sysroot),
            "artifacts": [
                (each.name, each.artifacts) for each in workspace.sources.values() if each.artifacts
            ],
            "dynlibs": list(dict.fromkeys(file for each in sources for file in each.dynlibs)),
            "plugins": list(dict.fromkeys(file for each in sources for file in each.plugins)),
            "imports": modules,
            "mathlib": workspace.mathlib,
            "elaborate": elaborate,
        }
        self.send(setup)

    def send(self, message: object) -> None:
        requests = cast(IO[bytes], self._process.stdin)
        # If the reader has stopped, `receive` says why.
        with contextlib.suppress(BrokenPipeError):
            requests.write(msgspec.json.encode(message) + b"\n")
            requests.flush()

    def receive(self, shape: type[T]) -> T:
        for line in cast(IO[bytes], self._process.stdout):
            if line.startswith(_MARKER):
                return msgspec.json.decode(memoryview(line)[len(_MARKER) :], type=shape)
        code = self._process.wait()
        self._errors.seek(0)
        cause = self._errors.read()[-2000:].decode(errors="replace").strip()
        raise ReaderStoppedError(f"Lean stopped with code {code} while reading the project.\n{cause}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        with contextlib.suppress(BrokenPipeError), self._errors, self._process:
            pass


class _Imported(msgspec.Struct):
    loaded: set[str] = set()
    error: str | None = None


class Readers(contextlib.ExitStack):
    """As few processes as can hold the modules asked for, kept running for later questions."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._running: list[tuple[ReaderProcess, set[str]]] = []

    def holding(self, modules: list[str]) -> Iterator[tuple[ReaderProcess, list[str]]]:
        """Each process with its share of the modules."""
        while modules:
            process, loaded = next(
                (each for each in self._running if modules[0] in each[1]), (None, set[str]())
            )
            if process is None:
                self._start(modules)
                continue
            yield process, [module for module in modules if module in loaded]
            modules = [module for module in modules if module not in loaded]

    def _start(self, modules: list[str]) -> None:
        """One that holds the first module. Modules that declare the same name cannot share a process."""
        with contextlib.ExitStack() as unless_kept:
            process = unless_kept.enter_context(ReaderProcess(self.workspace, modules))
            imported = process.receive(_Imported)
            if modules[0] in imported.loaded:
                self.push(unless_kept.pop_all())
                self._running.append((process, imported.loaded))
                return
        if len(modules) == 1:
            raise InputError(f"Lean cannot import {modules[0]}: {imported.error}\nRun `lake build`.")
        self._start(modules[: len(modules) // 2])


def job(workspace: Workspace, module: str) -> dict[str, object]:
    source = workspace.source(module)
    return {"name": module, "file": source.file, "options": source.options}
