"""Where something is on the site."""

from urllib.parse import urlencode

from proofpress.base.errors import InputError, NotFoundError, nearest
from proofpress.graph.graph import Graph
from proofpress.graph.selection import select
from proofpress.operations.project import Project
from proofpress.operations.publishing import view_page
from proofpress.publish.addresses import file_stems, fragment, module_pages
from proofpress.server.exports import scope_in
from proofpress.server.room import Place

MODES = {
    "plain": "tcb",
    "tcb": "tcb",
    "deps": "uses",
    "uses": "uses",
    "apps": "users",
    "users": "users",
    "keys": "keys",
}
"""The board's word for each."""


def address_of(graph: Graph, name: str) -> str:
    page = module_pages(graph).get(graph[name].module)
    return page + fragment(name) if page and graph[name].is_read else "index.html"


def located(project: Project, place: Place, board: dict[str, str]) -> Place:
    """With its names checked, and its address and words filled in. `board` adds to a board's address."""
    graph, views = project.current().graph, project.review.views
    name = place.declaration = place.declaration and graph.resolve(place.declaration)
    if place.selection:
        select(graph, place.selection)
    page, shown, place.in_words = "index.html", set[str](), "the front page"
    if place.targets:
        target = graph.resolve(place.targets[0])
        if target not in graph.standing.targets:
            raise InputError(f"{target} is not a target. Look at it with sel.")
        page = f"targets/{file_stems(graph.standing.targets)[target]}.html"
        shown, place.targets, place.in_words = graph.review_set(target), [target], f"the report on {target}"
    elif place.view and not scope_in(place.view):
        if place.view not in views:
            raise NotFoundError(f"There is no view named {place.view[:80]}.", nearest(place.view, views))
        page, place.in_words = f"views/{file_stems(views)[place.view]}.html", f"the view {place.view}"
        if (
            not views[place.view].build
            and not (held := view_page(graph, place.view, views[place.view])).absence
        ):
            shown = held.scope.printed
    if name and name not in shown:
        place.address, place.in_words = address_of(graph, name), f"{name}, on its module's page"
    elif name and place.source:
        place.address, place.in_words = page + fragment(name), f"{name}, in {place.in_words}"
    elif shown and (name or board):
        state = {"mode": MODES[place.mode], **({"select": name} if name else {}), **board}
        place.address = f"{page}#board&{urlencode(state)}"
        place.in_words = f"{f'{name}, on ' * bool(name)}the board of {place.in_words}"
    else:
        place.address = page
    return place
