"""The log files, without Lean."""

import json
import subprocess
import sys
import unicodedata

import pytest

from proofpress.base.errors import InputError
from proofpress.graph.records import Author, TargetMark
from proofpress.review.logs import MAX_LINE, read_logs, writing
from support.projects import LeanProject

AUTHOR = Author("Première")


def mark(review, name, author=AUTHOR):
    with writing(review, author) as log:
        return log.append(TargetMark(name=name, on=True))


def log_of(review):
    (file,) = (review / "log").iterdir()
    return file


def test_records_are_appended_to_one_file_for_each_author(tmp_path):
    first = mark(tmp_path, "a")
    before = log_of(tmp_path).read_bytes()
    second = mark(tmp_path, "b")
    assert log_of(tmp_path).read_bytes().startswith(before)
    assert read_logs(tmp_path).records == [first, second]
    mark(tmp_path, "c", Author("../..", is_agent=True))
    assert sorted(file.name.partition(".")[2] for file in (tmp_path / "log").iterdir()) == [
        "agent.jsonl",
        "jsonl",
    ]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("\n", "\n \n").strip(),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "".join(
            json.dumps(json.loads(line), sort_keys=True) + "\n" for line in text.splitlines()
        ),
    ],
    ids=["windows", "blank-lines", "decomposed", "reformatted"],
)
def test_a_log_as_it_may_be_saved_reads_the_same_and_takes_more(tmp_path, saved):
    records = [mark(tmp_path, "a"), mark(tmp_path, "café")]
    log_of(tmp_path).write_bytes(saved(log_of(tmp_path).read_text(encoding="utf-8")).encode())
    records.append(mark(tmp_path, "c"))
    logs = read_logs(tmp_path)
    assert (logs.records, logs.damage) == (records, [])


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (lambda line: line[:-9], "not a whole record"),
        (lambda line: line.replace(b"true", b"false"), "changed after it was written"),
        (lambda line: line.replace(b'"b"', b'"\xff"'), "not a whole record"),
        (lambda line: b"=======", "git conflict"),
        (lambda line: line + b" " * MAX_LINE, "longer than 16 MiB"),
        (lambda line: b"[" * 100_000, "not a whole record"),
    ],
    ids=["cut", "edited", "bytes", "conflict", "long", "nested"],
)
def test_a_damaged_line_is_reported_and_stops_writing_to_its_log(tmp_path, damaged, cause):
    first, _, third = (mark(tmp_path, name) for name in "abc")
    file = log_of(tmp_path)
    lines = file.read_bytes().split(b"\n")
    lines[1] = damaged(lines[1])
    file.write_bytes(b"\n".join(lines))
    logs = read_logs(tmp_path)
    assert logs.records == [first, third]
    assert [line.startswith(f"log/{file.name}:2: ") and cause in line for line in logs.damage] == [True]
    with pytest.raises(InputError, match=f"{file.name}:2"):
        mark(tmp_path, "d")
    assert file.read_bytes() == b"\n".join(lines)
    assert mark(tmp_path, "d", Author("Other")) in read_logs(tmp_path).records


def test_a_log_is_read_whatever_the_case_of_its_ending(tmp_path):
    record = mark(tmp_path, "a")
    log_of(tmp_path).rename(log_of(tmp_path).with_suffix(".JSONL"))
    assert read_logs(tmp_path).records == [record]


def test_a_record_that_could_not_be_read_again_is_not_written(tmp_path):
    with pytest.raises(InputError, match="longer than 16 MiB"):
        mark(tmp_path, "a" * MAX_LINE)
    assert not (tmp_path / "log").exists()


def test_advice_moved_to_a_persons_log_is_damage(tmp_path):
    mark(tmp_path, "a", Author("Model", is_agent=True))
    log_of(tmp_path).rename(tmp_path / "log" / "model-0.jsonl")
    logs = read_logs(tmp_path)
    assert (logs.records, len(logs.damage)) == ([], 1)


def test_a_record_from_the_future_is_refused(tmp_path):
    (tmp_path / "log").mkdir()
    (tmp_path / "log" / "a-0.jsonl").write_text('{"v": 2, "id": "of another kind"}')
    with pytest.raises(InputError, match=r"a-0\.jsonl:1: this is format version 2"):
        read_logs(tmp_path)


def test_a_write_that_fails_leaves_no_part_of_a_line(tmp_path):
    first = mark(tmp_path, "a")
    limit = log_of(tmp_path).stat().st_size + 20
    script = f"""
import pathlib, resource, signal
from proofpress.graph.records import Author, TargetMark
from proofpress.review.logs import writing
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
with writing(pathlib.Path.cwd(), Author({AUTHOR.name!r})) as log:
    resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))
    log.append(TargetMark(name="b", on=True))
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert b"File too large" in result.stderr
    logs = read_logs(tmp_path)
    assert (logs.records, logs.damage) == ([first], [])


def test_one_author_never_conflicts_with_themselves(tmp_path):
    origin = LeanProject(tmp_path / "origin").write({"README": ""})
    review = origin.folder / "review"
    origin.commit()
    mark(review, "base")
    base = origin.commit()
    origin.git("clone", "--quiet", ".", "../clone")
    mark(tmp_path / "clone" / "review", "in a clone")
    LeanProject(tmp_path / "clone").commit()
    for name in ("on a branch", "on another of that name"):
        origin.git("switch", "--force-create", "side", base)
        mark(review, name)
        origin.git("tag", name.replace(" ", "-"), origin.commit())
    origin.git("switch", "main")
    mark(review, "on main")
    origin.commit()
    origin.git("merge", "--no-edit", "on-a-branch", "on-another-of-that-name")
    origin.git("pull", "--no-edit", "--no-rebase", "../clone", "main")
    assert len(read_logs(review).records) == 5
