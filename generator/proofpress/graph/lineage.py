"""What the names of one build are called in a later one.

A mapping leaves out the names that stay. It never sends two to one, since two declarations would then
share what was said of them: a name that another declaration takes over is set aside as `name@build`.
"""

from collections import Counter
from collections.abc import Container, Mapping, Sequence

from proofpress.graph.names import components, is_under, prefixes

Names = Mapping[str, str]


def set_aside(name: str, build: str) -> str:
    return f"{name}@{build[:8]}"


def renaming(pairs: Names, build: str) -> Names:
    """For renames to names that are new since a build. An older declaration may have had one of them."""
    return {new: set_aside(new, build) for new in pairs.values()} | dict(pairs)


def chained(first: Names, second: Names) -> Names:
    if not first or not second:
        return first or second
    ends = dict(second) | {old: second.get(new, new) for old, new in first.items()}
    return {old: new for old, new in ends.items() if old != new}


def joined(paths: Sequence[Names], present: Container[str], build: str) -> Names:
    """Of several ways from one build to the present. One may see a rename that another misses."""
    if len(paths) == 1:
        return paths[0]
    names = {}
    for name in dict.fromkeys(name for path in paths for name in path):
        ends = sorted({path[name] for path in paths if name in path})
        living = [end for end in ends if end in present]
        names[name] = set_aside(name, build) if living[1:] else (living or ends)[0]
    heirs = Counter(names.values())
    return {old: new if heirs[new] == 1 else set_aside(old, build) for old, new in names.items()}


def settled(names: Names, present: Container[str]) -> Names:
    """Where a declaration is lost under its new name and the old name is back, it is that one."""
    taken = set(names.values())
    return {old: new for old, new in names.items() if new in present or old not in present or old in taken}


def inverse(names: Names) -> Names:
    return {new: old for old, new in names.items()}


def moved_prefix(prefix: str, names: Names) -> str | None:
    """The one prefix that the names under another went to, where they kept their endings."""
    heirs = set()
    for old, new in names.items():
        if is_under(old, prefix):
            ending = components(old)[len(components(prefix)) :]
            if (cut := len(components(new)) - len(ending)) > 0 and components(new)[cut:] == ending:
                heirs.add(prefixes(new)[cut - 1])
    return heirs.pop() if len(heirs) == 1 else None
