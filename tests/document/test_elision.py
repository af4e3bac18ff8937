from hypothesis import given
from hypothesis import strategies as st

from proofpress.document.elision import code_of
from proofpress.graph.model import Module, ModuleProofs, Proof
from support.graphs import declared


def code(text, found, **fields):
    declaration = declared("subject", span=(0, len(text)), flags=("holds_proof",), **fields)
    module = Module(name="Demo", origin="project", declarations=[declaration], text=text)
    return code_of(declaration, module, found)


@given(st.text("ab(\"'𝓞:=", min_size=1, max_size=40), st.data())
def test_cutting_removes_the_proof_ranges_and_nothing_else(text, data):
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    spans = sorted(data.draw(st.lists(ends, max_size=5)))
    printed = code(text, ModuleProofs([Proof(span) for span in spans]))
    kept = [each for at, each in enumerate(text) if not any(start <= at < end for start, end in spans)]
    assert printed.text.replace("…", "") == "".join(kept)
    assert printed.text.count("…") == printed.proofs_cut
    assert bool(printed.proofs_cut) == bool(spans)


def test_without_elaboration_only_what_the_parser_knows_is_cut_and_that_is_said():
    text = "def f := ⟨0, by simp⟩ decreasing_by omega"
    for found in (None, ModuleProofs(failure="out of memory")):
        printed = code(text, found, decreasing=((text.index("omega"), len(text)),))
        assert (printed.text, printed.text_cut) == ("def f := ⟨0, by simp⟩ decreasing_by …", "unread")


def test_the_docstring_is_no_part_of_the_code():
    assert code("/-- a /- b -/ c -/\ndef f := 1", ModuleProofs()).text == "def f := 1"
