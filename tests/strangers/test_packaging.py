"""A wheel, an sdist and a git address each give a Proofpress that works outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version

import pytest

from support.pdfs import Pdf
from support.projects import REPOSITORY, LeanProject

SHIPPED = {
    "generator/proofpress": "proofpress",
    "templates": "proofpress/templates",
    "styles": "proofpress/styles",
}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository of what a package is made from, with its sdist, and the wheel that this gives."""
    project, left_out = LeanProject(tmp_path_factory.mktemp("checkout")), ("__pycache__", "*.egg-info")
    for folder in ("generator", "templates", "styles"):
        shutil.copytree(
            REPOSITORY / folder, project.folder / folder, ignore=shutil.ignore_patterns(*left_out)
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(REPOSITORY / name, project.folder)
    project.commit()
    project.call(sys.executable, "-m", "build", "--no-isolation")
    return project


@pytest.mark.parametrize("source", ["*.whl", "*.tar.gz", "git"])
def test_it_installs_and_builds_a_site_with_pdfs(checkout, primes, tmp_path, source):
    given = (
        f"git+{checkout.folder.as_uri()}" if source == "git" else next(checkout.folder.glob(f"dist/{source}"))
    )
    # Its dependencies are those of the tests, so no registry is needed.
    options = (
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--no-compile",
        f"--target={tmp_path / 'lib'}",
    )
    primes.call(sys.executable, "-m", "pip", "install", *options, given)

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "lib")}
        return subprocess.check_output(command, cwd=primes.folder, env=environment, text=True)

    places = (
        "from proofpress.publish import resources as r; print(r.__file__, r.STYLES, r.TEMPLATES, sep='\\n')"
    )
    assert [line.startswith(str(tmp_path)) for line in run(sys.executable, "-c", places).splitlines()] == [
        True
    ] * 3
    assert run(tmp_path / "lib/bin/proofpress", "--version") == f"proofpress {version('proofpress')}\n"
    primes.edit("review/proofpress.toml", "sample data", f"made from {source}")
    run(tmp_path / "lib/bin/proofpress", "build")
    assert Pdf((primes.folder / "_site/views/euclid.pdf").read_bytes()).holds(f"made from {source}")


def test_the_wheel_holds_every_file_and_licence(checkout):
    with zipfile.ZipFile(next(checkout.folder.glob("dist/*.whl"))) as wheel:
        held = set(wheel.namelist())
        about = wheel.read(next(name for name in held if name.endswith("/METADATA"))).decode()
    for folder, package in SHIPPED.items():
        assert {
            package + name.removeprefix(folder) for name in checkout.git("ls-files", folder).split()
        } <= held
    assert {
        "proofpress/py.typed",
        "proofpress/lean/programs/Reader.lean",
        "proofpress/styles/fonts/JuliaMono-OFL.txt",
    } < held
    assert "License-Expression: Apache-2.0" in about
