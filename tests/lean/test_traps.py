"""The cases of `projects/traps/expected.json`, and others on the same project."""

import json
import re

import pytest

from proofpress.graph.model import BODY, NOTATION, PROOF, STATEMENT
from support.pdfs import Pdf
from support.projects import SAMPLES, entries_of, text_of

EXPECTED = json.loads((SAMPLES / "traps" / "expected.json").read_bytes())


@pytest.mark.parametrize("case", EXPECTED["queries"], ids=lambda case: case["query"])
def test_query(traps, case):
    names = traps.query(case["query"])
    if "count" in case:
        assert len(names) == case["count"]
    else:
        assert set(case["has"]) <= set(names)
        assert set(case["lacks"]).isdisjoint(names)


@pytest.mark.parametrize("form", ["pdf", "html", "md", "json"])
def test_a_document_prints_all_data_and_no_proof(traps, form):
    case = EXPECTED["document"]
    source = (traps.folder / case["source"]).read_text(encoding="utf-8")
    data = traps.export(form, "--scope", case["scope"])
    printed = Pdf(data).text if form == "pdf" else re.sub(r"base64,[^)]*", "", data.decode())
    names = re.compile(r"\b(?:keep|cut)[A-Z]\w*")
    assert set(names.findall(printed)) == {name for name in names.findall(source) if name[0] == "k"}


@pytest.mark.parametrize(("theorem", "kinds"), EXPECTED["hazards"].items())
def test_hazards(traps, tmp_path, theorem, kinds):
    traps.record("target", theorem, "--review", tmp_path)
    found = {hazard["kind"] for hazard in traps.status(theorem, "--review", tmp_path)["hazards"]}
    assert found == set(kinds)


def test_references_have_sites(traps):
    graph = traps.graph
    assert graph["Base.one_not_prime"].uses["Base.Prime"] & STATEMENT
    assert graph["Base.one_not_prime"].uses["Base.scaffold_pos"] == PROOF
    assert graph["Base.seven"].uses["Base.scaffold_pos"] == PROOF
    assert graph["Base.viaTactic"].uses["Base.weight"] == BODY
    assert graph["Base.clamp"].uses["Base.decSmall"] == PROOF
    assert graph["Base.below_self"].uses["Base.«term_≺_»"] == NOTATION


@pytest.mark.parametrize(
    ("folded", "owner"),
    [
        ("Base.Money.mk", "Base.Money"),
        ("Base.Money.cents", "Base.Money"),
        ("Base.Reach.rec", "Base.Reach"),
        ("Base.Light.noConfusion", "Base.Light"),
        ("Base.total.go", "Base.total"),
    ],
)
def test_a_generated_name_stands_for_its_owner(traps, folded, owner):
    assert traps.graph.find(folded) == owner


def test_a_module_declares_what_its_text_does_and_no_more(traps):
    declared = [(each.kind, each.name) for each in traps.graph.modules["Traps.Sealed"].declarations]
    assert declared == [
        ("def", "Sealed.rate"),
        ("def", "Sealed.price"),
        ("theorem", "Sealed.unfinished"),
        ("theorem", "Sealed.price_one"),
    ]
    assert traps.graph["Sealed.price"].doc.strip() == "Price of `n` items."


def test_the_axiom_of_a_native_decision_is_a_declaration(traps):
    (axiom,) = traps.graph["Axioms.by_compiler"].nonstandard_axioms
    assert traps.graph[axiom].kind == "axiom"
    assert "123456 * 1000 % 7 = 3" in traps.graph[axiom].statement
    assert axiom in traps.graph.review_set("Axioms.by_compiler")


def test_verso_documentation_becomes_markdown(traps):
    ((_, doc),) = traps.graph.modules["Traps.«Odd-Module»"].docs
    assert "**Verso** documentation" in doc
    assert traps.graph["Odd.slot_refl"].doc.startswith("The `sorry` is in a field")


def test_a_document_shows_an_auto_bound_variable_and_a_hidden_sorry(traps):
    entries = entries_of(traps.document("--scope", "ns(Axioms)"))
    assert text_of(entries["Axioms.typo"]["variables"]) == "variable {limt : Nat}"
    markdown = traps.export("md", "--scope", "decl(Axioms.rests_on_gap, Axioms.rests_on_oracle)").decode()
    assert "Incomplete: it rests on a sorry." in markdown
    assert "It assumes the axiom Axioms.oracle." in markdown


def test_links_are_placed_rightly_after_astral_characters(traps):
    module = traps.graph.modules["Traps.Proofs"]
    linked = [(module.text[start:end], module.mentions[index][1]) for start, end, index in module.links]
    assert ("pad", "Proofs.pad") in linked
    assert all(name == "Proofs.Unital" or name.endswith(word) for word, name in linked)
