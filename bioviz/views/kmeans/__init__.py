"""Figures of the k-means lesson."""

from bioviz.algorithms.kmeans import Elbow, KMeans
from bioviz.views.kit import Figure
from bioviz.views.kmeans.choices import elbow, restarts
from bioviz.views.kmeans.members import heat_map, members
from bioviz.views.kmeans.plane import plane
from bioviz.views.kmeans.profiles import profiles


def clusters(result: KMeans, *, x_title: str = "", decimals: int = 4) -> Figure:
    """Points with one or two coordinates are drawn as points, and the others as curves."""
    if result.points.shape[1] <= 2:
        return plane(result, decimals=decimals)
    return profiles(result, x_title=x_title, decimals=decimals)


FIGURES = {
    KMeans: {"clusters": clusters, "heat_map": heat_map, "members": members, "restarts": restarts},
    Elbow: {"elbow": elbow},
}
