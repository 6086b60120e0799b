import numpy as np

from bioviz.ui import stage
from bioviz.ui.cache import Cache
from bioviz.ui.catalog import load


def test_a_stage_reruns_only_for_settings_that_it_or_its_stages_read():
    runs = []

    @stage
    def inner(s):
        return s.iterations

    @stage
    def outer(s):
        runs.append(s.theta)
        return inner(s) if s.theta == "read_share" else -1

    settings = load("em").settings
    assert inner(settings(iterations=3)) == 3  # so that `outer` meets it already cached
    asked = [{"iterations": 3}, {"iterations": 3, "decimals": 1}, {"iterations": 4}]
    asked += [{"theta": "molecule_share", "iterations": n} for n in (3, 4)]
    assert [outer(settings(**changes)) for changes in asked] == [3, 3, 4, -1, -1]
    assert len(runs) == 3


def test_the_cache_is_bounded_by_bytes_and_counts_shared_arrays_once():
    cache, shared = Cache(3_500_000), np.zeros(1_000_000, np.uint8)
    for key in range(10):
        cache.put(("view", key), lambda part=None: shared[:10])
    assert cache.get(("view", 0)) and 1_000_000 < cache.size < 1_100_000
    for key in range(10):
        cache.put(("own", key), {"table": np.ones(1_000_000, np.uint8)}, keep={("view", 0)})
    assert cache.size <= cache.budget
    assert [key for key in range(10) if cache.get(("own", key))] == [8, 9]
    assert cache.get(("view", 0)) and not cache.get(("view", 1))
