"""750 steps at perplexity 30. Both maps are scored by KL with the exact P, which the peers approximate."""

from collections.abc import Iterator

import numpy as np
import openTSNE
from sklearn.manifold import TSNE

import bioviz as bv
from benchmarks.harness import Case


def clusters(n: int) -> np.ndarray:
    random = np.random.default_rng(0)
    return random.normal(0, 2, (10, 50))[random.integers(10, size=n)] + random.normal(size=(n, 50))


def case(points: np.ndarray, size: str, target: float | None = None, both_peers: bool = True) -> Case:
    peers = {
        "openTSNE": lambda: openTSNE.TSNE(n_iter=500, n_jobs=-1, random_state=0).fit(points),  # 250 + 500
        "scikit-learn": lambda: TSNE(max_iter=750, n_jobs=-1, random_state=0).fit_transform(points),
    }
    if not both_peers:
        del peers["scikit-learn"]

    def no_worse(ours, theirs) -> bool:
        return ours.kl <= bv.kl_divergence(bv.affinities(points, perplexity=30).joint, np.asarray(theirs))

    return Case("t-SNE, 750 steps", size, lambda: bv.tsne(points), peers, no_worse, target)


def cases() -> Iterator[Case]:
    pbmc = bv.load_example("pbmc_pca").select_dtypes("number").to_numpy()
    yield case(pbmc[:300], "300 × 50 (PBMC)")
    yield case(pbmc, "700 × 50 (PBMC)", target=8)
    yield case(clusters(3_000), "3,000 × 50 (simulated)", target=3)
    yield case(clusters(7_000), "7,000 × 50 (simulated)", both_peers=False)
