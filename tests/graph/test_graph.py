import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofpress.base.errors import InputError
from proofpress.graph.model import BODY, NOTATION, PROOF, STATEMENT
from proofpress.graph.reasons import Reasons
from proofpress.graph.selection import select
from proofpress.graph.standing import Standing, Trust
from support.graphs import declared, graph_of, opinion

DECLARATIONS = (
    declared("propext", kind="axiom", module="Init.Core", axioms=("propext",)),
    declared("sorryAx", kind="axiom", module="Init.Prelude", axioms=("sorryAx",)),
    declared("beneath", module="Mathlib.Data"),
    declared("library", ["beneath"], module="Mathlib.Data"),
    declared("deep", module="Dep"),
    declared("shallow", ["deep"], module="Dep"),
    declared("A.shape"),
    declared("A.oracle", {"A.shape": STATEMENT}, kind="axiom", axioms=("A.oracle",)),
    declared("A.café", ["library", "shallow"]),
    declared("A.symbol", kind="notation"),
    declared("AB.lemma", {"A.oracle": PROOF, "propext": PROOF}, "theorem", axioms=("A.oracle", "propext")),
    declared("gap", {"sorryAx": PROOF}, "theorem", "Demo.Late", axioms=("sorryAx",)),
    declared(
        "main",
        {"A.café": STATEMENT, "A.symbol": NOTATION, "AB.lemma": PROOF},
        "theorem",
        "Demo.Late",
        axioms=("A.oracle", "propext"),
    ),
)
NAMED = {each.name: each for each in DECLARATIONS}
STANDING = Standing(
    targets=("main",),
    keys={"main": ("A.café", "gap")},
    opinions={
        "deep": [opinion(NAMED["deep"], version="earlier")],
        "main": [opinion(NAMED["main"])],
        "gap": [opinion(NAMED["gap"], "comment", agent=True)],
    },
)
GRAPH = graph_of(*DECLARATIONS, standing=STANDING)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("tcb(main)", "main A.café A.symbol library shallow deep"),
        ("tcb(main) except trusted and external", "shallow deep"),
        ("tcb(decl(gap) or decl(shallow), A.shape)", "gap shallow deep A.shape"),
        ("uses(AB.lemma)", "AB.lemma A.oracle A.shape propext"),
        ("usedBy(A.shape)", "A.shape A.oracle AB.lemma main"),
        ("refs(A.café)", "A.café library shallow"),
        ("ns(A)", "A.shape A.oracle A.café A.symbol"),
        ("file(Demo.Late, Dep)", "gap main deep shallow"),
        ("trusted", "propext sorryAx beneath library"),
        ("sorry", "sorryAx gap"),
        ("nonstandard", "sorryAx gap A.oracle AB.lemma main"),
        ("kind(Axiom, notation) except external", "A.oracle A.symbol"),
        ("all except status(unreviewed, approved)", "deep"),
        ("advice(comment)", "gap"),
        ("key(targets)", "main A.café"),
        ("mine(none) or selection", ""),
        ("decl(gap) or decl(main) and sorry", "gap"),
        ("decl(main) or (decl(gap) and sorry)", "gap main"),
        ('decl("A.cafe\u0301")', "A.café"),
    ],
)
def test_what_a_query_holds(text, names):
    assert select(GRAPH, text) == set(names.split())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tcb(mian)", "no declaration named mian. Did you mean main"),
        ("decl(oracle)", "Did you mean A.oracle?"),
        ("file(Demo.Lat)", "no module named Demo.Lat. Did you mean Demo.Late"),
        ("ns(Nowhere)", "no namespace named Nowhere"),
        ("kind(theorm)", "Did you mean theorem?"),
        ("status(green)", "green is not a status"),
    ],
)
def test_an_unknown_name_is_an_error_and_not_an_empty_set(text, message):
    with pytest.raises(InputError) as error:
        select(GRAPH, text)
    assert message in str(error.value)


def test_the_review_set_holds_assumed_axioms_and_what_they_say():
    assert GRAPH.review_set("main") == {
        "main",
        "A.café",
        "A.symbol",
        "shallow",
        "deep",
        "A.oracle",
        "A.shape",
    }
    assert GRAPH.review_set("gap") == {"gap", "sorryAx"}


def test_a_trusted_target_is_still_in_its_review_set():
    graph = graph_of(*DECLARATIONS, standing=Standing(Trust(chosen=("Demo", "Dep"))))
    assert graph.review_set("main") == {"main", "A.oracle"}


def test_why_gives_each_step_with_its_site():
    reasons = Reasons(GRAPH, "main")
    assert reasons.steps("deep") == [("main", 0), ("A.café", STATEMENT), ("shallow", BODY), ("deep", BODY)]
    assert reasons.path("A.shape") == ["main", "AB.lemma", "A.oracle", "A.shape"]
    assert [reasons.rests_on(name) for name in ("A.shape", "AB.lemma", "beneath")] == [True, False, False]


@given(st.lists(st.sets(st.integers(0, 11)), min_size=12, max_size=12), st.randoms(use_true_random=False))
def test_review_order_puts_what_is_used_first_however_indirectly(edges, random):
    homes = ["Lib.B", "Lib.A", "Demo.A", "Demo.B"]
    declarations = [
        declared(f"d{i}", [f"d{j}" for j in used if j < i], module=homes[i // 3])
        for i, used in enumerate(edges)
    ]
    random.shuffle(declarations)
    # Only the project's modules are in the order of their imports.
    graph = graph_of(*sorted(declarations, key=lambda each: each.module * each.module.startswith("Demo")))
    chosen = [each.name for each in declarations[:6]]
    order = graph.review_order(chosen)
    assert sorted(order) == sorted(chosen)
    assert all(graph.uses([name]).isdisjoint(order[index + 1 :]) for index, name in enumerate(order))


def test_a_very_deep_chain_needs_no_recursion():
    graph = graph_of(*(declared(f"d{i}", [f"d{i + 1}"] * (i < 49_999)) for i in range(50_000)))
    assert graph.review_order(graph.tcb(["d0"])) == [f"d{i}" for i in reversed(range(50_000))]
    assert len(Reasons(graph, "d0").path("d49999")) == 50_000


def test_the_longest_query_is_evaluated():
    assert select(GRAPH, " or ".join(["decl(gap)"] * 7_000)) == {"gap"}
