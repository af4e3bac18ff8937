"""Reads a TOML file that a person typed into a typed record, and says where it is wrong."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any, Literal, TypeVar, get_origin

import msgspec

from proofpress.base.errors import InputError, did_you_mean, nearest
from proofpress.review.saved_text import read_typed

T = TypeVar("T", bound=msgspec.Struct)

FORMAT_VERSION = 1
MAX_DEPTH = 100

# The parser's cost grows with the square of the parts of a dotted key.
_TOO_DEEP = re.compile(
    rf"""(?<![\w.\\-])(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{MAX_DEPTH}}}"""
)

_AS_TYPED = ("scope", "roots", "declaration", "cluster")
"""Lean tells a decomposed accent from a composed one, so names are looked up as typed first."""


def check_version(version: object, place: str) -> None:
    if not isinstance(version, int):
        raise InputError(f"{place}: the version must be a whole number, without quotes.")
    if version != FORMAT_VERSION:
        raise InputError(
            f"{place}: this is format version {version}, and this Proofpress reads version "
            f"{FORMAT_VERSION}. Upgrade Proofpress, or restore the file if it is damaged."
        )


class TomlFile:
    def __init__(self, path: Path, text: str | None = None) -> None:
        """`text` is the part of the file that is TOML, on its own lines."""
        self.path = path
        self.text = read_typed(path) if text is None else text

    @property
    def _last_line(self) -> int:
        return self.text.rstrip().count("\n") + 1

    def place(self, key: str) -> str:
        """The file, and the line that sets a key."""
        spelling = "[-_]?".join(map(re.escape, folded(key)))
        found = re.search(
            rf"""^[ \t\[]*["']?{spelling}["']?[ \t]*[=\].]""", self.text, re.MULTILINE | re.IGNORECASE
        )
        return f"{self.path}:{self.text.count(chr(10), 0, found.start()) + 1}" if found else str(self.path)

    def read(self, shape: type[T], defaults: dict[str, object] | None = None) -> T:
        if deep := _TOO_DEEP.search(self.text):
            line = self.text.count("\n", 0, deep.start()) + 1
            raise InputError(f"{self.path}:{line}: this nests more than {MAX_DEPTH} deep. Flatten it.")
        try:
            return self._read(shape, defaults)
        except RecursionError:
            raise InputError(f"{self.path}: this nests more than {MAX_DEPTH} deep. Flatten it.") from None

    def _read(self, shape: type[T], defaults: dict[str, object] | None) -> T:
        try:
            table = tomllib.loads(self.text)
        except ValueError as error:
            line_number = re.search(r"line (\d+)", str(error))
            place = f"{self.path}:{line_number[1]}" if line_number else f"{self.path}:{self._last_line}"
            raise InputError(f"{place}: this is not valid TOML: {error}. Correct that line.") from None
        for key in [key for key in table if folded(key) == "version"]:
            check_version(table.pop(key), self.place(key))
        try:
            return msgspec.convert((defaults or {}) | self._canonical(table, shape), shape)
        except msgspec.ValidationError as error:
            cause, _, path = str(error).partition(" - at `$")
            keys = re.findall(r"\.(\w+)", path)
            named = f"{'.'.join(keys)}: " if keys else ""
            raise InputError(f"{self.place(keys[-1]) if keys else self.path}: {named}{cause}.") from None

    def _canonical(self, table: dict[str, Any], shape: type[msgspec.Struct]) -> dict[str, Any]:
        """Keys and keywords in any letter case, with or without their underscores."""
        fields = {folded(field.name): field for field in msgspec.structs.fields(shape)}
        canonical = {}
        for key, value in table.items():
            field = fields.get(folded(key))
            if field is None:
                names = [each.name for each in fields.values()]
                hint = did_you_mean(nearest(key, names)) or f" The keys here are {', '.join(names)}."
                raise InputError(f"{self.place(key)}: unknown key {key}.{hint}")
            if field.encode_name in canonical:
                raise InputError(f"{self.place(key)}: {field.name} is set twice. Remove one.")
            if get_origin(field.type) is Literal and isinstance(value, str):
                value = value.strip().lower()
                if value not in field.type.__args__:
                    raise InputError(f"{self.place(key)}: {key} must be {' or '.join(field.type.__args__)}.")
            elif isinstance(value, dict):
                is_record = isinstance(field.type, type) and issubclass(field.type, msgspec.Struct)
                value = self._canonical(value, field.type) if is_record else _flattened(value)
            elif field.name not in _AS_TYPED:
                value = _composed(value)
            canonical[field.encode_name] = value
        return canonical


def _composed(value: object) -> object:
    if isinstance(value, list):
        return list(map(_composed, value))
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


def folded(key: str) -> str:
    return re.sub("[-_]", "", key.lower())


def _flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads an unquoted `Primes.Prime` as a table within a table."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
