"""The manual's commands run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

from proofpress.server.routes import ROUTES
from support.projects import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]


def test_the_tutorial(tmp_path):
    """A block of text holds lines that the commands before it print."""
    who = {
        f"GIT_{role}_{part}": "a@example.org"
        for role in ("AUTHOR", "COMMITTER")
        for part in ("NAME", "EMAIL")
    }
    environment = (
        os.environ | who | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    )
    blocks = re.findall(
        r"```(sh|text)\n(.*?)```", (REPOSITORY / "docs/tutorial.md").read_text("utf-8"), re.DOTALL
    )
    for kind, block in blocks:
        if kind == "sh":
            command = ["sh", "-e", "-c", block]
            result = subprocess.run(
                command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
            )
            assert result.returncode == 0, result.stdout + result.stderr
        else:
            assert [line for line in block.splitlines() if line not in result.stdout] == [], result.stdout
    assert (tmp_path / "_site/targets/even_add.pdf").is_file()


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        text = re.sub(r"```.*?```|`[^`\n]*\]\([^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            file = page.parent / path if path else page
            assert file.exists(), (page.name, path)
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], (
                page,
                anchor,
            )
    assert all(f"docs/{page.name}" in PAGES[0].read_text("utf-8") for page in PAGES[1:])


def test_every_route_is_in_the_reference():
    reference = (REPOSITORY / "docs/http.md").read_text("utf-8")
    assert {
        path for _, path in ROUTES if path and "tools/" not in path and f"`{path}`" not in reference
    } == set()
