"""Notes: Markdown files, with TOML between two lines of `+++` that says where each stands."""

import json
import re
import unicodedata
from pathlib import Path

import msgspec

from proofpress.base.errors import InputError
from proofpress.document.view import Prose
from proofpress.review.typed_toml import FORMAT_VERSION, TomlFile

# Other tools fence their front matter with dashes.
_FRONT_MATTER = re.compile(r"(\s*)(\+\+\+|---)[ \t]*(\n(?:.*?\n)??)\2[ \t]*(?:\n|\Z)", re.DOTALL)


def note_from(path: Path, text: str) -> Prose:
    found = _FRONT_MATTER.match(text)
    if not found and text.lstrip().startswith("+++"):
        line = text.count("\n", 0, text.index("+++")) + 1
        raise InputError(
            f"{path}:{line}: the +++ that opens it is never closed. Add a line of +++ before the text."
        )
    body = unicodedata.normalize("NFC", text[found.end() if found else 0 :]).strip("\n")
    place = TomlFile(path, found[1] + found[3]).read(Prose) if found else Prose()
    return msgspec.structs.replace(place, text=body or place.text)


def with_body(text: str, body: str) -> str:
    """Its front matter stays as it was typed. One is added, so that the body cannot pass for it."""
    found = _FRONT_MATTER.match(text)
    return (found[0].rstrip("\n") if found else "+++\n+++") + f"\n{body.strip(chr(10))}\n"


def text_of(note: Prose) -> str:
    def toml(value: object) -> str:
        if isinstance(value, dict):
            return "{ " + ", ".join(f"{key} = {toml(each)}" for key, each in value.items() if each) + " }"
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(toml, value))}]"
        return json.dumps(value, ensure_ascii=False)

    fields = {"version": FORMAT_VERSION, **msgspec.to_builtins(note), "text": ""}
    front = "".join(f"{key} = {toml(value)}\n" for key, value in fields.items() if value)
    return f"+++\n{front}+++\n{note.text}\n"
