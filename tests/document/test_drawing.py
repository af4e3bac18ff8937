"""A board as a picture."""

from hypothesis import given
from hypothesis import strategies as st

from proofpress.document.drawing import board_of_meaning, drawn, resting_on
from proofpress.document.notes import Placement
from proofpress.graph.model import BODY, PROOF
from proofpress.graph.walks import closure
from support.graphs import declared, graph_of

NAMES = list("abcdefg")
references = st.fixed_dictionaries({name: st.sets(st.sampled_from(NAMES), max_size=3) for name in NAMES})


@given(references, st.sets(st.sampled_from(NAMES), min_size=1))
def test_what_is_lit_is_the_tcb_whatever_the_board_leaves_out(uses, shown):
    graph = graph_of(*(declared(name, sorted(used - {name})) for name, used in uses.items()))
    rests = resting_on(graph, shown)
    for name in shown:
        assert closure([name], rests.__getitem__) == graph.tcb([name]) & shown


def test_an_edge_that_follows_from_others_is_left_out_and_no_proof_makes_one():
    graph = graph_of(
        declared("a"), declared("b", ["a"]), declared("c", ["a", "b"]), declared("d", {"a": PROOF})
    )
    board = board_of_meaning(graph, ["a", "b", "c", "d"])
    assert {(box.subject, used.subject) for box in board.inside for used in box.uses} == {
        ("b", "a"),
        ("c", "b"),
    }


def test_a_label_fits_its_box_and_a_view_may_fold_a_cluster():
    graph = graph_of(
        declared("AVeryLongNameOfASpace.x"), declared("Other.y", {"AVeryLongNameOfASpace.x": BODY})
    )
    low, high = drawn(graph, board_of_meaning(graph, graph.own), Placement(), folded=["Other"]).root.inside
    assert (low.is_folded, high.is_folded) == (False, True)
    assert len(low.label) * 0.6 * 3.8 < low.width
    assert low.y > high.y + high.height
