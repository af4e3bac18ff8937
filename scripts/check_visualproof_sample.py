"""Checks the reader against the logs and views of VisualProof's flt-regular showcase.

    python scripts/check_visualproof_sample.py DIR

The copy has no graph, so one is made up from its TCB baselines and its view's layout. Its reviewers are
that project's demo characters.
"""

import contextlib
import hashlib
import io
import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from proofpress.document.model import Entry, Note, Section, in_reading_order
from proofpress.document.view import Settings
from proofpress.operations.building import build_site
from proofpress.operations.project import Project
from proofpress.operations.publishing import view_document
from proofpress.operations.reviewing import status

VIEW = "vhw9msiv"
NUMBER_THEORY = ("FermatLastTheoremFor", "NumberField", "CyclotomicField", "IsCyclotomicExtension")
OUTLINE = """
    note:n8yxwa6fr NumberTheory RegularPrimes IsRegularPrime IsRegularNumber
    KummersLemma.KummersLemma eq_pow_prime_of_unit_of_congruent note:n00000003 note:n7p0y127o
    Hilbert94 dvd_card_classGroup_of_unramified_isCyclic note:n00000005 Hilbert92 Hilbert92
    CaseI.Statement FltRegular.caseI CaseII.Statement FltRegular.caseII FltRegular flt_regular note:n00000001
"""


def made_up_graph(folder: Path, memory: Path) -> dict[str, object]:
    baselines = json.loads((folder / "tcb-baselines.json").read_bytes())
    versions = {name: version for members in baselines.values() for name, version in members.items()}
    homes = {
        name: place[2] for name, place in json.loads(memory.read_bytes())["module"]["mem"]["nodes"].items()
    }
    homes["exists_not_dvd_spanSingleton_eq"] = "FltRegular.CaseII.AuxLemmas"
    for name in sorted(versions.keys() - homes):
        homes[name] = "Mathlib.NumberTheory.X" if name.startswith(NUMBER_THEORY) else "Mathlib.Algebra.X"
    nodes = [
        {"name": n, "kind": "def", "module": m, "ax": 0, "hash": versions.get(n) or n}
        for n, m in homes.items()
    ]
    index = {name: number for number, name in enumerate(homes)}
    return {
        "modules": [],
        "nodes": nodes,
        "projectCount": sum(home.startswith("FltRegular") for home in homes.values()),
        "edges": [[index[target], index[used], 1] for target in baselines for used in baselines[target]],
        "axioms": [],
        "axiomSets": [[]],
    }


def outline_of(project: Project) -> list[str]:
    found = []
    for _, part in in_reading_order(view_document(project, Settings(), view_id=VIEW).items):
        found += [part.title] if isinstance(part, Section) else []
        found += [part.id] if isinstance(part, Entry | Note) else []
        found += [note.id for note in part.notes] if isinstance(part, Entry) else []
    return found


def main(sample: Path, scratch: Path) -> int:
    folder = Path(shutil.copytree(sample, scratch / "site"))
    # It is named after the view's id in an earlier run of the showcase.
    (memory,) = (folder / "view-memory").iterdir()
    memory = memory.rename(memory.with_stem(hashlib.sha1(VIEW.encode()).hexdigest()[:20]))
    (scratch / "graph.json").write_text(json.dumps(made_up_graph(folder, memory)))
    project = Project(scratch, folder, graph=scratch / "graph.json")
    statuses = {
        each.name: Counter(member.status for member in each.members) for each in status(project).targets
    }
    views = project.review.views
    checks: dict[str, tuple[object, object]] = {
        "damaged lines": ([*project.standing.damage], []),
        "flt_regular": (statuses["flt_regular"], {"approved": 7, "commented": 1}),
        "Kummer's lemma": (
            [(each := statuses["eq_pow_prime_of_unit_of_congruent"])["approved"], each.total()],
            [2, 5],
        ),
        "views, and their flaws": ([view.flaws for view in views.values()], [()] * 6),
        "notes": (len(project.review.notes), 9),
        "builds": (len(project.kept.records), 3),
        "the outline": (outline_of(project), OUTLINE.split()),
    }
    with contextlib.redirect_stderr(io.StringIO()):
        for with_or_without_graph in (project, Project(scratch, folder)):
            build_site(with_or_without_graph, scratch / "out", Settings())
    for what, (found, expected) in checks.items():
        print(f"{what}: {'as expected' if found == expected else f'{found}, and not {expected}'}")
    return any(found != expected for found, expected in checks.values())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(sys.argv[1]), Path(temporary)))
