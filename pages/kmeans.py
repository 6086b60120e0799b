"""k-means clustering."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

import bioviz as bv
from bioviz.algorithms.kmeans import Elbow, KMeans, error_by_k, lloyd, starts
from bioviz.algorithms.kmeans.result import distinct_points
from bioviz.algorithms.scaling import Scaling, constant_rows, scale_rows
from bioviz.inputs.examples import credit
from bioviz.inputs.numbers import numbers_of
from bioviz.inputs.tables import numeric_rows
from bioviz.ui import (
    CLASSROOM,
    FAILURE,
    REAL,
    SIMULATED,
    Action,
    Builtin,
    Choice,
    Code,
    Data,
    Example,
    Lesson,
    Number,
    Practice,
    Question,
    Settings,
    Slider,
    Tab,
    Text,
    Try,
    Upload,
    stage,
)  # fmt: skip
from bioviz.views import kmeans as views
from bioviz.views.kit import Figure, count, key, listing
from bioviz.views.scaling import divisor_note, scaled_row

YEAST = Builtin("yeast_cell_cycle")
PHASES = ["M/G1", "G1", "S", "G2", "M"]
SAMPLE = "gene t0 t10 t20 t30\na 1 4 9 3\nb 10 35 80 40\nc 9 5 2 6\nd 70 40 15 55\ne 2 3 5 9\nf 11 14 30 52"
KS = [*range(1, 13), 14, 16, 18, 20, 25, 30, 35, 40]
STARTS = {
    "k-means++": "k-means++",
    "random": "Random points",
    "farthest": "Farthest point",
    "given": "Given centres",
}


@dataclass(frozen=True)
class Prepared:
    points: pd.DataFrame
    labels: pd.DataFrame
    scaling: Scaling | None
    notes: list[str]


def is_yeast(s: Settings) -> bool:
    return s.stored("table") == YEAST and not s.table_transpose


@stage
def has_profiles(s: Settings) -> bool:
    """Scaling a row of two numbers would leave only their order."""
    return numeric_rows(s.table).values.shape[1] > 2


def is_scaled(s: Settings) -> bool:
    return has_profiles(s) and s.scale != "none"


def is_chosen(s: Settings) -> bool:
    return s.init != "given"


@stage
def prepared(s: Settings) -> Prepared:
    rows = numeric_rows(s.table)
    notes = list(rows.notes)
    if is_yeast(s):
        notes = [
            f"{len(rows.values):,} probes at {rows.values.shape[1]} times; choose the columns in the Data tab. "
            "Some course copies of this table have 6,565 rows, so their results can differ slightly."
        ]
    if not is_scaled(s):
        return Prepared(rows.values, rows.labels, None, notes)
    if (flat := constant_rows(rows.values)).all():
        raise bv.InputError("Every row is constant, so none can be scaled. Turn scaling off.", field="table")
    if flat.any():
        names = listing(rows.values.index[flat])
        notes.append(f"Set aside {count(int(flat.sum()), 'constant row')}, which cannot be scaled: {names}.")
    scaling = scale_rows(rows.values[~flat], divisor=s.scale)
    points = pd.DataFrame(scaling.scaled, rows.values.index[~flat], rows.values.columns)
    return Prepared(points, rows.labels[~flat], scaling, [divisor_note(scaling), *notes])


@stage
def largest_k(s: Settings) -> int:
    return distinct_points(prepared(s).points.to_numpy(), KS[-1])


@stage
def run(s: Settings) -> KMeans:
    points = prepared(s).points
    if is_chosen(s):
        return bv.kmeans(points, s.k, init=s.init, iterations=s.iterations, seed=s.seed, restarts=s.restarts)
    if s.centers is None:
        raise bv.InputError("Give the starting centres in the Data tab, one a row.", field="centers")
    centers = numbers_of(s.centers, "centers")
    return bv.kmeans(points, len(centers), init=centers, iterations=s.iterations)


@stage
def by_k(s: Settings) -> Elbow:
    ks = [k for k in KS if k <= (largest_k(s) if has_profiles(s) else min(largest_k(s), 12))]
    return error_by_k(prepared(s).points, ks, init=s.init if is_chosen(s) else "k-means++", seed=s.seed)


@stage
def search(s: Settings) -> tuple[int | None, list[str]]:
    """The row that is searched for, and a note. A whole word of a name comes before a part of one."""
    names, wanted = prepared(s).points.index.tolist(), s.gene.strip().upper()
    rows = [row for row, name in enumerate(names) if wanted and wanted in name.upper()]
    rows.sort(key=lambda row: wanted not in [names[row].upper(), *re.split(r"[\W_]", names[row].upper())])
    if not rows:
        return None, [f"No name contains {s.gene.strip()[:40]}."] if wanted else []
    return rows[0], [f"These match too: {listing(names[row] for row in rows[1:])}."] if rows[1:] else []


@stage
def known(s: Settings) -> dict[str, Any]:
    """Spellman's phases for yeast. For other tables, the first column of text with a few values."""
    data = prepared(s)
    if is_yeast(s):
        orfs = data.points.index.str.split("/").str[0].str.upper()
        phases = orfs.map(bv.load_example("yeast_phases")["phase"])
        return {"known": pd.Categorical(phases, PHASES), "known_title": "phase"}
    columns = (column for _, column in data.labels.items() if 1 < column.nunique() <= 10)
    return next(({"known": column.tolist()} for column in columns), {})


def drawing(s: Settings) -> dict[str, Any]:
    return {"x_title": "Time (min)" if is_yeast(s) else "", "decimals": s.decimals}


def members(s: Settings) -> Figure:
    (row, notes), cluster = search(s), None if s.cluster == "found" else int(s.cluster) - 1
    figure = views.members(run(s), cluster=cluster, row=row, **known(s), **drawing(s))
    return replace(figure, notes=[*notes, *figure.notes])


def scaling(s: Settings) -> Figure:
    (row, notes), scaled = search(s), prepared(s).scaling
    assert scaled
    figure = scaled_row(scaled, row=row or 0, **drawing(s))
    return replace(figure, notes=[*notes, *figure.notes])


def clusters_to_pick(s: Settings) -> dict[str, str]:
    sizes = run(s).steps[-1].sizes
    return {"found": "That of the gene"} | {
        str(k): f"{k} ({count(n, 'row')})" for k, n in enumerate(sizes, 1)
    }


def for_naive_bayes(s: Settings) -> dict[str, Any]:
    table = prepared(s).points.drop(columns="cluster", errors="ignore").assign(cluster=run(s).labels + 1)
    text = table.to_csv(sep="\t", float_format="%.10g", index_label="name")
    return {"table": Upload("clusters.tsv", text.encode()), "tab": "scores"}


def snippet(s: Settings) -> str:
    scale = f"""
points = points[~constant_rows(points)]
points[:] = bv.zscore_rows(points, divisor={s.scale!r})"""
    chosen = f"{s.k}, init={s.init!r}, seed={s.seed}, restarts={s.restarts}"
    given = "" if is_chosen(s) else f"\ncenters = numbers_of({s.code('centers')})"
    imports = "from bioviz.algorithms.scaling import constant_rows\n" * is_scaled(s)
    imports += "from bioviz.inputs.numbers import numbers_of\n" * bool(given)
    return f"""{imports}from bioviz.inputs.tables import numeric_rows

points = numeric_rows({s.code("table")}).values{scale * is_scaled(s)}{given}
result = bv.kmeans(points, {"len(centers), init=centers" if given else chosen}, iterations={s.iterations})
print(result.error, result.labels, result.centers)
chart = bv.plot(result, step={s.step}, x_title={drawing(s)["x_title"]!r}, decimals={s.decimals})"""


def typed(points: str, centers: str, **more: Any) -> dict[str, Any]:
    """Settings for a small example, from rows that are apart by semicolons."""
    rows, starting = points.split(";"), centers.split(";")
    columns = " ".join("xy"[: len(rows[0].split())])
    table = [f"point {columns}", *(f"{name} {row}" for name, row in zip("ABCDEFGH", rows, strict=False))]
    given = {"table": "\n".join(table), "centers": "\n".join([columns, *starting])}
    return given | {"init": "given", "k": len(starting), "gene": ""} | more


def problem(rng: np.random.Generator) -> dict[str, Any]:
    points = [f"{place // 8} {place % 8}" for place in rng.choice(64, 6, replace=False)]
    return typed(";".join(points), ";".join(rng.choice(points, 2, replace=False)), iterations=1)


def statement(s: Settings) -> str:
    centers = s.centers.set_axis(["μ1", "μ2"])
    return (
        "Run one iteration of k-means with K = 2. Assign each point to its nearest centre\n"
        "(a tie goes to μ1), move each centre to the mean of its points, and find V,\n"
        "the summed squared distance from the points to those new centres.\n\n"
        f"{pd.concat([s.table, centers]).T.to_string()}"
    )


def questions(_: Settings) -> list[Question]:
    assigning = [Question(key("cell", row, 4), 1, shown=0) for row in range(6)]
    moving = [Question(key("cell", row, column), 2, shown=1) for row in (6, 7) for column in (0, 1)]
    return [*assigning, *moving, Question(key("V", 2), 2)]


RECTANGLE = typed("0 0;0 1;4 0;4 1", "0 0;0 1")
RUNNING = ("clusters", "heat_map", "members", "restarts")

LESSON = Lesson(
    idea="k-means looks for K centres that make V, the summed squared distance from each point to its centre, small. "
    "It assigns each point to the nearest centre, moves each centre to the mean of its points, and repeats. Neither "
    "step can raise V, so it always settles, but where it settles depends on the start. Scaling each gene first "
    "makes it group genes by the shape of their expression and not by its level.",
    examples=[
        Example("yeast", REAL, "Yeast cell cycle", "Expression every 10 minutes over two cell cycles.",
                {"k": 20, "table_skip": ("t90", "t100"), "gene": "CLN2"}),
        Example("six_points", CLASSROOM, "Six points", "Small enough to work by hand.",
                typed("1 1;2 1;1 3;4 3;5 5;6 4", "1 1;1 3", step=0.0)),
        Example("empty", CLASSROOM, "An empty cluster", "The third centre starts far from every point.",
                typed("0;1;5;9", "0;5;14", step=0.25)),
        Example("clouds", SIMULATED, "Four clouds", "160 simulated points in the plane.",
                {"table": Builtin("kmeans.four_clouds"), "k": 4, "init": "random"}),
        Example("local_optimum", FAILURE, "A local optimum", "Nothing moves at V = 16, though left and right would give V = 1.",
                RECTANGLE),
        Example("rings", FAILURE, "Two rings", "Borders between centres are straight, so no start finds the rings.",
                {"table": Builtin("kmeans.two_rings"), "k": 2}),
    ],
    controls=[
        Slider("k", "K, the number of clusters", 3, 1, KS[-1], within=lambda s: (1, largest_k(s)), when=is_chosen,
               tabs=(*RUNNING, "elbow")),
        Slider("iterations", "Iterations, at most", 200, 0, 300, tabs=("clusters", "heat_map", "restarts")),
        Slider("restarts", "Starts", 1, 1, 10, when=is_chosen, tabs=("clusters", "restarts"),
               help="Run from this many starts, and keep the run with the least V."),
        Choice("init", "Start from", "k-means++", STARTS, tabs=("clusters", "restarts", "elbow")),
        Number("seed", "Seed", 0, 0, 9999, when=is_chosen, tabs=("clusters", "restarts", "elbow")),
        Text("gene", "Find a gene", "", tabs=("members", "scaling"), placeholder="Part of a name"),
        Choice("cluster", "Cluster", "found", clusters_to_pick, tabs=("members",)),
        Choice("scale", "Scale each row", "n", {"n": "Yes, dividing by n", "n-1": "Yes, dividing by n − 1", "none": "No"},
               when=has_profiles, more=True, help="To mean 0 and variance 1. Courses differ on the variance's divisor."),
        Data("table", "Points", YEAST, "table", sample=SAMPLE,
             help="A row for each gene or point, and a column for each time, condition or coordinate."),
        Data("centers", "Starting centres", "", "table", sample="x y\n1 1\n1 3", optional=True,
             when=lambda s: not is_chosen(s), help="A row for each centre. If rows are scaled, give z-scores."),
    ],
    tabs=[
        Tab("clusters", "Clusters", lambda s: views.clusters(run(s), **drawing(s))),
        Tab("heat_map", "Heat map", lambda s: views.heat_map(run(s), scaling=prepared(s).scaling, decimals=s.decimals),
            when=has_profiles),
        Tab("members", "Genes", members, when=has_profiles),
        Tab("elbow", "V against K", lambda s: views.elbow(by_k(s), k=s.k, decimals=s.decimals)),
        Tab("restarts", "Restarts", lambda s: views.restarts(run(s), decimals=s.decimals)),
        Tab("scaling", "Scaling", scaling, when=is_scaled),
    ],
    actions=[
        Action("Try ten random starts", lambda _: {"init": "random", "restarts": 10},
               when=lambda s: s.example == "local_optimum" and not is_chosen(s)),
        Action("Classify these clusters with naive Bayes", for_naive_bayes, lesson="naive_bayes",
               tabs=("heat_map", "members")),
    ],
    notes=lambda s: prepared(s).notes,
    credits=lambda s: [credit("yeast_phases")] if is_yeast(s) and s.tab == "members" else [],
    code=[
        Code("The loop", [r"V = \sum_i \lVert x_i - \mu_{c_i} \rVert^2"], [lloyd.lloyd]),
        Code("Assign", [r"c_i = \arg\min_k \lVert x_i - \mu_k \rVert^2"], [lloyd.assign, lloyd.measure]),
        Code("Update", [r"\mu_k = \frac{1}{n_k} \sum_{i:\,c_i = k} x_i"], [lloyd.update, lloyd.refill]),
        Code("The start", [r"P(x) \propto D(x)^2 = \min_k \lVert x - \mu_k \rVert^2"], [starts.starting_rows]),
        Code("Scaling", [r"z_j = \frac{x_j - \mu}{\sigma}", r"\sigma^2 = \frac{1}{n} \sum_j (x_j - \mu)^2"], [scale_rows]),
    ],
    snippet=snippet,
    tries=[
        Try("Step through assign and update", {"example": "clouds", "step": -0.5}),
        Try("Find the genes that rise and fall with CLN2", {"tab": "members"}),
        Try("Without scaling, clusters sort genes by level", {"scale": "none", "k": 6}),
        Try("Restarts escape a local optimum", {"example": "local_optimum", "init": "random", "restarts": 10, "tab": "restarts"}),
        Try("Four clouds put a bend at K = 4", {"example": "clouds", "init": "k-means++", "tab": "elbow"}),
    ],
    practice=Practice(problem, statement, questions),
)  # fmt: skip
