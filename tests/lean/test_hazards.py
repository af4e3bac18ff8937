"""Each hazard fires where it should and nowhere else, on `projects/hazards`."""

import re

import pytest

from proofpress.graph.assessment import Assessor
from support.projects import SAMPLES, LeanProject

CASE = re.compile(r"/-- Hazards:(.*)-/\ntheorem (\S+)")
CASES = [
    pytest.param(file.stem, found.start(), set(found[1].split()), id=f"{file.stem}.{found[2]}")
    for file in sorted((SAMPLES / "hazards").rglob("*.lean"))
    for found in CASE.finditer(file.read_text(encoding="utf-8"))
]


def hazard_of(project, target):
    (hazard,) = Assessor(project.graph).assess(target).hazards
    return hazard


@pytest.mark.parametrize(("module", "offset", "kinds"), CASES)
def test_the_kinds_that_a_theorem_has(hazards, module, offset, kinds):
    declarations = (each for each in hazards.graph.declarations.values() if each.module.endswith(module))
    (theorem,) = (each for each in declarations if each.span and each.span[0] == offset)
    assert {hazard.kind for hazard in Assessor(hazards.graph).assess(theorem.name).hazards} == kinds


@pytest.mark.parametrize(
    ("target", "name", "words"),
    [
        ("Proofs.sorry_in_a_proof_field", "Proofs.inProof", "A proof in it"),
        ("Proofs.sorry_in_data", "Proofs.inData", "Its definition or statement"),
        ("Proofs.sorry_in_a_library", "Library.unfinished", "trusted library"),
        ("Proofs.library_axiom", "Library.conjecture", "(n : ℕ) : n ≤ n * n"),
        ("Proofs.by_replaced_code", "Proofs.by_replaced_code._native", "in place of `Proofs.honest`"),
        ("Kernel.uses_skipped", "Kernel.skipped", "Only a kernel replay"),
        ("Notation.plus_taken", "Notation.", "takes over `+`"),
        ("Notation.minus_taken", "Notation.", "takes over `-`"),
        ("Notation.library_symbol_taken", "Notation.", "takes over `ℕ`"),
        ("Notation.new_symbol", "Notation.", "The project defines"),
        ("Takeovers.by_an_attribute", "Takeovers.divides", "takes over `∣`"),
        ("Instances.by_a_coercion", "Instances.dropSign", "`Coe Int ℕ`"),
        ("Instances.on_outside_types", "Instances.reversed", "`LT ℕ`"),
        ("Shadows.of_a_library", "Shadows.Even", "expect `Even`"),
        ("Shadows.of_an_exported_name", "Shadows.max", "expect `Max.max`"),
        ("AutoBound.in_a_constructor", "AutoBound.Small", "binds `limt`."),
        ("AutoBound.in_a_field", "AutoBound.Bounded", "binds `bond`."),
        ("Letters.zero_width", "Letters.zero_width", "U+200B"),
    ],
)
def test_a_hazard_names_its_declaration_and_explains_itself(hazards, target, name, words):
    hazard = hazard_of(hazards, target)
    assert hazard.name.startswith(name)
    assert (hazard.path[0], hazard.path[-1]) == (target, hazard.name)
    assert words in hazard.explanation


def test_approvals_complete_a_target_with_an_axiom_but_not_with_a_sorry_or_a_skip(hazards, tmp_path):
    review = ("--review", tmp_path)
    targets = ["Proofs.library_axiom", "Proofs.sorry_in_a_library", "Kernel.uses_skipped"]
    refusal = hazards.record("approve", *targets, "sorryAx", *review, exit_code=2).stderr
    assert "sorryAx cannot be reviewed" in refusal
    assert [hazards.status(name, *review)["state"] for name in targets] == [
        "unfinished",
        "unproved",
        "unchecked",
    ]
    hazards.record("approve", "Library.conjecture", *review)
    assert hazards.status(targets[0], *review)["verdict"].startswith(
        "Complete, assuming 1 non-standard axiom."
    )


def test_dropping_a_weak_argument_does_not_hide_a_kernel_skip(tmp_path):
    weak = '\nweakLeanArgs = ["-Ddebug.skipKernelTC=true"]'
    project = LeanProject.made(tmp_path, {"Demo.lean": "theorem main : 1 = 1 := rfl"})
    project.edit("lakefile.toml", 'name = "Demo"', 'name = "Demo"' + weak).lake_build()
    assert project.edit("lakefile.toml", weak, "").lake_build().status("main")["state"] == "unchecked"


def test_an_unproved_replacement_of_compiled_code_is_a_sorry(tmp_path):
    source = """def one (_ : Nat) := 1
def two (_ : Nat) := 2
@[csimp] theorem swap : @one = @two := sorry
theorem main : one 0 = 2 := by native_decide
theorem other : one 0 = 1 := rfl"""
    project = LeanProject.made(tmp_path, {"Demo.lean": source}).lake_build()
    assert project.status("main")["hazards"][0]["name"] == "swap"
    assert [project.status(name)["state"] for name in ("main", "other")] == ["unproved", "unfinished"]


def test_a_module_that_cannot_be_parsed_does_not_hide_a_kernel_skip(tmp_path):
    opaque = """import Lean
namespace Hidden
scoped notation "½" => 2
end Hidden
macro "reveal" : command => `(open $(Lean.mkIdent `Hidden):ident)
reveal
run_cmd discard (IO.FS.readFile "needed.txt")
set_option debug.skipKernelTC true in
theorem skipped : ½ = 2 := rfl"""
    main = "import Demo.Opaque\ntheorem main : 2 = 2 := skipped"
    files = {"Demo.lean": main, "Demo/Opaque.lean": opaque, "needed.txt": ""}
    project = LeanProject.made(tmp_path, files).lake_build()
    (tmp_path / "needed.txt").unlink()
    assert "could not be parsed" in project.graph["skipped"].gaps[0]
    assert project.status("main")["state"] == "unchecked"


def test_an_option_of_the_same_name_does_not_close_the_switch(tmp_path):
    option = "import Lean\nregister_option mine.skipKernelTC : Bool := { defValue := false }"
    main = """import Demo.Option
set_option debug.skipKernelTC true
set_option mine.skipKernelTC false
theorem main : 1 = 1 := rfl"""
    project = LeanProject.made(tmp_path, {"Demo.lean": main, "Demo/Option.lean": option}).lake_build()
    assert project.status("main")["state"] == "unchecked"
