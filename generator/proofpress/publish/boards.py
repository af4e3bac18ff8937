"""A drawing as SVG, in a page and as a file."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec
from markupsafe import Markup

from proofpress.document.drawing import Drawing
from proofpress.publish.addresses import fragment
from proofpress.publish.design import Design
from proofpress.publish.lettering import Lettering


class Board(NamedTuple):
    title: str
    drawing: Drawing
    colouring: str
    design: Design
    is_movable: bool = False

    @property
    def links(self) -> str:
        return msgspec.json.encode(self.drawing.links).decode()

    @property
    def legend(self) -> dict[str, list[str]]:
        """What each colouring shows here."""
        shapes = list(self.drawing.root.declarations())
        statuses = {f"{each.mark} {each.status}" for each in shapes if each.status}
        return {"kind": sorted({each.family for each in shapes}), "status": sorted(statuses)}

    def inline(self) -> Markup:
        return Markup(self._svg(fragment, ""))

    def file(self, page: str) -> bytes:
        """Its links lead to a page beside it."""
        return self._svg(lambda name: page + fragment(name), self.design.style("board.css")).encode()

    def _svg(self, address: Callable[[str], str], style: str) -> str:
        values = {"drawing": self.drawing, "colouring": self.colouring, "title": self.title}
        values["is_movable"] = self.is_movable and not style
        return self.design.render("board.svg", address=address, text=Lettering().mono, style=style, **values)
