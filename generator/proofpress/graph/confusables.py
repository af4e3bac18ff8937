"""Characters that a reader cannot see, or takes for others.

Unicode's own list counts α, ν, ℕ and ∨ as look-alikes, and so fires on all mathematics. This one holds
only those that are drawn the same as an ASCII character.
"""

import re
import unicodedata
from collections.abc import Iterator

from proofpress.graph.lexer import tokens

_LETTERS = dict(
    zip(
        "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοϲϹϳϜАВЕКМНОРСТХЅІЈаеорсухѕіјһԁԛԝıɡոօս",
        "ABEZHIKMNOPTYXocCjFABEKMHOPCTXSIJaeopcyxsijhdqwignou",
        strict=True,
    )
)
_SIGNS = dict(zip("−‐‑‒–∕⁄∶꞉꞊᐀˂˃ᐸᐳ˖ǃ", "-----//::==<><>+!", strict=True))
_BLANKS = "\u034f\u115f\u1160\u2800\u3164\uffa0"
_JOINERS = re.compile("[\u200c\u200d\ufe00-\ufe0f]")
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
_WORD = re.compile(r"[^\W\d_]+")
_SAME_FACE = re.compile("MATHEMATICAL (MONOSPACE|SANS-SERIF) (CAPITAL|SMALL|DIGIT) ")


def confusables_in(code: str) -> list[str]:
    """A phrase for each character, once. In a comment, only those that can reorder a line matter."""
    if code.isascii() and code.replace("\n", "").isprintable():
        return []
    found = []
    for kind, word in tokens(code):
        if kind in ("comment", "doc"):
            found += [f"the invisible {_named(each)}" for each in _REORDERING.findall(word)]
        elif not (word.isascii() and word.isprintable()):
            found += [f"the invisible {_named(each)}" for each in _invisible(word)]
            found += [f"{_named(each)}, which looks like {_twin(each)}" for each in _look_alikes(kind, word)]
    return list(dict.fromkeys(found))


def _named(character: str) -> str:
    return f"U+{ord(character):04X} ({unicodedata.name(character, 'a control character').lower()})"


def _invisible(text: str) -> Iterator[str]:
    for before, character in zip(" " + text, text, strict=False):
        if _JOINERS.match(character):
            # Emoji and some scripts are spelt with these.
            if before.isascii():
                yield character
        elif character in _BLANKS or (
            unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp") and character not in "\n\r\t"
        ):
            yield character


def _twin(character: str) -> str | None:
    if twin := _LETTERS.get(character) or _SIGNS.get(character):
        return twin
    form = unicodedata.decomposition(character).split()
    is_variant = len(form) == 1 or form[:1] in (["<wide>"], ["<small>"])
    if is_variant or _SAME_FACE.match(unicodedata.name(character, "")):
        return unicodedata.normalize("NFKC", character)
    return None


def _look_alikes(kind: str, token: str) -> Iterator[str]:
    is_string = kind == "string"
    if not is_string:
        yield from (each for each in token if not each.isalpha() and _twin(each))
    for word in _WORD.findall(token):
        # A word of another script is honest, unless it is a name that could be read as ours.
        passes_for_ours = not is_string and all(map(_twin, word))
        if passes_for_ours or any(map(str.isascii, word)):
            yield from filter(_twin, word)
