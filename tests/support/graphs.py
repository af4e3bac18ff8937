"""Graphs and documents made without Lean, for the layers that do not need it."""

import itertools
from collections import defaultdict

from proofpress.document.compose import Composer
from proofpress.document.scope import scope_of
from proofpress.document.view import Settings, View
from proofpress.graph.graph import Graph
from proofpress.graph.model import BODY, Build, Declaration, Module
from proofpress.graph.records import Judged, Opinion

_CLOCK = itertools.count()


def declared(name, uses=(), kind="def", module="Demo", **fields):
    """`uses` gives the sites of each reference, or lists those of the body."""
    sites = uses if isinstance(uses, dict) else dict.fromkeys(uses, BODY)
    fields = {"shape": "shape", "statement": f"{name} : Nat"} | fields
    return Declaration(name=name, kind=kind, module=module, uses=sites, **fields)


def graph_of(*declarations, standing=None):
    """The modules under `Demo` are the project."""
    members = defaultdict(list)
    for each in declarations:
        members[each.module].append(each)
    modules = [
        Module(name=name, origin="project" if name.startswith("Demo") else "outside", declarations=inside)
        for name, inside in members.items()
    ]
    build = Build(id="0" * 32, project="demo", roots=["Demo"], modules=modules, toolchain="Lean 4")
    return Graph(build, standing)


def recorded(kind, by="First", agent=False, replaces=(), **fields):
    """Later than every record made before it."""
    number = next(_CLOCK)
    when = {"id": f"r{number}", "at": f"2027-01-01T{number:012}Z"}
    return kind(by=by, agent=agent, replaces=tuple(old.id for old in replaces), **when | fields)


def opinion(declaration, verdict="approve", **fields):
    judged = Judged(source="", statement=declaration.statement, shape=declaration.shape, names=())
    bound = {
        "name": declaration.name,
        "version": declaration.version,
        "recipe": 1,
        "build": "",
        "judged": judged,
    }
    return recorded(Opinion, verdict=verdict, **bound | fields)


def document_of(graph, scope="all", settings=None, **arrangement):
    held = scope_of(graph, "view", View(scope=scope, **arrangement), lenient=True)
    return Composer(graph, settings=settings or Settings()).view_document(held)


def documented(doc, **fields):
    """A document of one declaration."""
    return document_of(graph_of(declared("subject", doc=doc, **fields)))
