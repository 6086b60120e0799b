"""Where the nodes of a rooted tree stand. No recursion, so a tree may be thousands of levels deep."""

from collections.abc import Mapping, Sequence

Children = Sequence[Sequence[int]] | Mapping[int, Sequence[int]]


def preorder(children: Children, root: int) -> list[int]:
    order, waiting = [], [root]
    while waiting:
        order.append(node := waiting.pop())
        waiting.extend(reversed(children[node]))
    return order


def spread(children: Children, root: int) -> dict[int, float]:
    """Leaves at 0, 1, 2, ... in reading order, and each parent midway between its outer children."""
    order = preorder(children, root)
    place = {leaf: float(rank) for rank, leaf in enumerate(node for node in order if not len(children[node]))}
    for node in reversed(order):
        if len(children[node]):
            place[node] = (place[children[node][0]] + place[children[node][-1]]) / 2
    return place
