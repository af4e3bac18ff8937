"""Real Lean projects, and the command line run on them."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from click.testing import CliRunner

from proofpress.cli.main import main
from proofpress.lean.toolchain import TESTED
from proofpress.operations.project import Project

REPOSITORY = Path(__file__).parents[2]
SAMPLES = REPOSITORY / "tests" / "projects"
EXAMPLE = REPOSITORY / "site"


def proofpress(*arguments, exit_code=0, keys=None):
    result = CliRunner().invoke(main, [str(each) for each in arguments], input=keys, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result


def files_in(folder):
    return {str(f.relative_to(folder)): f.read_bytes() for f in sorted(folder.rglob("*")) if f.is_file()}


@dataclass
class LeanProject:
    folder: Path

    @classmethod
    def copied(cls, source, folder):
        shutil.copytree(source, folder, ignore=shutil.ignore_patterns(".lake", "_site"))
        return cls(folder)

    @classmethod
    def made(cls, folder, files):
        """With one library, `Demo`, unless the files hold another lakefile."""
        lakefile = 'name = "demo"\ndefaultTargets = ["Demo"]\n[[lean_lib]]\nname = "Demo"\n'
        project = cls(folder)
        project.write({"lakefile.toml": lakefile, "lean-toolchain": f"leanprover/lean4:v{TESTED}\n"} | files)
        return project

    def write(self, files):
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def call(self, *command):
        result = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout.strip()

    def lake_build(self, *targets):
        self.call("lake", "build", *targets)
        return self

    def git(self, *arguments):
        settings = ["user.name=Test", "user.email=test@example.org", "commit.gpgsign=false"]
        return self.call("git", *(word for each in settings for word in ("-c", each)), *arguments)

    def commit(self):
        self.write({".gitignore": ".lake\n_site\n"})
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message=Change")
        return self.git("rev-parse", "HEAD")

    def run(self, command, *arguments, **options):
        return proofpress(command, "--project", self.folder, *arguments, **options)

    def record(self, command, *arguments, by="First", **options):
        return self.run(command, *arguments, "--as", by, **options)

    def status(self, target, *arguments):
        return json.loads(self.run("status", target, "--json", *arguments).stdout)["targets"][0]

    def answer(self, command, *arguments, **options):
        return json.loads(self.run(command, *arguments, "--json", **options).stdout)

    def approve_all(self, *targets, **options):
        self.record("target", *targets, **options)
        self.record("approve", *{name for target in targets for name in self.statuses(target)}, **options)
        return self

    def rewrite(self, *pairs, file="Demo.lean"):
        """Edits, and compiles."""
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            self.edit(file, old, new)
        return self.lake_build()

    def statuses(self, target):
        return {member["name"]: member["status"] for member in self.status(target)["members"]}

    def edit(self, file, old, new):
        text = (self.folder / file).read_text(encoding="utf-8")
        assert old in text
        return self.write({file: text.replace(old, new)})

    def logs(self):
        return sorted((self.folder / "review" / "log").glob("*"))

    def copy(self, folder):
        """With what is compiled."""
        return LeanProject(shutil.copytree(self.folder, folder))

    def refusal(self, command="query", *arguments):
        return self.run(command, *(arguments or ["all"] * (command == "query")), exit_code=2).stderr

    def query(self, text, *arguments):
        return self.run("query", text, *arguments).stdout.splitlines()

    def export(self, form, *arguments):
        return self.run("export", "--format", form, "-o", "-", *arguments).stdout_bytes

    def document(self, *arguments):
        return json.loads(self.export("json", *arguments))

    def read(self, *roots):
        return Project(self.folder, roots=roots).compiled().graph

    @cached_property
    def graph(self):
        return self.read()


def entries_of(document):
    """The declarations of a document's JSON by name, in order."""
    found = {}
    for item in document["items"]:
        if item["t"] == "section":
            found |= entries_of(item["section"])
        elif item["t"] == "decl":
            found[item["decl"]["name"]] = item["decl"]
    return found


def text_of(code):
    return "\n".join("".join(word for _, word in line) for line in code["lines"])
