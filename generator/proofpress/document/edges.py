"""The paths of a board's edges, which go round what lies between their ends."""

from collections.abc import Collection
from typing import Protocol

MOST_AVOIDED = 300
"""Among more siblings than this, an edge passes behind them."""

_CLEARANCE = 1.5


class Rectangle(Protocol):
    x: float
    y: float
    width: float
    height: float


def path_between(user: Rectangle, used: Rectangle, siblings: Collection[Rectangle]) -> str:
    """In SVG, from the side of one that faces the other."""
    down = 1 if used.y + used.height / 2 >= user.y + user.height / 2 else -1
    start, end = user.y + user.height * (down > 0), used.y + used.height * (down < 0)
    top, bottom = sorted((start, end))
    near = siblings if len(siblings) <= MOST_AVOIDED else ()
    between = [
        each for each in near if each.y < bottom and each.y + each.height > top and each not in (user, used)
    ]
    if not between:
        first, last = (_lean(user, _middle(used)), start), (_lean(used, _middle(user)), end)
        return f"M{_point(*first)}{_curve(first, last, down)}"
    lane = _free_lane(_middle(used), between)
    first, last = (_lean(user, lane), start), (_lean(used, lane), end)
    upper = max(min(each.y for each in between), top + 3)
    lower = min(max(each.y + each.height for each in between), bottom - 3)
    entry, exit_ = ((lane, y) for y in (upper, lower)[::down])
    return f"M{_point(*first)}{_curve(first, entry, down)}V{exit_[1]:.1f}{_curve(exit_, last, down)}"


def _middle(shape: Rectangle) -> float:
    return shape.x + shape.width / 2


def _lean(shape: Rectangle, towards: float) -> float:
    """So that the edges of one shape fan out."""
    reach = shape.width * 0.35
    return _middle(shape) + max(-reach, min(reach, (towards - _middle(shape)) / 2))


def _free_lane(wanted: float, obstacles: Collection[Rectangle]) -> float:
    """The nearest upright line that meets none of them. Edges to one shape so tend to share it."""
    spans: list[list[float]] = []
    for left, right in sorted((each.x - _CLEARANCE, each.x + each.width + _CLEARANCE) for each in obstacles):
        if spans and left < spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], right)
        else:
            spans.append([left, right])
    blocking = next((span for span in spans if span[0] < wanted < span[1]), [wanted])
    return min(blocking, key=lambda x: abs(x - wanted))


def _point(x: float, y: float) -> str:
    return f"{x:.1f} {y:.1f}"


def _curve(first: tuple[float, float], last: tuple[float, float], down: int) -> str:
    bend = down * max(abs(last[1] - first[1]) / 2, 2)
    return f"C{_point(first[0], first[1] + bend)} {_point(last[0], last[1] - bend)} {_point(*last)}"
