"""Who wrote a line of VisualProof's logs, and whose it is."""

from collections.abc import Iterable

from proofpress.graph.records import Author
from proofpress.visualproof.lines import Line, Said

_Key = tuple[str, str]


class Authors:
    """We know an author by name alone, so those who share one there are numbered."""

    def __init__(self, lines: Iterable[Line]) -> None:
        names: dict[_Key, str] = {}
        for line in lines:
            names[_writer(line)] = line.by
            names.setdefault(_owner(line), getattr(line, "for_name", None) or "An invited person")
        self._authors: dict[_Key, Author] = {}
        taken = set()
        for key, name in names.items():
            author, number = Author(name, key[0] == "agent"), 1
            while author.identity in taken:
                author = Author(f"{name} ({(number := number + 1)})", author.is_agent)
            taken.add(author.identity)
            self._authors[key] = author

    def of(self, line: Line) -> Author:
        return self._authors[_owner(line)]

    def typist_of(self, line: Line) -> str:
        """Empty unless it was entered for someone else."""
        return self._authors[_writer(line)].name if _writer(line) != _owner(line) else ""


def _writer(line: Line) -> _Key:
    return ("invited", line.person) if line.person else ("agent" if line.agent else "person", line.by)


def _owner(line: Line) -> _Key:
    if isinstance(line, Said) and line.for_person:
        return "invited", line.for_person
    return ("person", line.for_name) if isinstance(line, Said) and line.for_name else _writer(line)
