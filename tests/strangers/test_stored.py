"""What an earlier release stored opens whole. No file in `stored/` may change: a new format adds another.

The opinions in them are model-written sample data.
"""

import bz2
import json
import shutil
import tomllib
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from proofpress.graph.records import Record
from proofpress.publish.receipt import SiteReceipt
from proofpress.publish.stamp import stamp_in
from proofpress.review.folder import ReviewFolder
from proofpress.review.logs import read_logs
from proofpress.server.access import Access
from support.projects import LeanProject, files_in


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("stored") / "format-1.zip", tmp_path / "demo")
    return LeanProject(tmp_path / "demo")


@pytest.fixture
def review(stored):
    return ReviewFolder(stored.folder / "review")


def assert_holds(read, written):
    """What was read may have gained fields, and has lost none."""
    read = json.loads(msgspec.json.encode(read))
    if isinstance(written, dict):
        fields = {key.replace("_", "").lower(): value for key, value in read.items()}
        for key, value in written.items():
            if (key, value) not in (("v", 1), ("version", 1)):
                assert_holds(fields[key.replace("_", "").lower()], value)
    elif isinstance(written, list):
        for each, original in zip(read, written, strict=True):
            assert_holds(each, original)
    else:
        assert read == written


def test_every_kind_of_record(review):
    logs, (threads, damage) = read_logs(review.path), review.posts()
    assert logs.damage == damage == []
    assert {*map(type, logs.records)} == {*get_args(Record)}
    read = {each.id: each for each in (*logs.records, *threads.posts.values())}
    for data in files_in(review.path / "log").values():
        for line in map(json.loads, data.splitlines()):
            assert_holds(read.pop(line["id"]), line)
    assert not read


def test_the_files_that_people_type(review):
    assert_holds(review.configuration, tomllib.loads((review.path / "proofpress.toml").read_text()))
    assert_holds(review.views["claim"], tomllib.loads((review.path / "views/claim.toml").read_text()))
    assert len(review.notes) == 2
    for name, note in review.notes.items():
        _, head, text = (review.path / "notes" / f"{name}.md").read_text().split("+++\n")
        assert_holds(note, tomllib.loads(head))
        assert note.text.strip() == text.strip()


def test_kept_builds(review):
    kept = review.kept
    assert (len(kept.by_id), kept.unreadable) == (2, [])
    for name, record in kept.records.items():
        assert_holds(record, json.loads((review.path / "builds" / f"{name}.json").read_bytes()))
        assert not kept.damage(record)
        for module, digest in zip(kept.build(record).modules, kept.digests(record), strict=True):
            packed = (review.path / "builds/blobs" / f"{digest}.json.bz2").read_bytes()
            assert_holds(module, json.loads(bz2.decompress(packed)))


def test_the_review_says_what_it_said(stored):
    members = ["Pair", "instAddPair", "termStep", "double", "limit", "raised", "main"]
    assert stored.statuses("main") == dict.fromkeys(members, "approved")
    assert stored.statuses("side") == {"word": "stale", "side": "unreviewed"}
    assert [(each["name"], each["archived"]) for each in stored.answer("lost", "--all")["lost"]] == [
        ("dropped", True)
    ]
    assert [each["name"] for each in stored.answer("requests")["requests"]] == ["double"]
    assert stored.answer("diff")["renamed"] == [["bumped", "raised"], ["spare", "extra"]]
    assert "58 verified, 0 reconstructed, 0 damaged" in stored.run("verify").stdout
    page = stored.export("md", "claim").decode()
    assert all(text in page for text in ("A note on", "A note in a cluster", "A picture", "Theorem 1"))


def test_an_earlier_site_is_replaced(stored):
    receipt = (stored.folder / "_site/receipt.json").read_bytes()
    assert_holds(msgspec.json.decode(receipt, type=SiteReceipt), json.loads(receipt))
    (stored.folder / "review/views/claim.toml").unlink()
    stored.run("build", "--no-pdf")
    assert not (stored.folder / "_site/views/claim.md").exists()


def test_the_receipt_of_a_document(stored):
    exports = files_in(stored.folder / "exports")
    for name, data in exports.items():
        assert stamp_in(data).form == Path(name).suffix[1:]
        assert_holds(stamp_in(data).receipt, json.loads(exports["side.json"])["receipt"])


def test_who_may_come_to_a_desk(stored):
    access = Access(stored.folder / "desk", "Sample A")
    person, agent = access.grant_of("ppp_sample"), access.grant_of("ppa_sample")
    assert (person.name, person.agent, person.level) == ("Sample B", False, "full")
    assert (agent.name, agent.agent, agent.level, agent.made_by) == (
        "Sample agent",
        True,
        "advise",
        person.id,
    )
