"""Generated declarations, notation, dependencies and clashing names, on `projects/corners`."""

import re

import pytest

from support.projects import entries_of, text_of


def untrusted_tcb(project, name):
    return project.graph.tcb([name]) - project.graph.trusted - {name}


def notation_behind(project, name):
    """As text, since Lean's names for it say little."""
    graph = project.graph
    members = (graph[each] for each in untrusted_tcb(project, name))
    return {graph.modules[d.module].text[slice(*d.span)] for d in members if d.kind == "notation"}


@pytest.mark.parametrize(
    ("theorem", "members"),
    [
        ("Generated.suits_differ", "Generated.Suit Generated.instOrdSuit"),
        ("Generated.ext_user", "Generated.Card Generated.Suit Generated.usual"),
        ("Generated.unplaced_eq", "Generated.unplaced Generated.seed"),
        ("Generated.below_eq", "Generated.Suit.below Generated.seed"),
        ("Generated.concealed_eq", "Generated._concealed Generated.seed"),
        ("Generated.twin", "Generated.seed"),
        ("Generated.forever_refl", "Generated.forever Generated.step"),
        ("Generated.ping", "Generated.pong"),
        ("Outside.shallow_eq", "Dep.shallow Dep.deep"),
        ("Outside.size_bool", "Outside.size"),
        ("Outside.own_answer", "Outside.Decidable Outside.ownDecidable"),
        ("Std.borrowed_eq", "Std.borrowed"),
        ("left_eq", "clash@Left"),
        ("right_eq", "clash@Right rightSeed"),
        ("Proven.shown", "helper@Corners.Proven"),
    ],
)
def test_what_a_statement_rests_on(corners, theorem, members):
    assert untrusted_tcb(corners, theorem) == set(members.split())


def test_definitions_made_by_a_macro_or_a_coinductive_are_followed(corners):
    assert {"Generated.first", "Generated.seed"} <= untrusted_tcb(corners, "Generated.second_eq")
    assert {"Generated.Always", "Generated.limit"} <= untrusted_tcb(corners, "Generated.always_refl")


@pytest.mark.parametrize(
    ("theorem", "commands"),
    [
        ("Notation.scoped_user", ['scoped prefix:max "‼" => twice']),
        ("opened_user", ['scoped prefix:max "‼" => twice']),
        ("Later.shadowed_user", ['scoped prefix:max "‼" => twice']),
        ("Notation.in_proof_only", []),
        ("Notation.local_user", ['local notation "three" => (3 : Nat)']),
        ("Notation.variable_user", ['local notation "three" => (3 : Nat)']),
        ("Notation.elab_user", ['elab "seven%" : term => pure quoted']),
        ("Notation.before_takeover", []),
        ("Notation.after_takeover", []),
        (
            "Notation.local_rule_user",
            ['local syntax "later%" : term', "local macro_rules | `(later%) => `(8)"],
        ),
        ("Notation.taken_over", ["local macro_rules | `($a - $b) => `($a + $b)"]),
        ("Outside.in_their_notation", ['notation "⟪" n "⟫" => n + 1']),
        ("Unparsable.user", ['scoped prefix:max "½" => half']),
    ],
)
def test_the_notation_that_a_statement_is_written_in(corners, theorem, commands):
    assert notation_behind(corners, theorem) == set(commands)


def test_a_coercion_is_in_the_tcb_though_no_term_refers_to_it(corners):
    assert untrusted_tcb(corners, "Generated.applied") == {"Generated.Map", "Generated.mapAsFunction"}
    assert untrusted_tcb(corners, "Generated.projected") == {"Generated.Map"}


def test_notation_brings_in_what_it_expands_to(corners):
    assert "macro_rules | `(inner%) => `(twice 1)" in notation_behind(corners, "Notation.nested_user")
    assert "Notation.quoted" in untrusted_tcb(corners, "Notation.elab_user")


def test_axioms_are_followed_through_libraries(corners):
    graph = corners.graph
    assert "sorryAx" in graph["Outside.surface_eq"].axioms
    assert graph.review_set("Outside.surface_eq") == {"Outside.surface_eq", "sorryAx"}
    assert graph.review_set("Outside.assumes") == {"Outside.assumes", "Dep.assumed", "Dep.AssumedShape"}


def test_only_what_the_project_reaches_of_a_library_is_held(corners):
    assert {"Library.beneath", "Dep.neverReached"}.isdisjoint(corners.graph.declarations)
    assert not corners.graph["Library.surface"].is_read


def test_a_proven_theorem_does_not_hide_the_sorry_of_its_namesake(corners):
    assert corners.query("sorry and file(Corners.Proven, Corners.Unproven)") == [
        "same_statement@Corners.Unproven",
        "Unproven.user",
    ]


def test_a_clashing_name_must_be_told_apart(corners):
    assert "Did you mean clash@Left or clash@Right?" in corners.refusal("show", "clash")


def test_a_file_that_no_root_reaches_is_a_gap(corners):
    assert corners.graph.build.unreached == ["Unbuilt.lean"]


def test_a_declaration_knows_its_context(corners):
    declaration = corners.graph["Notation.variable_user"]
    text = corners.graph.modules[declaration.module].text
    assert declaration.namespace == "Notation"
    assert [text[start:end] for start, end in declaration.context] == [
        "open Lean Elab Command Term",
        'local notation "three" => (3 : Nat)',
        "variable (n : Nat) (h : n = three)",
        "include h",
    ]


def test_a_root_narrows_the_project_and_its_package_stays_untrusted(corners):
    graph = corners.read("Dep.Deep")
    assert graph.own == {"Dep.deep", "Dep.neverReached", "Dep.AssumedShape", "Dep.assumed"}
    assert "Library.beneath" in corners.read("Mathlib.Imitation").tcb(["Library.surface"])
    assert "Unbuilt.lean" in corners.refusal("query", "all", "--root", "Unbuilt")
    assert "Did you mean Corners.Cuts" in corners.refusal("query", "all", "--root", "Corners.Cut")


@pytest.fixture(scope="module")
def entries(corners):
    return entries_of(corners.document())


def test_definitions_lose_their_proofs_and_no_data(corners, entries):
    source = (corners.folder / "Corners" / "Cuts.lean").read_text(encoding="utf-8")
    cuts = [entry for name, entry in entries.items() if name.startswith("Cuts.") and ".cut" not in name]
    printed = " ".join(text_of(entry["code"]) for entry in cuts)
    names = re.compile(r"\b(?:keep|cut)[A-Z]\w*")
    assert set(names.findall(printed)) == {name for name in names.findall(source) if name[0] == "k"}


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("Cuts.chosenByTactic", "Classical.choose (… : ∃ x, 4 < x)"),
        ("Cuts.chosenAsWritten", "Classical.choose (… : ∃ n, 4 < n)"),
        ("Cuts.chosen", "Classical.choose (… : ∃ keepWitness, 4 < keepWitness)"),
        ("Cuts.inferred", "⟨_, (… : 0 < 5)⟩"),
        ("Cuts.readFromAProof", "boundOf (… : 0 < 5)"),
        ("Cuts.bySteps", "refine ⟨keepN + 1, ?_⟩\n  …"),
        ("Cuts.commented", "-- the value follows\n  := …"),
        ("Cuts.unfinishedData", ":= sorry"),
        ("Generated.twin", "abbrev Generated.twin : Nat :=\n  Generated.seed"),
    ],
)
def test_how_a_declaration_is_printed(entries, name, ending):
    assert text_of(entries[name]["code"]).endswith(ending)


def test_section_variables_are_shown_where_they_are_taken(entries):
    assert text_of(entries["Cuts.someValue"]["variables"]) == "variable {α : Type} [Inhabited α]"
    assert "False" in text_of(entries["Cuts.from_nothing"]["variables"])
    assert "variables" not in entries["Cuts.bySteps"]


def test_a_generated_definition_links_to_what_it_uses(entries):
    assert [name for *_, name in entries["Generated.twin"]["code"]["links"]] == ["Nat", "Generated.seed"]
