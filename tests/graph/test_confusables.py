import pytest

from proofpress.graph.confusables import confusables_in


@pytest.mark.parametrize(
    ("code", "character"),
    [
        ("def Ρrime", "U+03A1"),
        ("def «рrime»", "U+0440"),
        ("(ο : Nat)", "U+03BF"),
        ("def \u212a", "U+212A"),
        ("def 𝗉rime", "U+1D5C9"),
        ("a ＝ b", "U+FF1D"),
        ("a − b", "U+2212"),
        ('"pаssword"', "U+0430"),
        ('"a\u200db"', "U+200D"),
        ("def «a\u3164»", "U+3164"),
        ("a -- \u202e b", "U+202E"),
    ],
)
def test_what_could_mislead(code, character):
    (phrase,) = confusables_in(code)
    assert character in phrase


@pytest.mark.parametrize(
    "code",
    [
        "∀ α ν ρ ι, ℕ ∨ 𝓞 × x₁ ∣ ℓ → ⊤",
        "def «привет»",
        '"сор 👩\u200d🔬 ❤\ufe0f"',
        "Erdős εx",
        "a -- − ο \u200c",
        "\ta",
    ],
)
def test_ordinary_mathematics_and_other_scripts(code):
    assert confusables_in(code) == []
