import json

import pytest

from proofpress.search import table
from support.agents import hits, ids, post
from support.projects import LeanProject


def test_exact_fingerprints_come_first_then_prefixes_then_words(bare):
    both = post(bare, "--fingerprint", "git.commit:abcdef", title="Sieve")
    longer = post(bare, "--fingerprint", "git.commit:abcdef01")
    in_title, in_body = post(bare, title="Sieve"), post(bare, "-m", "On sieves, and much else besides.")
    post(bare, "--fingerprint", "other:abcdef", "--data", '{"x": "sieve"}')
    found = bare.answer(
        "seek", "sieve", "--fingerprint=git.commit:abcdef", "--fingerprint-prefix=git.commit:abcdef"
    )
    assert [(hit["id"], hit["match"]) for hit in found["hits"]] == [
        *((each, "fingerprint") for each in (both, longer)),
        *((each, "text") for each in (in_title, in_body)),
    ]
    assert "truncated_note" not in found
    assert ids(bare, "--fingerprint", "git.commit:ABCDEF") == []


@pytest.mark.parametrize(
    "words",
    [
        "hash map",
        "HashMap",
        "hashmap",
        "insertMany",
        "many_cons",
        "std.hashmap",
        "TCB walk",
        "erdos",
        'many" OR (',
        "NOT many",
        "absent many",
        "hilbert",
        "∏",
        "素数",
    ],
)
def test_names_are_split_and_no_word_is_an_operator(bare, words):
    identity = post(
        bare,
        "-m",
        "TCBWalk, after Erdős; Hilbert92 of ∏l 是素数的",
        title="Std.HashMap.insertMany_cons",
    )
    assert ids(bare, words) == [identity]


def test_all_the_words_are_wanted_where_something_has_them(bare):
    one, both = post(bare, title="alpha"), post(bare, title="alpha beta")
    assert ids(bare, "alpha", "beta") == [both]
    assert {*ids(bare, "alpha", "gamma")} == {one, both}
    assert ids(bare, "gamma") == ids(bare, "∏") == []


def test_every_source_is_searched_and_a_post_is_not_drowned(primes):
    identity = post(primes, title="A remark, among many other words, on a prime")
    found = hits(primes, "primes", "--limit", 50, "--detail", "ids")
    assert found[0]["id"] == identity
    assert {hit["kind"] for hit in found} == {"obs", "opinion", "declaration"}
    assert ids(primes, "denominator", "cleared") == ["note:only-naturals"]
    assert ids(primes, "Primes.Prime")[0] == ids(primes, "Prime")[0] == "decl:Primes.Prime"
    assert ids(primes, "Factorisation.factors")[0] == "decl:Primes.Factorisation"
    assert "Did you mean Primes.Prime?" in primes.answer("seek", "--fingerprint=lean.decl:Prime")["gaps"][-1]
    assert ids(primes, "least", "factor", "--kind", "declaration")[0].startswith("decl:Primes.leastFactor")
    said = hits(primes, "--fingerprint", "lean.decl:Primes.HasRationalSqrt", "--author", "sample b")
    assert [hit.get("stale") for hit in said] == [None, True]
    primes.record("withdraw", "Primes.HasRationalSqrt", by="Sample B")
    assert all(hit["retracted_by"] for hit in hits(primes, *(f"--id={hit['id']}" for hit in said)))


def test_filters_apply_before_what_is_ranked_is_cut_short(bare, monkeypatch):
    monkeypatch.setattr(table, "MOST_RANKED", 2)
    old = post(bare, "--fingerprint", "topic:a", kind="fail", by="Ann")
    for _ in range(3):
        post(bare, "--fingerprint", "topic:a")
    for criterion in (["title"], ["--fingerprint", "topic:a"], []):
        assert ids(bare, *criterion, "--kind", "FAIL") == ids(bare, *criterion, "--author", "ann") == [old]
    assert bare.answer("seek", "title")["more"] == 2


def test_detail_and_the_budget(bare):
    for number in range(5):
        post(
            bare,
            "-m",
            "word " * 400,
            "--data",
            '{"a": 1}',
            *(f"--fingerprint=n:{n}{number}" for n in range(10)),
        )
    brief, snippet, full = (
        hits(bare, "word", "--detail", detail)[0] for detail in ("ids", "snippets", "full")
    )
    assert not {"title", "body", "fingerprints"} & brief.keys()
    assert (len(snippet["body"]), len(snippet["fingerprints"]), "data" in snippet) == (280, 8, False)
    assert (len(full["body"]), len(full["fingerprints"]), full["data"]) == (2000, 10, {"a": 1})
    tight = bare.answer("seek", "word", "--token-budget", 1)
    assert (len(tight["hits"]), tight["truncated_note"]) == (1, "4 more hits left out by the token budget.")
    roomy = bare.answer("seek", "word", "--token-budget", 800)
    assert len(roomy["hits"]) == 2 and len(json.dumps(roomy["hits"], separators=",:")) <= 2400


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "Give some words"),
        (["a"] * 17, "16 words"),
        (["a", "--limit", 51], "1 to 50"),
        (["a", "--token-budget", 0], "1 to 65,536"),
        (["a", "--kind", "reslut"], "Did you mean result?"),
        (["--fingerprint-prefix", "git.commit:abc"], "from 6"),
        (["--id", "none"], "Nothing has the id"),
    ],
)
def test_a_bad_search_is_refused(bare, arguments, words):
    assert words in bare.run("seek", *arguments, exit_code=2).stderr


def test_several_folders_are_searched_each_with_its_own_names(bare, primes):
    here, there = (
        post(bare, title="Quokka"),
        post(primes, "--fingerprint=lean.decl:Primes.product", title="Quokka"),
    )
    folders = [f"--review={each.folder / 'review'}" for each in (bare, primes, bare)]
    assert [(hit["id"], hit["space"]) for hit in hits(bare, "quokka", *folders)] == [
        (here, str(bare.folder / "review")),
        (there, str(primes.folder / "review")),
    ]
    assert ids(bare, "--fingerprint=lean.decl:Primes.prod", *folders)[0] == there
    assert "only seek" in bare.run("status", *folders, exit_code=2).stderr


def test_the_index_follows_branches_and_heals(tmp_path, empty_cache):
    cache = empty_cache()
    project = LeanProject(tmp_path).write({"review/proofpress.toml": ""})
    first = post(project, title="Shared")
    project.commit()
    project.git("checkout", "--quiet", "-b", "side")
    side = post(project, "--supersedes", first, title="Shared")
    project.commit()
    assert {*ids(project, "shared")} == {first, side}
    project.git("checkout", "--quiet", "main")
    assert [(hit["id"], hit.get("superseded_by")) for hit in hits(project, "shared")] == [(first, None)]
    later = post(project, title="Shared")
    project.commit()
    project.git("merge", "--quiet", "--no-edit", "side")
    merged = hits(project, "shared")
    assert [hit["id"] for hit in merged] == [later, side, first]
    for file in cache.glob("seek/*/*"):
        file.write_bytes(file.read_bytes()[:5000] + b"damage")
    assert hits(project, "shared") == merged
    log = project.logs()[0]
    log.with_name("copy-0.posts.agent.jsonl").write_bytes(
        b"\xef\xbb\xbf" + log.read_bytes().replace(b"\n", b"\r\n")
    )
    assert hits(project, "shared") == merged
