"""t-SNE."""

from typing import Any

from bioviz.algorithms.tsne import Comparison, descent, divergence, gaussian
from bioviz.pages.tsne import choices
from bioviz.pages.tsne.choices import compared, current, map_names, projection, size
from bioviz.pages.tsne.snippet import snippet
from bioviz.ui import (
    CLASSROOM, FAILURE, REAL, Action, Builtin, Choice, Code, Data, Example, Lesson, Number, Settings, Slider, Stops,
    Tab, Text, Toggle, Try,
)  # fmt: skip
from bioviz.views import tsne as views
from bioviz.views.kit import Figure, parse

FIVE_POINTS = "point x1 x2\na 0 0\nb 1 0\nc 0 2\nd 3 2\ne 3 3"
FIVE_ON_A_LINE = "point y1 y2\na 0 0\nb 1 0\nc 2 0\nd 6 0\ne 7 0"
ONE_BANDWIDTH = ("neighbours", "perplexity", "tables", "kl", "optimise")
MOVING: dict[str, Any] = {"tabs": ("move",), "when": lambda s: s.tab == "move" or choices.is_moved(s)}
OPTIMISED: dict[str, Any] = {"tab": "optimise", "bandwidth": "perplexity"}


def of_point(s: Settings) -> dict[str, Any]:
    return {"point": s.point - 1, "decimals": s.decimals}


def of_kl(s: Settings) -> dict[str, Any]:
    return {"unit": s.unit, "decimals": s.decimals}


def four_bandwidths(s: Settings) -> Figure:
    four = compared(s, tuple(choices.landmarks(s, s.bandwidth)), (("data", "y = x"),))
    return views.bandwidths(four, zoom=s.zoom, **of_point(s))


def kl_curves(s: Settings) -> Figure:
    maps = tuple(map_names(s).items())
    now, curves = compared(s, (current(s),), maps), compared(s, choices.along_sliders(s), maps)
    return views.kl_curves(Comparison(now.table + curves.table), **of_kl(s))


def moved_group(s: Settings) -> Figure:
    maps = {"data": "", "moved": choices.MOVED} | map_names(s)
    table = compared(s, choices.all_landmarks(s), tuple(maps.items()))
    return views.kl_table(table, group=choices.group(s), **of_kl(s))


def clicked_point(s: Settings) -> int | None:
    match parse(s.select):
        case ("point", _, j) | ("bar", j) if 0 <= j < size(s) and j != s.point - 1:
            return int(j) + 1
    return None


def notes(s: Settings) -> list[str]:
    said = [note for note in choices.rows(s).notes if not isinstance(s.stored("points"), Builtin)]
    if s.tab == "move" and choices.has_upload(s):
        said += [
            f"Your projection is matched to the points by {'name' if choices.is_matched_by_name(s) else 'row order'}."
        ]
    return said


LESSON = Lesson(
    idea="t-SNE turns distances into probabilities twice: P in the data, with a Gaussian around each point, and Q in "
    "a flat map, with a heavy-tailed Student t. It then moves the map's points until KL(P‖Q) is small. KL punishes "
    "neighbours that are pulled apart and hardly notices anything else, so trust who is near whom, and not the sizes "
    "of clusters or the gaps between them.",
    examples=[
        Example("two_clusters", CLASSROOM, "Two clusters", "100 + 100 simulated points from N((0,0), I) and N((10,10), I)."),
        Example("five_points", CLASSROOM, "Five points", "Few enough to check by hand.",
                {"points": FIVE_POINTS, "sigma2": 2.0, "perplexity": 2.0, "tab": "tables"}),
        Example("pbmc", REAL, "Blood cells", "700 PBMC cells × 50 principal components, by cell type.",
                {"points": Builtin("pbmc_pca"), "sigma2": 10.0, **OPTIMISED}),
        Example("sizes", FAILURE, "Sizes mislead", "One cluster is ten times as wide as the other. The map hides that.",
                {"points": Builtin("tsne.unequal_spreads"), **OPTIMISED}),
        Example("gaps", FAILURE, "Distances mislead", "C is five times as far from B as A is. The map hides that.",
                {"points": Builtin("tsne.unequal_gaps"), **OPTIMISED, "perplexity": 10.0}),
        Example("noise", FAILURE, "Noise looks clustered", "One round Gaussian cloud. A low perplexity finds clumps in it.",
                {"points": Builtin("tsne.noise"), **OPTIMISED, "perplexity": 5.0}),
    ],
    controls=[
        Stops("sigma2", "σ²", 1.0, choices.SIGMA2, within=choices.sigma2_range, tabs=ONE_BANDWIDTH,
              when=lambda s: s.bandwidth == "sigma2", help="The variance of the Gaussian around every point."),
        Stops("perplexity", "Perplexity", 30.0, choices.PERPLEXITY, within=lambda s: (1, size(s) - 1), tabs=ONE_BANDWIDTH,
              when=lambda s: s.bandwidth == "perplexity", help="Each point's effective number of neighbours, at most n − 1."),
        Choice("bandwidth", "Bandwidth", "sigma2", {"sigma2": "One σ²", "perplexity": "Perplexity"},
               tabs=(*ONE_BANDWIDTH, "bandwidths")),
        Slider("point", "Point i", 1, 1, 10_000, within=lambda s: (1, size(s)), tabs=("neighbours", "bandwidths", "perplexity"),
               help="Or click a point, and make it point i."),
        Toggle("zoom", "Zoom in on point i", False, tabs=("neighbours", "bandwidths")),
        Toggle("log", "Log colour scale", True, tabs=("tables",), when=lambda s: size(s) > 6),
        Choice("map", "Map y", "data", map_names, tabs=("neighbours", "tables"), when=lambda s: len(map_names(s)) > 1),
        Slider("dx", "Shift right", 0.0, -1e4, 1e4, 0.5, within=choices.reach, **MOVING),
        Slider("dy", "Shift up", 0.0, -1e4, 1e4, 0.5, within=choices.reach, **MOVING),
        Stops("scale", "Scale", 1.0, [0.01, 0.1, 0.2, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10, 100], **MOVING),
        Choice("group", "Group", "", choices.groups, tabs=("move",),
               help="Or drag a box around the points, where they stood before the move. A click clears the box."),
        Text("rows", "Rows", "", placeholder="The first half, or e.g. 1-20, 35", tabs=("move",), when=lambda s: s.group == "rows"),
        Slider("iterations", "Iterations", 750, 0, 2000, 10, tabs=("optimise",)),
        Slider("exaggeration", "Early exaggeration", 12.0, 1, 32, tabs=("optimise",),
               help="P is multiplied by this for the first third of the steps, and at most 250."),
        Slider("momentum", "Momentum", 0.8, 0, 0.95, 0.05, tabs=("optimise",)),
        Number("seed", "Seed", 0, 0, 9999, tabs=("optimise",)),
        Text("sigma2_values", "σ² to compare", "", placeholder="0.1 1 10 100", tabs=("bandwidths", "move"), more=True),
        Text("perplexity_values", "Perplexities to compare", "", placeholder="5 25 50 100", tabs=("bandwidths", "move"), more=True),
        Choice("unit", "KL in", "nats", {"nats": "nats (ln)", "bits": "bits (log₂)"}, more=True),
        Choice("label", "Label column", "", choices.label_columns, more=True),
        Data("points", "Points", Builtin("tsne.two_clusters"), "table", sample=FIVE_POINTS,
             help="A row for each point. A column of text labels the clusters."),
        Data("projection", "Your projection", "", "table", sample=FIVE_ON_A_LINE, optional=True,
             tabs=("kl", "move"), help="Optional: a map of your own, with a row for each point."),
    ],
    tabs=[
        Tab("neighbours", "Neighbours", lambda s: views.neighbours(projection(s), zoom=s.zoom, unit=s.unit, **of_point(s))),
        Tab("bandwidths", "Bandwidths", four_bandwidths),
        Tab("perplexity", "Perplexity", lambda s: views.perplexity(choices.fitted(s, current(s)), **of_point(s))),
        Tab("tables", "P and Q", lambda s: views.tables(projection(s), log=s.log, decimals=s.decimals)),
        Tab("kl", "KL", kl_curves),
        Tab("move", "Move a group", moved_group),
        Tab("optimise", "Optimise", lambda s: views.optimisation(choices.optimised(s), **of_kl(s)),
            interim=lambda s, so_far: views.optimisation(so_far, **of_kl(s))),
    ],
    actions=[
        Action("Make the clicked point i", lambda s: {"point": clicked_point(s), "select": ""},
               tabs=("neighbours", "bandwidths", "perplexity"), when=clicked_point),
    ],
    notes=notes,
    code=[
        Code("P, in the data", [
            r"p_{j|i} = \frac{\exp(-\lVert x_i - x_j \rVert^2 / 2\sigma_i^2)}{\sum_{k \ne i} \exp(-\lVert x_i - x_k \rVert^2 / 2\sigma_i^2)}",
            r"p_{ij} = \frac{p_{j|i} + p_{i|j}}{2N}",
        ], [gaussian.Affinities.pick, gaussian.Affinities.joint_block]),
        Code("Perplexity", [r"H_i = -\sum_j p_{j|i} \log_2 p_{j|i}", r"\mathrm{perplexity} = 2^{H_i}"],
             [gaussian.gaussian, gaussian.search_sigma2]),
        Code("Q and KL", [
            r"w_{ij} = \frac{1}{1 + \lVert y_i - y_j \rVert^2}, \quad q_{ij} = \frac{w_{ij}}{Z}",
            r"\mathrm{KL} = \sum p_{ij} \ln p_{ij} - \sum p_{ij} \ln w_{ij} + \ln Z",
        ], [divergence.kl_divergence, divergence.student_weights, divergence.cross_entropy]),
        Code("The gradient", [r"\frac{\partial\,\mathrm{KL}}{\partial y_i} = 4 \sum_j (\alpha p_{ij} - q_{ij})\, w_{ij}\, (y_i - y_j)"],
             [descent.forces, descent.sum_over_pairs]),
        Code("The descent", [r"\Delta y \leftarrow \mu\, \Delta y - \eta\, g\, \frac{\partial\,\mathrm{KL}}{\partial y}", r"\eta = N / 4\alpha"],
             [descent.descend, descent.next_move]),
    ],
    snippet=snippet,
    tries=[
        Try("σ² decides who counts as a neighbour", {"tab": "bandwidths"}),
        Try("One perplexity gives a wide cluster a larger σ²", {"example": "sizes", "tab": "perplexity"}),
        Try("Push a cluster away: only a wide Gaussian minds", {"tab": "move", "dx": -20.0, "dy": -20.0}),
        Try("Watch the cell types come apart", {"example": "pbmc", "step": 0.0}),
        Try("Find clusters in pure noise", {"example": "noise"}),
    ],
)  # fmt: skip
