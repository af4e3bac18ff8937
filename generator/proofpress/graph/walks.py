"""Walks over any graph of names, with no recursion."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping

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


def cycles(roots: Iterable[str], successors: Successors) -> list[set[str]]:
    """All that the roots reach, in sets whose members reach each other. Each comes after its successors."""
    order = used_first(roots, successors)
    users: dict[str, list[str]] = {name: [] for name in order}
    for name in order:
        for used in successors(name):
            users[used].append(name)
    found = []
    taken: set[str] = set()

    def free_users(name: str) -> list[str]:
        return [user for user in users[name] if user not in taken]

    for name in reversed(order):
        if name not in taken:
            found.append(closure([name], free_users))
            taken |= found[-1]
    return found[::-1]


def nearest_first(roots: Iterable[str], successors: Successors) -> dict[str, str]:
    """For all that the roots reach, what comes before it on a shortest path. A root has itself."""
    came_from = {root: root for root in roots}
    queue = deque(came_from)
    while queue:
        name = queue.popleft()
        for following in successors(name):
            if following not in came_from:
                came_from[following] = name
                queue.append(following)
    return came_from


def path_to(goal: str, came_from: Mapping[str, str]) -> list[str]:
    """Empty if the goal was not reached."""
    path = [goal] if goal in came_from else []
    while path and came_from[path[-1]] != path[-1]:
        path.append(came_from[path[-1]])
    return path[::-1]
