"""Elaborates modules again, to find the proofs that the parser cannot tell from data."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import msgspec

from proofpress.base import cache
from proofpress.base.progress import step
from proofpress.graph.model import Module, ModuleProofs, Proof
from proofpress.lean.offsets import Offsets
from proofpress.lean.process import ReaderProcess, ReaderStoppedError, job
from proofpress.lean.workspace import Workspace


class Elaboration(msgspec.Struct):
    passages: msgspec.Raw = msgspec.Raw(b"[]")
    proofs: list[Proof] = []
    errors: list[str] = []


def elaborate(workspace: Workspace, module: str, stop: int | None = None) -> Elaboration:
    """Up to a byte offset. Proving the theorems is slow, so it is done only if all else fails."""
    for quick in (True, False):
        request = job(workspace, module) | {
            "package": workspace.source(module).package,
            "quick": quick,
            "stop": stop,
        }
        try:
            with ReaderProcess(workspace, [module], request) as process:
                result = process.receive(Elaboration)
        except ReaderStoppedError as error:
            result = Elaboration(errors=[str(error)])
        if not result.errors:
            break
    return result


def find_proofs(workspace: Workspace, modules: Sequence[Module]) -> dict[str, ModuleProofs]:
    found = {module.name: cache.load("proofs", _key(workspace, module), ModuleProofs) for module in modules}
    if missing := [module for module in modules if found[module.name] is None]:
        missing.sort(key=lambda module: -len(module.text or ""))
        title = "Finding the proofs inside definitions"
        with step(title, len(missing)) as advance, ThreadPoolExecutor(os.cpu_count()) as pool:
            for module, proofs in zip(missing, pool.map(lambda m: _find(workspace, m), missing), strict=True):
                found[module.name] = proofs
                # The cause of a failure may be passing, such as a lack of memory.
                if not proofs.failure:
                    cache.store("proofs", _key(workspace, module), proofs)
                advance()
    return {name: proofs for name, proofs in found.items() if proofs is not None}


def _last_needed(module: Module) -> int:
    return max(each.span[1] for each in module.declarations if each.span and each.needs_elaboration)


def _key(workspace: Workspace, module: Module) -> str:
    return f"{workspace.key(module.name)}-{_last_needed(module)}"


def _find(workspace: Workspace, module: Module) -> ModuleProofs:
    text = module.text or ""
    result = elaborate(workspace, module.name, len(text[: _last_needed(module)].encode()))
    if result.errors:
        return ModuleProofs(failure=result.errors[0].partition("\n")[0].replace(str(workspace.folder), "."))
    offsets = Offsets(text)
    located = {msgspec.structs.replace(proof, span=offsets.of_bytes(proof.span)) for proof in result.proofs}
    return ModuleProofs(
        sorted(located, key=lambda proof: (proof.span, not proof.claim, proof.claim, proof.step))
    )
