import json
from pathlib import Path

import jsonschema
import pytest

from support.agents import connected
from support.projects import files_in


def counts(project):
    targets = project.answer("status")["targets"]
    return [(each["name"], each["verdict"], [m["status"] for m in each["members"]]) for each in targets]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_pre_review_moves_no_count(primes, mode):
    before = counts(primes)
    with connected("--project", primes.folder, mode=mode) as agent:
        entry = agent("entry")
        assert entry["you"]["level"] == "advise" and "mark" not in entry["may"]
        for target in (each["name"] for each in entry["targets"]):
            agent("seek", fingerprints=[f"lean.decl:{target}"])
            start = todo = agent("tcb", target=target, todo=True, keys_first=True, limit=2)
            while todo["left"]:
                read = agent("read", names=[each["name"] for each in todo["members"]], plain=True)[
                    "declarations"
                ]
                assert all(each["source"] and (each["plain"] or each["kind"] == "notation") for each in read)
                opinions = [
                    {"name": each["name"], "version": each["version"], "verdict": verdict, "comment": "Why."}
                    for each, verdict in zip(read, ("comment", "approve"), strict=False)
                ]
                assert agent("advise", opinions=opinions)["recorded"] == len(opinions)
                todo = agent("tcb", target=target, todo=True, keys_first=True, limit=2)
            assert todo["counts"] == start["counts"] and todo["agent_comments"] > start["agent_comments"]
            agent("post", kind="summary", title="Done", fingerprints=[f"lean.decl:{target}"])
        assert agent("seek", kinds=["summary"])["hits"][0]["mine"]
    assert counts(primes) == before
    assert {
        event["who"] for event in primes.answer("activity")["events"] if event["by"] == entry["you"]["name"]
    } == {"agent"}


def test_a_refusal_says_what_is_needed_and_writes_nothing(primes):
    before = files_in(primes.folder)
    with connected("--project", primes.folder, "--as", "Bot", "--level", "read") as agent:
        tools = agent.ask("list_tools").tools
        for each in tools:
            jsonschema.Draft202012Validator.check_schema(each.input_schema)
            assert each.input_schema["type"] == "object"
        needs = {
            each.name: agent(each.name, True)["needs"]
            for each in tools
            if not each.annotations.read_only_hint
        }
        assert needs == dict.fromkeys(
            ["advise", "withdraw", "note", "post", "resolve"], "advise"
        ) | dict.fromkeys(["mark", "pin", "save_view"], "full")
        assert agent("read", True, name="Primes.Prim")["did_you_mean"][0] == "Primes.Prime"
        assert agent("read", names=["Primes.prod"])["declarations"][0]["did_you_mean"] == ["Primes.product"]
        assert agent("export", True, view="euclide")["did_you_mean"] == ["euclid"]
        assert agent("reed", True)["did_you_mean"][0] == "read"
        assert "Did you mean target?" in agent("tcb", True, traget="a")["error"]
        assert "limit" in agent("query", True, query="all", limit=0)["error"]
        assert "margin" in agent("export", True, settings={"margin": 1})["error"]
        assert Path(agent("export", view="euclid", format="pdf")["file"]).read_bytes().startswith(b"%PDF")
        assert json.loads(agent("export", target="Primes.unbounded", format="json")["text"])["report"][
            "complete"
        ]
        (advice,) = (each for each in agent.ask("list_resources").resources if each.name == "advice")
        assert "A pre-review, step by step" in agent.ask("read_resource", advice.uri).contents[0].text
    assert files_in(primes.folder) == before


def test_at_the_highest_level_an_agent_makes_nothing_look_better(completed):
    with connected("--project", completed.folder, "--as", "First", "--level", "full") as agent:
        assert agent("mark", what="trust", name="Demo")["proposal"]
        assert agent("mark", what="target", name="main", on=False)["proposal"]
        assert not agent("mark", what="target", name="helper")["proposal"]
        batch = [{"name": name, "verdict": "approve"} for name in ("helper", "helpr")]
        answer = agent("advise", opinions=batch)
        assert (answer["recorded"], answer["results"][1]["did_you_mean"]) == (1, ["helper"])
        assert "100" in agent("advise", True, opinions=batch * 51)["error"]
        assert agent("tcb", target="helper")["counts"] == {"approved": 1, "unreviewed": 1}
        assert agent("withdraw", name="helper") == {"withdrawn": "helper"}

        # It follows the review, and the sources.
        completed.record("comment", "limit", "-m", "Why five?")
        assert agent("read", name="limit")["status"] == "commented"
        read = agent("read", name="limit")["version"]
        completed.edit("Demo.lean", "Nat := 5", "Nat := 6")
        assert "lake build" in agent("advise", True, name="limit", verdict="approve")["error"]
        completed.lake_build()
        assert "has changed" in agent("advise", True, name="limit", verdict="approve", version=read)["error"]
        assert agent("read", name="limit")["status"] == "stale"
    assert len(completed.answer("status")["proposals"]) == 2
