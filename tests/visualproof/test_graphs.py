import json

import pytest

from proofpress.visualproof.sources import value_in
from support.projects import LeanProject, entries_of, proofpress, text_of
from support.visualproof import BASIC, BODY, GRAMMAR, PROOF, STATEMENT, range_of

HALF, EVEN, MAIN = "Demo.half", "Demo.Even", "Demo.Results.main"


def codes(document):
    return {name: text_of(entry["code"]) for name, entry in entries_of(document).items()}


@pytest.mark.parametrize(
    "text",
    [
        "theorem a : p ¦:= h",
        '/-- := by -/ @[simp] private lemma a (n : Nat := 2) -- :=\n  : f ":=" = ⟦{ x := 1 }⟧ ¦:= by simp',
        "theorem a : let x := 1; have y := 2; letI z := 3; x = y ¦:= rfl",
        "theorem a : P ¦where\n  x := 1",
        "theorem a : ∀ n, p n\n  ¦| 0 => h\n  | _ => k",
        "theorem a :\n    |x| = sum fun i => i ¦:= h",
        "theorem a : match n with\n  | 0 => p\n  | _ => q ¦:= h",
        "theorem a : f = fun\n  | 0 => 1\n  | _ => 2 ¦:= h",
        "theorem a : x = by exact 1 := h",
        "theorem a : m = do\n  x := 1\n  pure x := h",
        "theorem a : x ∈ ]0, 1[ := h",
        "theorem a : x := 5 ⇓ False := by simp",
        "theorem a : x := 5; while b do c ⇓ s := h",
        "theorem a : ∀ n, x := n ⇓ s\n  | 0 => h",
        "theorem a : h = calc 1 = 1 := rfl := k",
        'theorem a : s!"{f ":="}" = t := rfl',
        "theorem a : letI' x := 1; p ¦:= have y := 2; calc a = b := h",
        "theorem a : p ¦:= by obtain x := h",
        "alias a := b",
        "def a := 1",
    ],
)
def test_a_theorem_is_cut_at_its_value_or_not_at_all(text):
    assert value_in(text.replace("¦", "")) == (text.index("¦") if "¦" in text else None)


def test_theorems_are_cut_and_definitions_left_whole(site):
    document = site.document()
    assert codes(document)[MAIN] == "theorem main : Even 4 := …"
    assert codes(document)["Demo.small"] == "def small : Fin 5 := ⟨half 4, by cutProof⟩"
    assert any("no proof ranges, so definitions are printed whole" in gap for gap in document["gaps"])
    assert [link[2] for link in entries_of(document)[EVEN]["code"]["links"]] == ["Nat", HALF]
    assert document["head"]["provenance"] == "VisualProof's build 1, of 2026-09-07"
    assert document["head"]["toolchain"] == "Lean 4.34.0"


def test_a_text_that_is_not_its_own_gives_way_to_its_statement(site, graph):
    graph.add("Demo.Results.twin", "theorem", "Demo.Main", "Odd 5", {}, at="/-- The")
    graph.add("Demo.half.made", "def", "Demo.Basic", "Int", {}, at="/-- Half")
    graph.add("Demo.astray", "def", "Demo.Basic", "Int", {}, range=[90, 0, 91, 3])
    printed = codes(site.snapshot(graph).document())
    assert printed["Demo.Results.twin"] == "theorem Demo.Results.twin : Odd 5 := …"
    assert (printed["Demo.half.made"], printed["Demo.astray"]) == (
        "def Demo.half.made : Int",
        "def Demo.astray : Int",
    )


def test_a_hypothesis_from_a_section_variable_is_shown(site, graph):
    graph.texts["Demo.Main"] = graph.texts["Demo.Main"].replace("/-- The", "variable (h : False)\n\n/-- The")
    graph.nodes[MAIN]["type"] = "False → Even 4"
    text = site.snapshot(graph).run("export", "--format", "md", "-o", "-").stdout
    assert text.count("**Elaborated:**") == 1
    assert f"{MAIN} : False → Even 4" in text


def test_a_past_build_says_which_texts_it_lacks(site, graph):
    site.snapshot(graph, unkept=["Demo.Basic"], check="places").snapshot(graph.edit(HALF, "/ 2", "/ 3"))
    document = site.document("--version", "2")
    entries = entries_of(document)
    assert codes(document)[HALF] == "def Demo.half : Nat → Nat"
    assert (entries[HALF]["code"]["notKept"], entries[MAIN]["code"]["places"]) == (True, True)
    assert "kept no text" in entries[HALF]["remarks"][0]
    assert (document["head"]["past"]["notKept"], document["head"]["past"]["places"]) == (3, 2)
    assert [len(each["diff"]["changed"]) for each in site.answer("history")["builds"][:2]] == [1, 0]
    assert "n / [-2-]{+3+}" in site.run("diff", "1", "3").stdout
    assert "lists no build 7" in site.run("diff", "7", exit_code=2).stderr


@pytest.mark.parametrize("form", ["extraction", "answer"])
def test_a_saved_graph_gives_the_same_review(site, graph, tmp_path, form):
    site.say(graph, HALF)
    site.say(graph, EVEN, hash=graph.nodes[EVEN]["hash"])
    file = tmp_path / "saved.json"
    file.write_text(json.dumps(graph.extraction() if form == "extraction" else graph.answer(1)))
    assert site.status("--graph", file) == site.status()
    assert codes(site.document("--graph", file)) == codes(site.document())
    assert site.answer("diff", "1", "--graph", file)["changed"] == []
    alone = proofpress("export", "--graph", file, "--format", "json", "-o", "-").stdout
    assert codes(json.loads(alone))[MAIN] == f"theorem {MAIN} : Even 4 := …"
    proofpress("build", "--graph", file, "--no-pdf")
    assert "Leave out --graph" in proofpress("target", MAIN, "--graph", file, "--as", "A", exit_code=2).stderr


def test_proof_ranges_cut_only_the_text_that_they_were_found_in(site, graph, tmp_path):
    graph.nodes["Demo.small"]["proofs"] = [range_of(BASIC, "by cutProof", "cutProof")]
    file = tmp_path / "saved.json"
    file.write_text(json.dumps(graph.extraction(usage=True)))
    document = site.document("--graph", file)
    assert (codes(document)["Demo.small"], document["gaps"][1:]) == ("def small : Fin 5 := ⟨half 4, …⟩", [])
    graph.texts["Demo.Basic"] = BASIC.replace("n / 2", "n / 3")
    file.write_text(json.dumps(graph.extraction(usage=True)))
    assert codes(site.document("--graph", file))[HALF] == "def Demo.half : Nat → Nat"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"schema": 2}, "schema 2"),
        ({"edges": [[0, 99, 1]]}, "does not hold"),
        ({"edges": [0, -1, 1]}, "does not hold"),
        ({"nodes": 1}, "nodes"),
    ],
)
def test_a_file_that_is_no_graph_is_refused(site, graph, tmp_path, change, words):
    (file := tmp_path / "saved.json").write_text(json.dumps(graph.extraction() | change))
    assert words in site.run("status", "--graph", file, exit_code=2).stderr


def test_an_axiom_needs_review_even_with_no_node(site, graph):
    graph.nodes[MAIN]["ax"] = ["propext", "sorryAx", "Far.choice"]
    target = site.snapshot(graph).status()
    assert {each["name"] for each in target["members"]} == {HALF, EVEN, MAIN, "sorryAx", "Far.choice"}
    assert [each["kind"] for each in target["hazards"]] == ["sorry", "axiom"]
    site.run("build", "--no-pdf")


def test_a_kernel_skip_in_a_kept_text_blocks(site, graph):
    graph.texts["Demo.Basic"] += "\nset_option debug.skipKernelTC true\n"
    assert site.snapshot(graph).status()["state"] == "unchecked"


def test_notation_is_in_the_tcb_or_said_to_be_unknown(site, graph):
    graph.texts["Demo.Basic"] += '\nnotation "½" n => half n\n\nsyntax "x" : term\n'
    graph.add("Demo.parser", "notation", "Demo.Basic", "ParserDescr", {}, at="syntax")
    graph.add("Demo.term½", "notation", "Demo.Basic", "ParserDescr", {"Demo.parser": GRAMMAR}, at="notation")
    assert site.snapshot(graph).status()["state"] == "unread"
    graph.nodes[MAIN]["uses"]["Demo.term½"] = STATEMENT
    target = site.snapshot(graph).status()
    assert target["state"] == "unfinished"
    assert [(each["kind"], each["name"]) for each in target["hazards"]] == [("notation", "Demo.term½")]
    assert "Demo.parser" not in site.statuses()


def test_a_module_that_was_not_read_is_unknown_and_completes_nothing(site, graph):
    for name in (HALF, EVEN, MAIN):
        site.say(graph, name)
    site.snapshot(graph, missing=["Demo.Basic"])
    assert site.status()["state"] == "unread"
    difference = site.answer("diff")
    assert (difference["unknown"], difference["removed"]) == (["Demo.Basic"], [])
    assert "could not read 1 module" in site.run("check", exit_code=1).stdout


def test_a_lost_reference_of_a_proof_is_dropped(site, graph):
    graph.nodes[MAIN]["uses"]["Gone"] = PROOF
    assert site.snapshot(graph).status()["state"] == "unfinished"
    graph.nodes[HALF]["uses"]["Gone"] = BODY
    assert site.snapshot(graph).status()["state"] == "unread"


def test_an_older_build_never_stands_in_for_a_damaged_one(site, graph):
    for name in (HALF, EVEN, MAIN):
        site.say(graph, name)
    site.snapshot(graph.edit(HALF, "/ 2", "/ 3"))
    (site.folder / "history/snapshots/2.json.gz").write_bytes(b"cut short")
    assert site.status()["verdict"].startswith("Not known")
    assert "history/snapshots/2.json.gz" in site.run("check", exit_code=1).stdout
    assert "there is no graph" in site.run("build").stderr
    site.run("verify", exit_code=1)


def test_check_fails_where_the_project_has_moved_on(site, graph, tmp_path):
    for name in (HALF, EVEN, MAIN):
        site.say(graph, name)
    texts = {module.replace(".", "/") + ".lean": text for module, text in graph.texts.items()}
    project = LeanProject.made(tmp_path / "project", texts)
    project.run("check", "--review", site.folder)
    project.edit("Demo/Basic.lean", "/ 2", "/ 3")
    assert "Demo/Basic.lean has changed" in project.run("check", "--review", site.folder, exit_code=1).stdout


def test_our_own_opinions_do_not_count_on_its_graph(graph, story, tmp_path):
    graph.add("Primes.Prime", "def", "Demo.Basic", "Prop", {})
    (file := tmp_path / "saved.json").write_text(json.dumps(graph.extraction()))
    assert story.statuses("Primes.Prime")["Primes.Prime"] == "approved"
    assert story.status("Primes.Prime", "--graph", file)["members"][0]["status"] == "stale"
    story.run("build", "--graph", file, "--no-pdf", "-o", tmp_path / "out")
