import os

import pytest

from support.visualproof import Graph, Site


@pytest.fixture
def graph():
    return Graph()


@pytest.fixture
def site(graph, tmp_path, monkeypatch):
    """With one build and one target, and no Lean to be found."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.defpath)
    site = Site(tmp_path / "site").snapshot(graph)
    site.log("target", name="Demo.Results.main", on=True)
    return site
