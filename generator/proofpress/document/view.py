"""What a user asks of a document: a view, and the settings that it is printed with."""

from typing import ClassVar, Literal

from msgspec import Struct

from proofpress.graph.records import Region

Point = tuple[float, float]
Clustering = Literal["namespace", "module"]

MAX_PIN = 1e9
SMALLEST_CODE = 6


class View(Struct, frozen=True, kw_only=True):
    scope: str
    title: str = ""
    build: str = ""
    """The start of the id of a kept build, to be printed in place of the present one."""
    clustering: Clustering = "namespace"
    hide: tuple[str, ...] = ()
    """Clusters dissolved into their parents."""
    fold: tuple[str, ...] = ()
    """Clusters that the board shows closed."""
    pins: dict[str, Point] = {}
    """From the centre of the parent cluster; y grows downwards."""
    cluster_pins: dict[str, Point] = {}

    @property
    def flaws(self) -> tuple[str, ...]:
        """What could not be read of it. In a file that a person typed, that is an error instead."""
        return ()

    def __post_init__(self) -> None:
        for name, point in (self.pins | self.cluster_pins).items():
            if not all(abs(value) <= MAX_PIN for value in point):
                raise ValueError(f"the pin of {name} must lie within {MAX_PIN:,.0f} of the centre")


class Carried(Struct, frozen=True, kw_only=True):
    """A file of the library that a note shows or cites."""

    file: str
    """The start of its hash."""
    page: int | None = None
    region: Region | None = None

    def __post_init__(self) -> None:
        check_place(self.page, self.region)


class Prose(Struct, frozen=True, kw_only=True):
    """A note, and where it stands."""

    declaration: str = ""
    cluster: str = ""
    at: Point | None = None
    """From the centre of its cluster."""
    view: str = ""
    """The only one that shows it."""
    files: tuple[Carried, ...] = ()
    by: str = ""
    agent: bool = False
    text: str = ""

    is_light: ClassVar[bool] = False
    """Whether its text has the markup of a comment."""

    def __post_init__(self) -> None:
        if self.declaration and self.cluster:
            raise ValueError("a note stands on a declaration or in a cluster, not both")
        if not all(abs(value) <= MAX_PIN for value in self.at or ()):
            raise ValueError(f"a note must lie within {MAX_PIN:,.0f} of the centre")


def check_place(page: int | None, region: Region | None) -> None:
    if page is not None and page < 1:
        raise ValueError("pages are counted from 1")
    if region and not (0 <= region[0] < region[2] <= 1 and 0 <= region[1] < region[3] <= 1):
        raise ValueError("a region is left, top, right and bottom, each from 0 to 1")


class Settings(Struct, frozen=True, kw_only=True, rename="camel"):
    paper: Literal["a4", "letter"] = "a4"
    margin: int | float = 22
    font_size: int = 11
    code_size: int | float = 8.5
    contents: bool = True

    def __post_init__(self) -> None:
        if not 10 <= self.margin <= 40:
            raise ValueError(f"the margin must be from 10 to 40 mm, not {self.margin:g}")
        if self.font_size not in (10, 11, 12):
            raise ValueError(f"the font size must be 10, 11 or 12, not {self.font_size}")
        if not SMALLEST_CODE <= self.code_size <= 12 or self.code_size * 2 % 1:
            raise ValueError(f"the code size must be from 6 to 12, in halves, not {self.code_size:g}")
