"""Numbers and lists in sentences."""

import re
from collections.abc import Sequence

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def for_a_terminal(text: str) -> str:
    """A project's text cannot move the cursor or reorder a line."""
    return CONTROL.sub(lambda control: f"⟨U+{ord(control[0]):04X}⟩", text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 5) -> str:
    shown = [*items[:most], *[f"{len(items) - most:,} more"] * (len(items) > most)]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted(names: Sequence[str], most: int = 5) -> str:
    """Backticks mark code in the product's own sentences."""
    return listed([f"`{name}`" for name in names], most)
