"""What a review says of the declarations, as far as queries need it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from proofpress.graph.model import STANDARD_AXIOMS, Declaration, Origin
from proofpress.graph.names import is_under

DEFAULT_PREFIXES = ("Batteries", "Init", "Lean", "Mathlib", "Std")
STATUSES = ("unreviewed", "approved", "commented", "stale")
VERDICTS = ("approve", "comment")


@dataclass(frozen=True)
class Trust:
    defaults: tuple[str, ...] = DEFAULT_PREFIXES
    """These never cover the project or its package."""
    chosen: tuple[str, ...] = ()

    @property
    def prefixes(self) -> list[str]:
        return sorted({*self.defaults, *self.chosen})

    def covers_module(self, module: str, origin: Origin) -> bool:
        prefixes = self.chosen + self.defaults if origin == "outside" else self.chosen
        return any(is_under(module, prefix) for prefix in prefixes)

    def covers(self, declaration: Declaration, origin: Origin) -> bool:
        if declaration.name in STANDARD_AXIOMS or self.covers_module(declaration.module, origin):
            return True
        return origin == "project" and any(is_under(declaration.plain_name, p) for p in self.chosen)


@dataclass(frozen=True)
class Standing:
    trust: Trust = Trust()
    targets: tuple[str, ...] = ()
    keys: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The key declarations of each target."""
    statuses: Mapping[str, str] = field(default_factory=dict)
    """Whatever is absent is unreviewed."""
    advice: Mapping[str, str] = field(default_factory=dict)
