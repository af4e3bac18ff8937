"""Commands that are killed, a disk that fills up, and two builds at once."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from proofpress.publish.output import DRAFTS, INVENTORY
from proofpress.review.folder import ReviewFolder
from support import interrupting
from support.projects import LeanProject, files_in, proofpress

FAULTS = ["kill", "full"]


def interrupted(fault, project, count, *arguments):
    """The project after a whole run, and after each that was stopped."""
    command = [sys.executable, interrupting.__file__, fault, project.folder, str(count), *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    codes = dict(map(str.split, result.stdout.splitlines()))
    assert codes.pop("0") == "0", result.stderr
    assert {"kill": {"-9"}, "full": {"2"}}[fault] == set(codes.values()) - {"0"}, result.stderr
    assert fault == "kill" or "No space left on device. Make room" in result.stderr
    stopped = [(LeanProject(Path(f"{project.folder}-{stop}")), code == "0") for stop, code in codes.items()]
    return LeanProject(Path(f"{project.folder}-0")), stopped


def site_of(project):
    return {
        k: v for k, v in files_in(project.folder / "_site").items() if not k.startswith((DRAFTS, INVENTORY))
    }


@pytest.mark.parametrize("fault", FAULTS)
def test_a_build_that_stops_leaves_a_whole_site(primes, fault):
    primes.run("build", "--no-pdf")
    before = site_of(primes.write({"_site/CNAME": "theirs"}))
    primes.edit("review/proofpress.toml", "sample data", "an example")
    (primes.folder / "review/views/euclid.toml").rename(primes.folder / "review/views/other.toml")
    whole, stopped = interrupted(fault, primes, 8, "build", "--no-pdf")
    after = site_of(whole)
    for project, is_done in stopped:
        left = site_of(project)
        assert all(data in (before.get(path), after.get(path)) for path, data in left.items())
        assert left.keys() >= before.keys() or left.keys() >= after.keys()
        assert fault == "kill" or left == (after if is_done else before)
        project.run("build", "--no-pdf")
        assert files_in(project.folder / "_site") == files_in(whole.folder / "_site")


def said_in(project):
    review = ReviewFolder(project.folder / "review")
    standing, (threads, damage) = review.standing(), review.posts()
    assert not [*standing.damage, *damage, *review.kept.unreadable]
    assert not any(map(review.kept.damage, review.kept.records.values()))
    assert all(each.build in review.kept.by_id for each in standing.records if each.build)
    assert all((review.library / sha).is_file() for sha in standing.files)
    return {each.id for each in standing.records}, len(standing.records) + len(threads.posts) + len(
        review.notes
    )


@pytest.mark.parametrize(
    "command",
    [
        "approve Primes.product",
        "comment Primes.product -m Why?",
        "withdraw Primes.Prime",
        "target Primes.Prime",
        "key Primes.fundamental Primes.product",
        "trust Primes.Sieve",
        "note Primes.Prime -m Text.",
        "request Primes.Prime -m Why?",
        "post --kind obs --title Seen --idempotency-key once",
        "library add {picture}",
    ],
    ids=lambda command: command.split()[0],
)
def test_a_record_is_whole_or_absent(primes, tmp_path, command):
    Image.new("RGB", (9, 9)).save(tmp_path / "a.png")
    arguments = [*command.format(picture=tmp_path / "a.png").split(), "--as=Sample A"]
    ids, count = said_in(primes)
    for fault in FAULTS:
        copy = primes.copy(tmp_path / fault / "primes")
        whole, stopped = interrupted(fault, copy, 4, *arguments)
        assert said_in(whole)[1] == count + 1
        for project, is_done in stopped:
            now, number = said_in(project)
            assert now >= ids
            assert number in ((count, count + 1) if fault == "kill" else (count + is_done,))
            if number == count:
                proofpress(*arguments, "--project", project.folder)
                assert said_in(project)[1] == count + 1


@pytest.mark.parametrize("fault", FAULTS)
def test_a_build_is_kept_whole_or_not_at_all(started, fault):
    # So that Lean reads it once, and not in each run.
    started.rewrite(":= 5", ":= 6").run("keep", "--review", started.folder.parent / "elsewhere")
    for project, _ in interrupted(fault, started, 5, "keep")[1]:
        said_in(project)
        project.run("keep")
        assert len(ReviewFolder(project.folder / "review").kept.by_id) == 2
        assert not [*project.folder.glob("review/**/*.tmp")]


def test_two_builds_at_once_leave_one_whole_site(primes, empty_cache):
    empty_cache()
    command = [sys.executable, "-m", "proofpress", "build", "--no-pdf", "--project", primes.folder]
    builds = [subprocess.Popen([*command, *options]) for options in ([], ["--anonymous"])]
    assert [each.wait() for each in builds] == [0, 0]
    left = files_in(primes.folder / "_site")
    shutil.rmtree(primes.folder / "_site")
    is_anonymous = json.loads(left["receipt.json"])["origin"]["options"]["anonymous"]
    primes.run("build", "--no-pdf", *["--anonymous"] * is_anonymous)
    assert left == files_in(primes.folder / "_site")


def test_every_part_of_a_damaged_cache_heals(completed, empty_cache, tmp_path):
    cache = empty_cache()
    completed.run("build")
    files = [file for file in cache.rglob("*") if file.is_file() and "programs" not in file.parts]
    assert {"sites", "pages", "pdfs", "readings", "builds", "audits"} <= {file.parent.name for file in files}
    for number, file in enumerate(files):
        data = file.read_bytes()
        file.write_bytes([b"", data[: len(data) // 2], data[:-3] + b"?!?"][number % 3])
    completed.run("build", "-o", tmp_path / "again")
    assert files_in(tmp_path / "again") == files_in(completed.folder / "_site")


@pytest.mark.parametrize("output", [".", "Primes", "review"])
def test_no_output_folder_costs_a_file(primes, output):
    before = files_in(primes.write({"Primes/api": "a file", "index.html": "theirs"}).folder)
    primes.run("build", "--no-pdf", "-o", primes.folder / output, exit_code=0 if output == "review" else 2)
    assert files_in(primes.folder).items() >= before.items()
