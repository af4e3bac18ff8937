"""Walks over any graph of names, with no recursion."""

from collections import deque
from collections.abc import Callable, Iterable

Successors = Callable[[str], Iterable[str]]


def closure(roots: Iterable[str], successors: Successors) -> set[str]:
    reached = set(roots)
    pending = list(reached)
    while pending:
        for name in successors(pending.pop()):
            if name not in reached:
                reached.add(name)
                pending.append(name)
    return reached


def used_first(roots: Iterable[str], successors: Successors) -> list[str]:
    """All that the roots reach, each after its successors wherever no cycle forbids it."""
    order: list[str] = []
    seen: set[str] = set()
    stack = [("", iter(roots))]
    while stack:
        following = next((each for each in stack[-1][1] if each not in seen), None)
        if following is None:
            order.append(stack.pop()[0])
        else:
            seen.add(following)
            stack.append((following, iter(successors(following))))
    return order[:-1]


def shortest_path(start: str, goal: str, successors: Successors) -> list[str] | None:
    came_from = {start: start}
    queue = deque([start])
    while queue and goal not in came_from:
        name = queue.popleft()
        for following in successors(name):
            if following not in came_from:
                came_from[following] = name
                queue.append(following)
    if goal not in came_from:
        return None
    path = [goal]
    while path[-1] != start:
        path.append(came_from[path[-1]])
    return path[::-1]
