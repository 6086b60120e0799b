"""What the package declares is true: its licences, its Pythons and its dependencies."""

import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from email import message_from_bytes
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
RANGES = {need.name: need.specifier for need in map(Requirement, PROJECT["dependencies"])}
PYTHONS = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(30)))
# Words from the body of each licence, which a notice that only names it does not have.
WORDING = {
    "MIT": "Permission is hereby granted, free of charge",
    "BSD-2-Clause": "Redistributions in binary form must reproduce",
    "BSD-3-Clause": "may be used to endorse or promote",
    "GPL-2.0": "GNU GENERAL PUBLIC LICENSE Version 2, June 1991",
    "GPL-3.0": "GNU GENERAL PUBLIC LICENSE Version 3, 29 June 2007",
    "LGPL-3.0": "GNU LESSER GENERAL PUBLIC LICENSE Version 3, 29 June 2007",
    "NCBI-PD": "PUBLIC DOMAIN NOTICE National Center for Biotechnology Information",
}


def run(*arguments):
    done = subprocess.run([sys.executable, "-m", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def pins(python):
    """The name and the version of each line of requirements.txt that holds on this Python."""
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    needs = [Requirement(line.partition("#")[0]) for line in lines if line[:1].isalpha()]
    held = [need for need in needs if not need.marker or need.marker.evaluate({"python_version": python})]
    return [(need.name, str(need.specifier).removeprefix("==")) for need in held]


@pytest.mark.parametrize("python", PYTHONS)
def test_each_dependency_has_one_pin_within_its_range(python):
    assert sorted(name for name, _ in pins(python)) == sorted(RANGES)
    assert [name for name, pin in pins(python) if pin not in RANGES[name]] == []


def test_only_the_tested_streamlit_is_allowed():
    (pin,) = {dict(pins(python))["streamlit"] for python in PYTHONS}
    major, minor, _ = map(int, pin.split("."))
    assert RANGES["streamlit"] == SpecifierSet(f">={major}.{minor},<{major}.{minor + 1}")
    assert version("streamlit") in RANGES["streamlit"]


@pytest.mark.slow
@pytest.mark.parametrize("python", [PYTHONS[0], PYTHONS[-1]])
def test_the_pins_have_wheels_for_the_oldest_and_the_newest_python(python, tmp_path):
    options = ["--no-deps", "--only-binary", ":all:", "--python-version", python, "--dest", tmp_path]
    run("pip", "download", *options, *(f"{name}=={pin}" for name, pin in pins(python)))
    assert len(list(tmp_path.glob("*.whl"))) == len(RANGES)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The folder of an sdist and of the wheel that is made from it. A copy keeps the checkout clean."""
    folder = tmp_path_factory.mktemp("built")
    litter = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "*.egg-info", "build", "dist")
    run("build", "--outdir", folder, shutil.copytree(ROOT, folder / "source", ignore=litter))
    return folder


def test_the_wheel_and_the_sdist_carry_the_terms_of_all_their_data(built):
    with zipfile.ZipFile(next(built.glob("*.whl"))) as archive:
        wheel = {name: archive.read(name) for name in archive.namelist()}
    info = f"bioviz-{PROJECT['version']}.dist-info"
    metadata = message_from_bytes(wheel[f"{info}/METADATA"])
    declared = set(metadata["License-Expression"].split(" AND "))
    shipped = {name: wheel[f"{info}/licenses/{name}"].decode() for name in metadata.get_all("License-File")}

    lines = wheel["bioviz/data/README.md"].decode().splitlines()
    rows = [line.split("|")[1:-1] for line in lines if line.startswith("| `")]
    listed = {name for files, *_ in rows for name in re.findall("`(.+?)`", files)}
    data = {Path(name).name for name in wheel if name.startswith("bioviz/data/")}
    assert listed == data - {"README.md", "__init__.py"}
    assert declared == {"MIT", *(licence.strip() for *_, licence, _ in rows)}

    for *_, source, licence, _ in rows:
        (notice,) = re.findall(r"\(\.\./(licenses/.+?)\)", source)
        assert re.search("Copyright|Author", shipped[notice])
        assert licence.strip().split("-")[0] in shipped[notice], f"{notice} does not name {licence}"
    texts = " ".join(" ".join(shipped.values()).split())
    assert [name for name in declared if WORDING[re.sub("-only|-or-later", "", name)] not in texts] == []

    with tarfile.open(next(built.glob("*.tar.gz"))) as sdist:
        assert set(shipped) <= {name.partition("/")[2] for name in sdist.getnames()}
