import json
import subprocess
import sys

import pytest

from support.projects import LeanProject, entries_of, proofpress


def test_query_lists_what_is_used_before_its_users(traps):
    assert traps.query("tcb(Base.one_not_prime) except trusted") == [
        "Base.Divides",
        "Base.Prime",
        "Base.one_not_prime",
    ]
    assert traps.run("query", "sorry and ns(Base)").stdout == ""


def test_a_mistaken_query_exits_2_and_points_at_the_name(traps):
    sentence, _, pointer = traps.refusal("query", "all and tcb(Base.Prim)").splitlines()
    assert "Did you mean Base.Prime" in sentence
    assert pointer == "  " + " " * len("all and tcb(") + "^"


def test_show_resolves_a_folded_name(traps):
    shown = json.loads(traps.run("show", "Base.Money.cents", "--json").stdout)
    assert (shown["name"], shown["kind"], shown["file"]) == ("Base.Money", "structure", "Traps/Base.lean")
    assert shown["source"] == "structure Money where\n  cents : Nat"
    assert shown["context"] == ["namespace Base"]
    assert "Base.addMoney" in shown["used_by"]
    assert len(shown["version"]) == 64


def test_show_cuts_proofs_and_says_what_it_did_not_read(traps):
    text = traps.run("show", "Base.seven").stdout
    assert "⟨7, …⟩" in text
    assert "Its proof:     Base.scaffold_pos" in text
    assert "was not read" in traps.run("show", "Nat").stdout


def test_why_gives_the_path(traps):
    lines = traps.run("why", "Base.add_swap", "Base.roundDown").stdout.splitlines()
    assert lines == ["Base.add_swap", "  → Base.addMoney  (statement)", "  → Base.roundDown  (body)"]


def test_why_exits_1_for_what_only_a_proof_uses(traps):
    answer = json.loads(traps.run("why", "Base.seven_val", "Base.scaffold_pos", "--json", exit_code=1).stdout)
    assert answer["rests_on"] is False
    assert answer["path"][-1] == {"name": "Base.scaffold_pos", "sites": ["proof"]}


def test_export_takes_the_format_from_the_file_and_obeys_pins(example, tmp_path):
    example.run("export", "statements", "-o", tmp_path / "new" / "out.json")
    names = list(entries_of(json.loads((tmp_path / "new" / "out.json").read_bytes())))
    assert names[0] == "Primes.Prime"
    assert names[-3:] == ["Primes.unbounded", "Primes.fundamental", "Primes.sqrt_irrational"]


def test_the_json_of_a_document(example, tmp_path):
    (tmp_path / "proofpress.toml").write_text(
        'authors = ["A", "B", "C"]\n[document]\nmargin = 30\nfontSize = 10'
    )
    document = example.document("--review", tmp_path, "--scope", "tcb(Primes.unbounded)", "--font-size", "12")
    settings = {"paper": "a4", "margin": 30, "fontSize": 12, "codeSize": 8.5, "contents": True}
    assert (document["version"], document["settings"]) == (10, settings)
    assert document["count"] == {"declarations": 2, "sections": 1, "notes": 0}
    head = document["head"]
    assert (head["title"], head["author"]) == ("What Primes.unbounded rests on", "A, B and C")
    assert (head["toolchain"], head["fingerprint"]) == ("Lean 4.33.0", example.graph.build.id)
    assert head["trusted"]["standardAxioms"] == ["propext", "Classical.choice", "Quot.sound"]
    assert [share["name"] for share in head["outside"]["by"]] == ["Init"]
    code = entries_of(document)["Primes.unbounded"]["code"]
    assert (code["from"], code["proofElided"], code["lines"][-1][-1]) == ("source", True, ["elided", ":= …"])


def test_the_head_names_the_commit_and_any_change_since(tmp_path):
    project = LeanProject.made(tmp_path, {"Demo.lean": "def a := 1\n"}).lake_build()
    commit = project.commit()
    assert project.document()["head"]["commit"] == {"hash": commit, "branch": None}
    project.write({"Demo.lean": "def a := 2\n"}).lake_build()
    assert f"{commit} + uncommitted changes" in project.export("md").decode()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("statement -o a.md", "Did you mean statements?"),
        ("euclid --scope all -o a.md", "only one of"),
        ("-o a.txt", "--format"),
        ("-o a.pdf --margin 5", "from 10 to 40"),
        ("-o a.pdf --scope sorry", "holds no declaration"),
        ("-o a.pdf --review nowhere", "there is no folder"),
    ],
)
def test_a_mistaken_export_writes_nothing(example, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in example.refusal("export", *arguments.split())
    assert not any(tmp_path.iterdir())


def test_an_export_never_replaces_a_source(example, tmp_path):
    (tmp_path / "Work.lean").write_text("mine")
    assert "not overwritten" in example.refusal("export", "--format", "md", "-o", tmp_path / "Work.lean")
    assert (tmp_path / "Work.lean").read_text() == "mine"


def test_the_project_is_found_upwards(traps, monkeypatch):
    monkeypatch.chdir(traps.folder / "Traps")
    assert proofpress("query", "decl(Base.Prime)").stdout == "Base.Prime\n"


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "proofpress", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "export" in result.stdout
    assert not [name for name in ("typst", "jinja2", "rich", "rustworkx", "msgspec") if name in result.stderr]
