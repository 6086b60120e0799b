"""Algorithms beside the usual libraries: `python -m benchmarks.peers [lesson ...]` prints a Markdown table."""

import pkgutil
import sys
from importlib import import_module

from benchmarks import algorithms
from benchmarks.harness import Case, best_time, time_and_memory


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def row(case: Case) -> str:
    ours, result, peak = time_and_memory(case.ours)
    peers = {name: best_time(peer) for name, peer in case.peers.items()}
    others = {name: best_time(peer) for name, peer in (case.also or {}).items()}
    ratio = min(seconds for seconds, _ in peers.values()) / ours
    cells = [
        case.work,
        case.size,
        duration(ours),
        f"{peak / 1e6:.0f} MB",
        ", ".join(f"{name} {duration(seconds)}" for name, (seconds, _) in (peers | others).items()),
        f"{ratio:.2f}×",
        "" if case.target is None else f"{case.target:g}× {'met' if ratio >= case.target else '**missed**'}",
        "yes" if case.agrees(result, next(iter(peers.values()))[1]) else "**no**",
    ]
    return f"| {' | '.join(cells)} |"


def main(names: list[str]) -> None:
    print("| work | size | bioviz | memory | peers | speed-up | target | same result |\n" + "|---" * 8 + "|")
    for name in names or [module.name for module in pkgutil.iter_modules(algorithms.__path__)]:
        for case in import_module(f"benchmarks.algorithms.{name}").cases():
            print(row(case), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
