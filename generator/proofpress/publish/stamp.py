"""Puts a document's receipt into its file, where `verify` can find it again."""

import base64
import re
from typing import Literal

import msgspec

from proofpress.document.model import Receipt

Format = Literal["pdf", "html", "md", "json"]
Engine = Literal["typst", "weasyprint"]

_STAMP = re.compile(rb"proofpress-receipt ([A-Za-z0-9+/=]+)")


class Stamp(msgspec.Struct):
    receipt: Receipt
    form: Format = "json"
    engine: Engine = "typst"


def stamped(data: bytes, stamp: Stamp) -> bytes:
    text = b"proofpress-receipt " + base64.b64encode(msgspec.json.encode(stamp))
    if stamp.form != "pdf":
        return data + b"\n<!-- " + text + b" -->\n"
    # Nothing points past the last keyword, so a comment there moves no offset.
    body, keyword, end = data.rpartition(b"startxref")
    return body + b"%" + text + b"\n" + keyword + end


def stamp_in(data: bytes) -> Stamp | None:
    """None if it has none that can be read. JSON holds its receipt as a field."""
    try:
        text = data if data.startswith(b"{") else base64.b64decode(_STAMP.findall(data)[-1])
        return msgspec.json.decode(text, type=Stamp)
    except (IndexError, ValueError, RecursionError):
        return None
