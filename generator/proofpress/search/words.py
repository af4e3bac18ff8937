"""Text as the words that are indexed, and words as a query."""

import re
import unicodedata

from proofpress.base.errors import InputError

MOST_TERMS = 16

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z]{3})(?=[0-9])")
_COMPOUND = re.compile(r"(?<![^\W_])[^\W_]+?[A-Z0-9][^\W_]*")
# Mathematical symbols, and the scripts that put no space between words.
_SIGN = re.compile("[\xac\xd7\xf7\u2190-\u2bff\u3040-\u9fff]")


def _spelt(text: str) -> str:
    """With a word for each sign, which SQLite would drop or run together."""
    return _SIGN.sub(lambda sign: f" u{ord(sign[0]):x}0 ", unicodedata.normalize("NFC", text))


def indexed(text: str) -> str:
    """SQLite splits at dots and underscores. A word with capitals inside is followed by its parts."""
    text = _spelt(text)
    return " ".join([text, *(_HUMP.sub(" ", word) for word in _COMPOUND.findall(text) if _HUMP.search(word))])


def terms_of(query: str) -> list[str]:
    """Each in FTS5's syntax, in which nothing that was typed is an operator."""
    if len(query.split()) > MOST_TERMS or len(query) > 1024:
        raise InputError(f"A search may have {MOST_TERMS} words, and 1,024 characters.")
    terms = []
    for word in dict.fromkeys(_WORD.findall(_spelt(query))):
        parts = " AND ".join(f'"{part}"' for part in _HUMP.split(word))
        terms.append(f'("{word}" OR ({parts}))' if _HUMP.search(word) else parts)
    return terms[: 4 * MOST_TERMS]
