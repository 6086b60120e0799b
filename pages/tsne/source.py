"""The Code tab: the formulas beside their source, and the page's numbers and main figure in a notebook."""

from bioviz.pages.tsne import choices

from bioviz.algorithms.tsne import descent, divergence, gaussian
from bioviz.ui.kit import Code, Settings

CODE = [
    Code(
        "P, in the data",
        [
            r"p_{j|i} = \frac{\exp(-\lVert x_i - x_j \rVert^2 / 2\sigma_i^2)}"
            r"{\sum_{k \ne i} \exp(-\lVert x_i - x_k \rVert^2 / 2\sigma_i^2)}",
            r"p_{ij} = \frac{p_{j|i} + p_{i|j}}{2N}",
        ],
        [gaussian.Affinities.pick, gaussian.Affinities.joint_block],
    ),
    Code(
        "Perplexity",
        [r"H_i = -\sum_j p_{j|i} \log_2 p_{j|i}", r"\mathrm{perplexity} = 2^{H_i}"],
        [gaussian.gaussian, gaussian.search_sigma2],
    ),
    Code(
        "Q and KL",
        [
            r"w_{ij} = \frac{1}{1 + \lVert y_i - y_j \rVert^2}, \quad q_{ij} = \frac{w_{ij}}{Z}",
            r"\mathrm{KL} = \sum p_{ij} \ln \frac{p_{ij}}{w_{ij}} + \ln Z",
        ],
        [divergence.kl_divergence, divergence.student_weights, divergence.cross_entropy],
    ),
    Code(
        "The gradient",
        [r"\nabla_i = 4 \sum_j (\alpha p_{ij} - q_{ij})\, w_{ij}\, (y_i - y_j)"],
        [descent.forces, descent.sum_over_pairs],
    ),
    Code(
        "The descent",
        [r"\Delta y_i \leftarrow \mu\, \Delta y_i - \eta\, g_i \nabla_i", r"\eta = N / 4\alpha"],
        [descent.descend, descent.next_move],
    ),
]


def snippet(s: Settings) -> str:
    bandwidth = "{}={!r}".format(*choices.current(s))
    return f"""from bioviz.algorithms.tsne import move_group, project
from bioviz.inputs.tables import numeric_rows

rows = numeric_rows({s.code("points")})
points = rows.values
labels = {_labels(s)}
fitted = bv.affinities(points, {bandwidth}, labels=labels)
y = {_map(s)}
print(fitted.conditional, fitted.joint, fitted.sigma2, bv.kl_divergence(fitted.joint, y))

result = bv.tsne(
    points, {bandwidth}, iterations={s.iterations}, seed={s.seed}, exaggeration={s.exaggeration},
    momentum={s.momentum}, labels=labels,
)
print(result.embedding, result.kl)  # bv.plot(result) draws these

projection = project(fitted, y, {choices.map_names(s)[s.map]!r})
chart = bv.plot(projection, point={s.point - 1}, zoom={s.zoom}, unit={s.unit!r}, decimals={s.decimals})"""


def _labels(s: Settings) -> str:
    if s.label == "none":
        return "None"
    name = choices.label_columns(s)[s.label]
    is_text = name in choices.rows(s).labels
    return (
        f"rows.labels[{name!r}].astype('str').fillna('(no label)')"
        if is_text
        else f"points.pop({name!r}).map('{{:g}}'.format)"
    )


def _map(s: Settings) -> str:
    if s.map == "uploaded":
        by_name = ".reindex(points.index)" if choices.is_matched_by_name(s) else ""
        return f"numeric_rows({s.code('projection')}).values{by_name}"
    if s.map == "data":
        return "points.iloc[:, :2]"
    rows = choices.group(s).tolist()
    group = f"range({rows[0]}, {rows[-1] + 1})" if rows and rows[-1] - rows[0] + 1 == len(rows) else rows
    return f"move_group(points.iloc[:, :2], {group}, shift=({s.dx}, {s.dy}), scale={s.scale})"
