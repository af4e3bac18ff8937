import pytest

from proofpress.document.anonymity import Anonymiser
from support.graphs import declared, graph_of

ANONYMISER = Anonymiser(graph_of(declared("a")), ["Given Family", "李明", "Al", "ann"], ["owner/project"])


@pytest.mark.parametrize(
    "text",
    [
        "Given\nFamily",
        "Given_Family",
        "GivenFamily",
        "Family's",
        "问李明同学",
        "Al.",
        "(ann)",
        "see owner/project",
    ],
)
def test_a_name_is_withheld_however_it_is_joined(text):
    rest = ANONYMISER.text(text)
    assert not any(part in rest for part in ("Given", "Family", "李明", "Al", "ann", "owner"))


def test_a_longer_word_is_left_alone():
    assert ANONYMISER.text("Algebra cannot annul a family") == "Algebra cannot annul a family"
