"""Lean's dotted names."""

import re

_COMPONENT = re.compile(r"(?:«[^»]*»|[^.])+")


def components(name: str) -> list[str]:
    """Split at the dots that lie outside «…»."""
    return _COMPONENT.findall(name) if "«" in name else name.split(".")


def unescaped(name: str) -> list[str]:
    """The components as they are spelt in a path."""
    return [part.removeprefix("«").removesuffix("»") for part in components(name)]


def is_under(name: str, prefix: str) -> bool:
    return name == prefix or name.startswith(prefix + ".")


def prefixes(name: str) -> list[str]:
    """From the first component to the whole name."""
    parts = components(name)
    return [".".join(parts[: count + 1]) for count in range(len(parts))]
