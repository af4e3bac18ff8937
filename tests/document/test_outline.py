from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofpress.document import model
from proofpress.document.compose import Composer
from proofpress.document.scope import refusal, scope_of
from proofpress.document.view import View
from proofpress.graph.model import BODY, PROOF
from support.graphs import declared, document_of, graph_of


def outline(graph, **arrangement):
    lines = []
    for _, part in model.in_reading_order(document_of(graph, **arrangement).items):
        match part:
            case model.Entry():
                lines.append(part.name)
            case model.Section():
                lines.append(f"§{part.number} {part.title}")
            case model.Resumption():
                lines.append(f"§{part.section.number} continued")
    return lines


def board_of(graph, **arrangement):
    return Composer(graph).board(scope_of(graph, "view", View(scope="all", **arrangement)), [])


def boxes(box, x=0.0, y=0.0):
    """Each box with its centre on the whole board."""
    yield box, x + box.x, y + box.y
    for inner in box.inside:
        yield from boxes(inner, x + box.x, y + box.y)


def test_what_is_used_is_read_first_and_the_rest_as_written():
    graph = graph_of(declared("user", ["base"]), declared("zeta"), declared("base"), declared("alpha"))
    assert outline(graph) == ["zeta", "base", "user", "alpha"]


def test_clusters_are_numbered_sections_that_resume_after_a_subsection():
    graph = graph_of(
        declared("A.low"),
        declared("A.B.middle", ["A.low"]),
        declared("A.high", ["A.B.middle"]),
        declared("C.D.E.only", ["A.high"]),
        declared("top", ["C.D.E.only"]),
    )
    expected = "top, §1 A, A.low, §1.1 B, A.B.middle, §1 continued, A.high, §2 C.D.E, C.D.E.only"
    assert ", ".join(outline(graph)) == expected


def test_a_type_stands_in_its_own_namespace():
    graph = graph_of(declared("Tree"), declared("Tree.size", ["Tree"]))
    assert outline(graph) == ["§1 Tree", "Tree", "Tree.size"]


def test_clustering_by_module():
    graph = graph_of(declared("b", ["a"], module="Demo.B"), declared("a", module="Demo.A"))
    assert outline(graph, clustering="module") == ["§1 Demo", "§1.1 A", "a", "§1.2 B", "b"]


def test_a_hidden_level_dissolves_and_its_children_stay_distinct():
    graph = graph_of(declared("A.x"), declared("A.L.y"), declared("L.z"))
    assert outline(graph, hide=("A",)) == ["A.x", "§1 A.L", "A.L.y", "§2 L", "L.z"]


def test_sections_deeper_than_three_have_no_number():
    names = ["A.x", "A.B.x", "A.B.C.x", "A.B.C.D.x", "A.B.C.D.E.x"]
    sections = [line for line in outline(graph_of(*map(declared, names))) if line[0] == "§"]
    assert sections == ["§1 A", "§1.1 B", "§1.1.1 C", "§ D", "§ D.E"]


def test_pins_decide_the_order_from_the_bottom_and_then_from_the_left():
    graph = graph_of(declared("a"), declared("b", ["a"]), declared("c", ["b"]))
    assert outline(graph, pins={"c": (0, 90), "b": (-30, -90), "a": (30, -90.04)}) == ["c", "b", "a"]


def test_a_cluster_pin_moves_a_section():
    graph = graph_of(declared("A.x"), declared("B.y", ["A.x"]))
    assert outline(graph, cluster_pins={"B": (0, 300)}) == ["§1 B", "B.y", "§2 A", "A.x"]


def test_a_pin_is_obeyed_exactly_and_its_cluster_grows():
    (cluster,) = board_of(graph_of(declared("A.x"), declared("A.y")), pins={"A.x": (-700, 500)}).inside
    assert (cluster.inside[0].x, cluster.inside[0].y) == (-700, 500)
    assert cluster.width > 1400
    assert cluster.height > 1000


def test_in_a_cycle_of_clusters_meaning_outweighs_proofs():
    graph = graph_of(
        declared("A.early"),
        declared("B.base"),
        declared("B.lemma", {"A.early": PROOF}),
        declared("A.user", ["B.base"]),
    )
    assert [line for line in outline(graph) if line[0] == "§"] == ["§1 B", "§2 A"]


@st.composite
def layered_graphs(draw):
    """No cycle, between declarations or between clusters."""
    spaces = sorted(draw(st.lists(st.sampled_from(["A", "B.X", "B.Y", "C"]), min_size=1, max_size=25)))
    names = [f"{space}.d{index}" for index, space in enumerate(spaces)]
    made = [
        declared(name, draw(st.sets(st.sampled_from(names[:index]), max_size=3)) if index else ())
        for index, name in enumerate(names)
    ]
    return graph_of(*draw(st.permutations(made)))


@given(layered_graphs())
def test_on_the_board_what_is_used_lies_lower_and_nothing_overlaps(graph):
    placed = list(boxes(board_of(graph)))
    height = {box.subject: y for box, _, y in placed if isinstance(box.subject, str)}
    order = outline(graph)
    for each in graph.declarations.values():
        assert all(height[used] > height[each.name] for used in each.uses)
        assert all(order.index(used) < order.index(each.name) for used in each.uses)
    for box, _, _ in placed:
        for a, b in combinations(box.inside, 2):
            assert 2 * abs(a.x - b.x) >= a.width + b.width or 2 * abs(a.y - b.y) >= a.height + b.height
        assert all(2 * abs(a.x) + a.width <= box.width for a in box.inside)
        assert all(2 * abs(a.y) + a.height <= box.height for a in box.inside)


def test_an_arrangement_that_has_no_effect_is_a_gap():
    graph = graph_of(declared("A.size"), declared("other"))
    pins = {"A.sise": (0, 0), "other": (0, 0)}
    document = document_of(graph, "ns(A) or decl(gone)", hide=("B",), pins=pins, cluster_pins={"C": (0, 0)})
    assert document.gaps == [
        "There is no declaration named gone.",
        "There is no cluster B to hide.",
        "There is no cluster C to pin.",
        "A pin has no effect. There is no declaration named A.sise. Did you mean A.size?",
        "A pin has no effect. other is not in this view.",
    ]


def test_trusted_declarations_are_counted_and_untrusted_ones_printed():
    graph = graph_of(
        declared("Nat", module="Init.Prelude", shape=""),
        declared("Dep.base", module="Dep"),
        declared("own", ["Nat", "Dep.base"]),
    )
    assert outline(graph) == ["own", "§1 Outside the project", "§1.1 Dep", "Dep.base"]
    assert document_of(graph).head.outside == model.Outside(1, [model.Share("Init", 1)])


@pytest.mark.parametrize(("count", "is_refused"), [(10_000, False), (10_001, True)])
def test_a_document_holds_ten_thousand_declarations(count, is_refused):
    graph = graph_of(*(declared(f"N{i % 50}.d{i}") for i in range(count)))
    assert bool(refusal(scope_of(graph, "view", View(scope="all")))) == is_refused


def test_a_document_names_what_it_rests_on_and_leaves_out():
    graph = graph_of(
        declared("Nat", module="Init.Prelude", shape=""),
        declared("deep", ["Nat"]),
        declared("base", ["deep"]),
        declared("lemma"),
        declared("main", {"base": BODY, "lemma": PROOF}),
    )
    assert document_of(graph, "decl(main)").head.omitted == ["deep", "base"]
    assert document_of(graph, "tcb(main)").head.omitted == []
