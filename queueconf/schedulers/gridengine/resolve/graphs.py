"""Walks directed graphs: of groups that nest, and of queues that suspend each other.
Either graph can have cycles, and neither has a limit on its depth, so nothing here recurses.
"""

from collections.abc import Iterable, Mapping

Edges = Mapping[str, Iterable[str]]


def reachable(edges: Edges, starts: Iterable[str]) -> list[str]:
    """Returns the starts and every node that they lead to, nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        for target in edges.get(node, ()):
            if target not in seen:
                seen.add(target)
                found.append(target)
    return found


def dependencies_first(edges: Edges) -> list[str]:
    """Returns each key of `edges` after the nodes that it leads to, except along one edge of each cycle."""
    order, seen = [], set()
    for start in edges:
        stack = [] if start in seen else [(start, iter(edges[start]))]
        seen.add(start)
        while stack:
            following = next((target for target in stack[-1][1] if target in edges and target not in seen), None)
            if following is None:
                order.append(stack.pop()[0])
            else:
                seen.add(following)
                stack.append((following, iter(edges[following])))
    return order


def find_cycles(edges: Edges) -> list[list[str]]:
    """Returns the strongly connected components that have a cycle, by Kosaraju's algorithm."""
    backward: dict[str, list[str]] = {node: [] for node in edges}
    for node, targets in edges.items():
        for target in targets:
            backward.get(target, []).append(node)
    found, seen = [], set()
    for start in reversed(dependencies_first(edges)):
        members = [] if start in seen else [start]
        seen.add(start)
        for node in members:
            fresh = [source for source in dict.fromkeys(backward[node]) if source not in seen]
            seen.update(fresh)
            members += fresh
        if len(members) > 1 or (members and start in edges[start]):
            found.append(members)
    return found
