"""Text as the words that are indexed, and words as a query."""

import re
import unicodedata

from proofpress.base.errors import InputError

MOST_TERMS = 16

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_COMPOUND = re.compile(r"(?<![^\W_])[^\W_]+?[A-Z][^\W_]*")


def indexed(text: str) -> str:
    """SQLite splits at dots and underscores. A word with capitals inside is followed by its parts."""
    text = unicodedata.normalize("NFC", text)
    return " ".join([text, *(_HUMP.sub(" ", word) for word in _COMPOUND.findall(text) if _HUMP.search(word))])


def terms_of(query: str) -> list[str]:
    """Each in FTS5's syntax, in which nothing that was typed is an operator."""
    if len(query.split()) > MOST_TERMS or len(query) > 1024:
        raise InputError(f"A search may have {MOST_TERMS} words, and 1,024 characters.")
    terms = []
    for word in dict.fromkeys(_WORD.findall(unicodedata.normalize("NFC", query))):
        parts = " AND ".join(f'"{part}"' for part in _HUMP.split(word))
        terms.append(f'("{word}" OR ({parts}))' if _HUMP.search(word) else parts)
    return terms[: 4 * MOST_TERMS]
