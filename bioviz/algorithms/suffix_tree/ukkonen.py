"""Ukkonen's construction (1995): phase i adds letter i to every suffix, in linear time overall.

The path to a node spells text[position : position + depth], so no edge stores letters. Leaf j is node j,
and runs to the end of the text from the start: "once a leaf, always a leaf" costs no work.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioviz.core import progress
from bioviz.core.compiled import inline_kernel, kernel

Codes = NDArray[np.uint8]
Records = NDArray[Any]

NONE = -1
# `child` is the first of a node's children, which `sibling` chains in the order of their first `letter`.
NODE = np.dtype([(name, np.int32) for name in ("position", "depth", "letter", "child", "sibling", "link")])
# The active point is `node`, and then part of the edge to `edge`. The new leaf hangs from `fork`.
EXTENSION = np.dtype([(name, np.int32) for name in ("phase", "suffix", "node", "edge", "fork")])
EXTENSIONS_KEPT = 1000
PHASES_PER_CALL = 100_000


def build(text: Codes) -> tuple[Records, Records]:
    """The nodes (leaves, then the root, then inner nodes in order of birth) and the first extensions."""
    root = len(text)
    nodes, log = np.empty(2 * root + 1, NODE), np.empty(EXTENSIONS_KEPT, EXTENSION)
    nodes[root] = (0, 0, 0, NONE, NONE, root)
    node, j, made, logged = root, 0, root + 1, 0
    for start in range(0, root, PHASES_PER_CALL):
        progress.report("Building the suffix tree", start, root)
        stop = min(start + PHASES_PER_CALL, root)
        node, j, made, logged = run_phases(text, nodes, log, start, stop, node, j, made, logged)
    return nodes[:made], log[:logged]


@kernel
def run_phases(
    text: Codes,
    nodes: Records,
    log: Records,
    start: int,
    stop: int,
    node: int,
    j: int,
    made: int,
    logged: int,
) -> tuple[int, int, int, int]:
    """j is the first suffix that has no leaf yet. The active point is the end of text[j:i], below `node`."""
    for i in range(start, stop):
        unlinked = NONE
        while j <= i:
            # Skip and count: the letters are known to be there, so whole edges are passed in one step.
            edge = child_of(nodes, node, text[j + nodes[node].depth])
            while edge != NONE and nodes[edge].depth <= i - j:
                node = edge
                edge = child_of(nodes, node, text[j + nodes[node].depth])

            if edge == NONE:  # rule 2, at a node
                fork = node
            elif text[nodes[edge].position + i - j] != text[i]:  # rule 2, inside an edge
                fork, made = made, made + 1
                split(text, nodes, node, edge, fork, i - j)
            else:  # rule 3: the letter is there already
                fork = NONE
            logged = record(log, logged, i, j, node, edge, fork)

            if unlinked != NONE:  # the node for xα, made one extension ago, links to the node for α
                nodes[unlinked].link = node if fork == NONE else fork
            if fork == NONE:  # then it is there for every shorter suffix too
                break
            add_leaf(text, nodes, fork, j)
            unlinked = NONE if fork == node else fork
            node, j = nodes[node].link, j + 1
    return node, j, made, logged


@inline_kernel
def child_of(nodes: Records, node: int, letter: int) -> int:
    child = nodes[node].child
    while child != NONE and nodes[child].letter < letter:
        child = nodes[child].sibling
    return child if child != NONE and nodes[child].letter == letter else NONE


@inline_kernel
def split(text: Codes, nodes: Records, parent: int, child: int, middle: int, depth: int) -> None:
    """Put a new node on the edge from parent to child."""
    old, new = nodes[child], nodes[middle]
    new.position, new.depth, new.letter, new.child, new.link = old.position, depth, old.letter, child, NONE
    attach(nodes, parent, middle)
    new.sibling = old.sibling
    old.letter, old.sibling = text[old.position + depth], NONE


@inline_kernel
def add_leaf(text: Codes, nodes: Records, parent: int, j: int) -> None:
    leaf = nodes[j]
    leaf.position, leaf.depth, leaf.letter = j, len(text) - j, text[j + nodes[parent].depth]
    leaf.child = leaf.link = NONE
    attach(nodes, parent, j)


@inline_kernel
def attach(nodes: Records, parent: int, new: int) -> None:
    before, after = NONE, nodes[parent].child
    while after != NONE and nodes[after].letter < nodes[new].letter:
        before, after = after, nodes[after].sibling
    nodes[new].sibling = after
    if before == NONE:
        nodes[parent].child = new
    else:
        nodes[before].sibling = new


@inline_kernel
def record(log: Records, logged: int, phase: int, suffix: int, node: int, edge: int, fork: int) -> int:
    if logged == len(log):
        return logged
    entry = log[logged]
    entry.phase, entry.suffix, entry.node, entry.edge, entry.fork = phase, suffix, node, edge, fork
    return logged + 1
