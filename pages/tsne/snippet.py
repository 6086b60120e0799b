"""The page's numbers and main figure, in a notebook."""

from bioviz.pages.tsne import choices
from bioviz.ui import Settings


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
        f"rows.labels[{name!r}].fillna('(no label)')"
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
