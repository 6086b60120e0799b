import shutil
import subprocess
import sys
from pathlib import Path

from bioviz import core

IMPORT = "from bioviz.core.compiled import kernel\n"
OUTER = IMPORT + "from bioviz.algorithms.inner import inner\n\n@kernel\ndef outer():\n    return inner()\n"


def test_a_cached_kernel_follows_a_change_in_another_file(tmp_path):
    package = tmp_path / "bioviz"
    shutil.copytree(Path(core.__file__).parent, package / "core")
    (package / "algorithms").mkdir()
    (package / "__init__.py").touch()
    (package / "algorithms/outer.py").write_text(OUTER)

    def result_and_cache_hits(value):
        (package / "algorithms/inner.py").write_text(f"{IMPORT}\n@kernel\ndef inner():\n    return {value}\n")
        code = "from bioviz.algorithms.outer import outer; print(outer(), len(outer.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-B", "-c", code], cwd=tmp_path, text=True).split()

    assert [result_and_cache_hits(value) for value in (1, 1, 22)] == [["1", "0"], ["1", "1"], ["22", "0"]]
