import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from proofpress.graph.drafts import Draft
from proofpress.graph.records import Author
from proofpress.operations import posting
from proofpress.operations.project import Project
from support.agents import hits, ids, post
from support.projects import files_in

FINDING = {"claim": "It allows 1.", "status": "open", "confidence": 0.8}
RUN = "0a1b2c3d-0000-4000-8000-123456789abc"


def fetched(project, identity):
    (hit,) = hits(project, "--id", identity)
    return hit


def test_a_post_is_a_record_in_a_log_of_its_authors(bare):
    data = {"deep": {"x": [1.5, 2**70, None, "é"]}}
    identity = post(bare, "-m", "Body", "--data", json.dumps(data), "--run-id", RUN, "--budget", "2 hours")
    (log,) = bare.logs()
    assert log.name.startswith("bot-") and log.name.endswith(".posts.agent.jsonl")
    hit = fetched(bare, identity)
    assert (hit["by"], hit["agent"], hit["data"], hit["run_id"], hit["budget"]) == (
        "Bot",
        True,
        data,
        RUN,
        "2 hours",
    )
    bare.run("verify")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--kind", "answer"], "not a kind"),
        (["--title", "é" * 257], "512 bytes; this has 514"),
        (["--title", " "], "needs a title"),
        (["--fingerprint", "lean.version:c37849b6"], "whole version"),
        (["--kind", "finding", "--data", json.dumps(FINDING | {"status": "a\nb"})], "a word or two"),
        (["-m", "x" * 65_537], "65,536 bytes"),
        (["-m", "\udc80"], "not UTF-8"),
        (["--data", "[1]"], "not a JSON object"),
        (["--data", json.dumps({"x": "x" * 16_384})], "16,384 bytes"),
        (["--data", '{"x":' + "[" * 40 + "]" * 40 + "}"], "32 deep"),
        (["--data", '{"sources": ["0123"]}'], "given as a source"),
        (["--data", '{"sources": "0123"}'], "list of the ids"),
        (["--run-id", RUN.upper()], "lowercase UUID"),
        (["--fingerprint", "Git:abc"], "SCHEME:VALUE"),
        (["--fingerprint", "proofpress.mail:x"], "SCHEME:VALUE"),
        (["--fingerprint", "topic"], "from 1 to 1,024"),
        (["--fingerprint", "sha256.file:abc"], "64 lowercase hex"),
        ([f"--fingerprint=topic:{n}" for n in range(33)], "32 fingerprints"),
        ([f"--to={n}" for n in range(9)], "8 recipients"),
        (["--to", "bot"], "its own author"),
        (["--reply-to", "0" * 24], "reply to"),
        (["--supersedes", "a", "--retracts", "b"], "not both"),
        (["--idempotency-key", "k" * 129], "128 bytes"),
        (["--kind", "finding", "--data", '{"claim": "x", "status": "open", "confidence": 2}'], "confidence"),
        (["--kind", "resetwatch", "--data", '{"return_status": "back"}'], "no_return"),
        (["--kind", "version", "-m", "x"], "names a note"),
        (["--kind", "version", "-m", "x", "--note", "gone"], "no note named"),
    ],
)
def test_what_is_past_a_limit_is_refused_and_nothing_is_written(bare, arguments, words):
    assert words in post(bare, *arguments, exit_code=2)
    assert bare.logs() == []


def test_a_key_replays_the_same_content_and_refuses_other(bare, empty_cache):
    def send(*more, by="Bot", **options):
        arguments = ["--kind", "obs", "--title", "T", "--idempotency-key", "k", "--as", by, "--agent", *more]
        return bare.run("post", "--json", *arguments, **options)

    first = json.loads(send("--data", '{"a": 1, "b": 2}').stdout)
    empty_cache()
    assert json.loads(send("--data", '{"b":2,"a":1}').stdout) == first | {"replayed": True} != first
    assert "Idempotency conflict" in send("--data", '{"a": 1, "b": 2}', "--run-id", RUN, exit_code=2).stderr
    assert not json.loads(send(by="Other").stdout)["replayed"]
    assert len(ids(bare, "--kind", "obs")) == 2


def test_a_key_that_is_sent_at_once_by_several_is_written_once(bare):
    def send(_):
        draft = Draft(kind="obs", title="T", idempotency_key="k")
        return posting.post(Project(bare.folder), Author("Bot", True), draft)

    with ThreadPoolExecutor(6) as pool:
        receipts = [*pool.map(send, range(6))]
    assert len({each.id for each in receipts}) == sum(not each.replayed for each in receipts) == 1


def test_only_its_author_corrects_a_post_and_a_finding_on_it_is_marked(bare):
    source = post(bare)
    finding = post(bare, "--data", json.dumps(FINDING | {"sources": [source]}), kind="finding", by="Bot 2")
    assert "source_withdrawn" not in fetched(bare, finding)
    assert "is Bot's" in post(bare, "--retracts", source, by="Bot 2", exit_code=2)
    assert "is Bot's" in post(bare, "--retracts", source, by="bot", exit_code=2)
    heir = post(bare, "--supersedes", source)
    retraction = post(bare, "--retracts", heir)
    assert (fetched(bare, source)["superseded_by"], fetched(bare, heir)["retracted_by"]) == (heir, retraction)
    (hit,) = hits(bare, "allows")
    assert (hit["source_withdrawn"], hit["finding"]) == (True, FINDING | {"confidence": "0.8"})
    assert "was withdrawn" in bare.run("seek", "allows").stdout


def test_a_mailbox_gives_each_post_once_with_its_reason(bare):
    mine = post(bare)
    sources = ["--data", json.dumps({"sources": [mine]})]
    post(bare, "--reply-to", mine)
    sent = [
        post(bare, *arguments, by="Ann")
        for arguments in (["--to=BOT", *sources], ["--reply-to", mine], sources)
    ]

    def mail(*arguments):
        return bare.answer("mailbox", "--as", "Bot", "--agent", *arguments)

    assert [(hit["id"], hit["reason"]) for hit in mail()["hits"]] == [
        *zip(sent, ("to", "reply", "cited"), strict=True)
    ]
    page = mail("--after", sent[0], "--limit", 1)
    assert ([hit["id"] for hit in page["hits"]], page["more"]) == ([sent[1]], 1)
    assert "Bto has recorded nothing" in post(bare, "--to", "Bto", by="Ann", exit_code=0)


def test_a_notes_author_decides_its_versions(bare):
    front = '+++\n# Mine.\nby = "Ann"\n+++\n'
    bare.write({"review/notes/Intro.MD": front + "Old.\n", "review/notes/loose.md": "Old.\n"})
    note = bare.folder / "review/notes/Intro.MD"
    first, second, third = (
        post(bare, "--note", "Intro", "-m", text, kind="version") for text in ("New.", "B.", "C.")
    )
    assert {hit["reason"] for hit in bare.answer("mailbox", "--as", "Ann")["hits"]} == {"version"}
    for other in ("Bot", "Bob"):
        post(bare, "--reply-to", first, kind="go", by=other)
    assert (fetched(bare, first)["decision"], note.read_text()) == ("open", front + "Old.\n")
    post(bare, "--reply-to", second, kind="veto", by="Ann")
    assert "veto already" in post(bare, "--reply-to", second, kind="go", by="Ann", exit_code=2)
    decision = post(bare, "--reply-to", first, kind="go", by="Ann")
    assert (fetched(bare, first)["decision"], note.read_text()) == ("go", front + "New.\n")
    assert "has changed since" in post(bare, "--reply-to", third, kind="go", by="Ann", exit_code=2)
    assert "cannot be taken back" in post(bare, "--retracts", third, exit_code=2)
    assert "cannot be taken back" in post(bare, "--retracts", decision, by="Ann", exit_code=2)
    forgery = post(bare, "--note", "loose", "-m", '+++\nby = "Bot"\n+++\nMine.', kind="version")
    post(bare, "--reply-to", forgery, kind="go")
    assert fetched(bare, forgery)["decision"] == "open"
    post(bare, "--reply-to", forgery, kind="go", by="Bob")
    assert Project(bare.folder).review.notes["loose"].by == ""


def test_a_damaged_log_of_posts_is_reported_and_bears_on_no_status(primes):
    before = primes.answer("status")
    kept = post(primes, title="Whole")
    (log,) = (each for each in primes.logs() if ".posts." in each.name)
    log.write_bytes(log.read_bytes() + b'{"cut')
    found = primes.answer("seek", "whole", "--kind", "post")
    assert ([hit["id"] for hit in found["hits"]], f"{log.name}:2" in found["gaps"][0]) == ([kept], True)
    assert "damaged log" in post(primes, exit_code=2)
    assert primes.answer("status") == before
    assert log.name in primes.run("verify", exit_code=1).stdout


def test_posts_follow_renames_and_not_names(started):
    on_limit = post(started, "--fingerprint", "lean.decl:limit", title="Five is small")
    on_field = post(started, "--fingerprint", "lean.decl:Pair.low", "--idempotency-key", "k")
    assert "Did you mean limit?" in post(started, "--fingerprint", "lean.decl:limt", exit_code=2)
    started.rewrite("limit", "bound")
    for name in ("bound", "limit"):
        assert ids(started, "--fingerprint", f"lean.decl:{name}") == [on_limit, "decl:bound"]
    started.run("keep")
    started.rewrite("theorem helper", "def limit : Bool := true\ntheorem helper")
    assert ids(started, "--fingerprint", "lean.decl:limit") == ["decl:limit"]
    assert hits(started, "five")[0]["fingerprints"] == [{"scheme": "lean.decl", "value": "bound"}]
    assert ids(started, "--fingerprint", "lean.decl:Pair.high")[0] == on_field
    assert [each["id"] for each in started.answer("show", "bound")["posts"]] == [on_limit]
    assert b"Five is small" in started.export("md", "--target", "bound")
    started.edit("Demo.lean", "true", "false")
    found = started.answer("seek", "--fingerprint", "lean.decl:bound")
    assert (found["hits"][0]["id"], "out of date" in found["gaps"][0]) == (on_limit, True)
    assert post(started, "--fingerprint", "lean.decl:Pair.low", "--idempotency-key", "k") == on_field


def test_a_site_shows_posts_and_none_of_their_private_fields(primes):
    named = ["--fingerprint", "lean.decl:Primes.Prime"]
    source = post(primes, *named, title="Taken back")
    version = primes.answer("show", "Primes.product")["version"]
    post(primes, "--fingerprint", f"lean.version:{version}", title="By its version")
    data = json.dumps(FINDING | {"sources": [source], "token": "PRIVATE"})
    private = ["--data", data, "--budget", "PRIVATE", "--run-id", RUN, "--idempotency-key", "PRIVATE"]
    post(primes, *named, *private, "-m", "<script>x</script>", kind="finding", by="Bot Secretive")
    post(primes, "--retracts", source)
    primes.run("build", "--no-pdf")
    files = {name: data.decode(errors="replace") for name, data in files_in(primes.folder / "_site").items()}
    assert not [
        name
        for name, text in files.items()
        if "PRIVATE" in text or RUN in text or ("<script>x" in text and name.endswith("html"))
    ]
    for page in ("modules/Primes.Basic.html", "modules/Primes.Basic.md", "targets/Primes.unbounded~brief.md"):
        assert (
            "It allows 1." in files[page]
            and "was withdrawn" in files[page]
            and "Taken back" not in files[page]
        )
    assert "By its version" in files["targets/Primes.fundamental.html"]
    assert json.loads(files["api/posts.json"])["posts"][1]["sources"] == [source]
    primes.run("build", "--no-pdf", "--anonymous")
    assert not any(
        b"Secretive" in data or b"Sample A" in data for data in files_in(primes.folder / "_site").values()
    )
