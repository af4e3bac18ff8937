"""Renames between builds, on graphs that are made up."""

from hypothesis import given
from hypothesis import strategies as st

from proofpress.graph.fingerprints import fingerprints
from proofpress.graph.lineage import chained, joined, moved_prefix, renaming, settled
from proofpress.graph.renames import step_between
from proofpress.graph.walks import closure, cycles
from support.graphs import declared, graph_of

NAMES = "abcdef"
nodes = st.fixed_dictionaries(
    {
        n: st.tuples(st.sampled_from("xy"), st.lists(st.sampled_from(NAMES), unique=True, max_size=2))
        for n in NAMES
    }
)


def build_of(nodes, rename=str):
    return graph_of(
        *(
            declared(rename(n), shape=shape, names=tuple(map(rename, used)))
            for n, (shape, used) in nodes.items()
        )
    ).build


@given(nodes)
def test_cycles_are_those_that_reach_each_other_and_what_is_used_comes_first(nodes):
    reach = {name: closure([name], lambda each: nodes[each][1]) for name in nodes}
    seen = set()
    for cycle in cycles(nodes, lambda name: nodes[name][1]):
        seen |= cycle
        for name in cycle:
            assert cycle == {other for other in reach[name] if name in reach[other]}
            assert reach[name] <= seen
    assert seen == set(nodes)


@given(nodes, st.sets(st.sampled_from(NAMES)))
def test_a_sure_rename_is_never_wrong(nodes, moved):
    step = step_between(
        build_of(nodes), build_of(nodes, lambda name: name.upper() if name in moved else name)
    )
    assert all(new == old.upper() for old, new in step.names.items())
    assert {*step.names, *step.gone} == moved


@given(nodes, st.sets(st.sampled_from(NAMES)))
def test_distinct_declarations_are_all_followed(nodes, moved):
    nodes = {name: (name, used) for name, (_, used) in nodes.items()}
    step = step_between(
        build_of(nodes), build_of(nodes, lambda name: name.upper() if name in moved else name)
    )
    assert set(step.names) == moved


@given(nodes, st.sampled_from(NAMES))
def test_a_deep_version_changes_with_exactly_what_lies_beneath(nodes, edited):
    def versions(nodes):
        found = {each.name: each for each in build_of(nodes).modules[0].declarations}
        return fingerprints(found, found, str)

    before, after = versions(nodes), versions(nodes | {edited: ("z", nodes[edited][1])})
    for name in nodes:
        assert (before[name] != after[name]) == (edited in closure([name], lambda each: nodes[each][1]))


def test_a_long_chain_moves_at_once():
    def chain(space):
        return graph_of(
            *(declared(f"{space}.n{i}", names=(f"{space}.n{i - 1}",) * bool(i)) for i in range(5_000))
        ).build

    assert len(step_between(chain("Old"), chain("New")).names) == 5_000


steps = st.lists(st.permutations(NAMES).map(lambda order: {order[0]: order[1]}), max_size=5)


@given(st.lists(steps, min_size=1, max_size=3), st.sets(st.sampled_from(NAMES)))
def test_two_names_never_become_one(paths, present):
    chains = []
    for branch, path in enumerate(paths):
        chains.append({})
        for number, pairs in enumerate(path):
            chains[-1] = chained(chains[-1], renaming(pairs, f"{branch}-{number}"))
    names = settled(joined(chains, present, "merge"), present)
    ends = [end for name in NAMES if (end := names.get(name, name)) in present]
    assert len(set(ends)) == len(ends)


def test_a_prefix_moves_only_to_one_place():
    assert moved_prefix("A", {"A.x": "B.C.x", "A.D.y": "B.C.D.y", "AB.z": "E.z"}) == "B.C"
    assert moved_prefix("A", {"A.x": "B.x", "A.y": "C.y"}) is None
    assert moved_prefix("A", {"A.x": "x"}) is None
