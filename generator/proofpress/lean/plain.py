"""Declarations printed without notation. That is costly, so it is done only for those under review."""

from collections import defaultdict
from collections.abc import Iterable

from proofpress.base import cache
from proofpress.base.progress import step
from proofpress.graph.model import Declaration
from proofpress.lean.process import Readers
from proofpress.lean.workspace import Workspace


def plain_forms(workspace: Workspace, declarations: Iterable[Declaration]) -> dict[str, str]:
    """By name. One that cannot be printed is left out."""
    wanted: dict[str, dict[str, Declaration]] = defaultdict(dict)
    for each in declarations:
        wanted[each.module][each.constant or each.plain_name] = each
    known = {module: cache.load("plain", workspace.key(module), dict[str, str]) or {} for module in wanted}
    if missing := [module for module in wanted if wanted[module].keys() - known[module]]:
        with step("Printing without notation", len(missing)) as advance, Readers(workspace) as readers:
            for process, share in readers.holding(missing):
                for module in share:
                    asked = [
                        (name, each.kind)
                        for name, each in wanted[module].items()
                        if name not in known[module]
                    ]
                    process.send({"plain": {"module": module, "wanted": asked}})
                    known[module].update(process.receive(list[tuple[str, str]]))
                    cache.store("plain", workspace.key(module), known[module])
                    advance()
    return {
        each.name: text
        for module in wanted
        for name, each in wanted[module].items()
        if (text := known[module].get(name))
    }
