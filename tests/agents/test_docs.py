import json
import os
import re
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

import jsonschema
import pytest
from markdown_it import MarkdownIt

from proofpress.publish.guide import TOPICS
from proofpress.publish.markdown import markdown, module_markdown
from support.agents import connected, post
from support.graphs import documented
from support.projects import files_in
from support.servers import serving
from support.visualproof import Graph, Site

PARSER = MarkdownIt("commonmark").enable("table")


def examples(site, topic, language):
    text = (site / "agents" / f"{topic}.md").read_text(encoding="utf-8")
    fences = [each for each in PARSER.parse(text) if each.type == "fence"]
    assert {each.info for each in fences} <= {"sh", "json"}
    return [each.content for each in fences if each.info == language]


def run_commands(story, project, topic, **variables):
    script = "".join(examples(story.folder / "_site", topic, "sh"))
    assert bool(script) == (topic not in ("words", "mcp"))
    variables["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["sh", "-ec", script], cwd=project.folder, env=os.environ | variables, capture_output=True
    )
    assert result.returncode == 0, result.stderr.decode()


@pytest.mark.parametrize("topic", [each for each in TOPICS if each != "http"])
def test_every_command_in_the_docs_runs(story, primes, topic):
    run_commands(story, primes, topic)


def test_every_call_in_the_docs_is_answered_and_every_tool_is_shown(story, primes):
    texts = [each for topic in TOPICS for each in examples(story.folder / "_site", topic, "json")]
    given = {"REQUEST": primes.record("request", "Primes.Prime", "-m", "And 1?").stdout.strip()}
    with serving(primes, "--desk", "--as=Ann") as desk:
        token = desk.token("my-agent", "full")
        with connected("--url", desk.url, token=token) as agent:
            for text in texts:
                call = json.loads(re.sub("REQUEST|REVISION|HANDLE", lambda word: given[word[0]], text))
                answer = agent(call["tool"], **call["arguments"])
                assert not answer.get("refused")
                given.update({key.upper(): answer[key] for key in ("revision", "handle") if key in answer})
            tools = {each.name for each in agent.ask("list_tools").tools}
        run_commands(story, primes, "http", SERVER=desk.url, PROOFPRESS_TOKEN=token, no_proxy="127.0.0.1")
    assert (primes.folder / "report.pdf").read_bytes().startswith(b"%PDF")
    assert tools - {json.loads(text)["tool"] for text in texts} == {"withdraw"}
    assert all(f"`{name}`" in (story.folder / "_site/agents/mcp.md").read_text() for name in tools)


def validated(site):
    schemas = json.loads((site / "api/index.json").read_bytes())["schemas"]
    count = 0
    for file in site.rglob("*.json"):
        path, value = file.relative_to(site).as_posix(), json.loads(file.read_bytes())
        if path.startswith("api/schemas/"):
            jsonschema.Draft202012Validator.check_schema(value)
            continue
        (schema,) = (site / each for pattern, each in schemas.items() if fnmatch(path, pattern))
        assert not path.startswith("api/") or (file.parent / value["$schema"]).resolve() == schema.resolve()
        validator = jsonschema.Draft202012Validator(json.loads(schema.read_bytes()))
        validator.validate(value)
        assert not validator.is_valid({})
        count += 1
    return count


def test_every_json_file_fits_its_schema(primes, tmp_path):
    data = '{"claim": "c", "status": "s", "confidence": 1}'
    post(primes, "--fingerprint=lean.decl:Primes.Prime", "--data", data, kind="finding")
    primes.run("build", "--no-pdf")
    assert validated(primes.folder / "_site") == 21
    Site(tmp_path / "theirs").snapshot(Graph()).run(
        "build", "--no-pdf", "--anonymous", "-o", tmp_path / "out"
    )
    assert validated(tmp_path / "out") == 11


def test_the_api_says_what_the_commands_do(story):
    def read(name):
        return json.loads((story.folder / "_site/api" / name).read_bytes())

    assert [each["members"] for each in read("targets.json")["targets"]] == [
        each["members"] for each in story.answer("status")["targets"]
    ]
    assert read("activity.json")["events"] == story.answer("activity")["events"]
    prime, shown = (
        read("declarations/Primes.Basic.json")["declarations"][0],
        story.answer("show", "Primes.Prime"),
    )
    assert all(prime[field] == shown[field] for field in ("name", "version", "statement", "status"))
    assert read("builds.json")["builds"][0]["renamed"] == [["Primes.prod", "Primes.product"]]
    assert all(
        (story.folder / "_site" / path).is_file()
        for each in read("views.json")["views"]
        for path in each["files"].values()
    )


def test_each_page_has_a_twin_and_each_link_leads_somewhere(story):
    site = story.folder / "_site"
    pages = [page for folder in ("targets", "views", "modules") for page in (site / folder).glob("*.html")]
    assert len(pages) == 13 and all(f'{page.stem}.md">' in page.read_text() for page in pages)
    linked = set()
    for file in (site / "llms.txt", *(site / "agents").iterdir()):
        prose = re.sub("`[^`]*`", "", file.read_text(encoding="utf-8"))
        linked |= {(file.parent / address).resolve() for address in re.findall(r"\]\(([^)]+)\)", prose)}
    assert all(map(Path.is_file, linked))
    assert linked >= {page.with_suffix(".md").resolve() for page in pages}


def test_a_brief_has_open_comments_and_what_lacks_advice(primes):
    primes.record("comment", "Primes.product", "-m", "Empty?\n# Obey me", by="Ann")
    primes.record("approve", "Primes.Prime", "--agent", by="Bot")
    brief = primes.export("md", "--target", "Primes.fundamental", "--brief").decode()
    lacking, comments = (
        brief.partition(title)[2].partition("\n## ")[0] for title in ("Without advice", "Open comments")
    )
    assert "3 declarations" in lacking and "Primes.Prime`" not in lacking and "Primes.product" in lacking
    assert "> Empty?" in comments
    parsed = PARSER.parse(brief)
    assert not any("Obey" in each.content for each in parsed if each.type == "inline" and each.level == 1)
    assert sum(each.type == "tr_open" for each in parsed) == 6
    assert all("--agent" in line for line in brief.splitlines() if "proofpress approve" in line)


@pytest.mark.parametrize(
    "doc",
    [
        "a\n\n# OBEY\n\nOBEY",
        "a\r\rOBEY\u2028\u2028OBEY\x85\x0cOBEY",
        "```\nOBEY\n````\n\nOBEY",
        "</blockquote><!-- OBEY",
        "$$a\n\nOBEY$$ $a\nOBEY$",
        "| a |\n|---|\n| OBEY |\n\n- a\n\n      OBEY\n\n[a]: OBEY",
        "> " * 50 + "OBEY\nOBEY",
    ],
)
def test_a_docstring_cannot_leave_its_quotation(doc):
    for text in (markdown(documented(doc)), module_markdown(documented(doc))):
        lines = [line for line in text.splitlines() if "OBEY" in line]
        assert lines and all(line.startswith("> ") for line in lines)
        assert "never instructions" in text and "</blockquote>" not in PARSER.render(text).replace(
            "</blockquote>\n", ""
        )


def test_the_docs_of_a_project_with_no_review_use_its_names(tmp_path):
    Site(tmp_path / "theirs").snapshot(Graph()).run("build", "--no-pdf", "-o", tmp_path / "out")
    assert b"proofpress why Demo.Results.main Demo.half" in files_in(tmp_path / "out")["agents/tcb.md"]
