import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from poe_nb import cli, datasets

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    with ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def run_in(site, code):
    """Output of code whose working folder, and so its poe_nb, is the unpacked wheel."""
    return subprocess.check_output([sys.executable, "-c", code], cwd=site, text=True).strip()


def test_the_wheel_adds_one_package(unpacked):
    assert [path.name for path in unpacked.iterdir() if path.suffix != ".dist-info"] == ["poe_nb"]


def test_every_study_loads_from_the_wheel(unpacked):
    code = (
        "from poe_nb import datasets as d; [getattr(d, n)() for n in d.__all__]; print(d.__file__)"
    )
    assert Path(run_in(unpacked, code)).is_relative_to(unpacked)


def test_the_tutorials_are_found_in_the_wheel(unpacked):
    found = Path(run_in(unpacked, "from poe_nb import cli; print(cli.shipped_tutorials())"))
    assert found == unpacked / "poe_nb/notebooks"
    assert (found / cli.TOUR).is_file()


def test_the_wheel_holds_every_bundle(unpacked):
    source, shipped = (
        {path.name for path in (root / "poe_nb/widgets/static").glob("*.*")}
        for root in (ROOT, unpacked)
    )
    assert any(name.endswith(".js") for name in shipped)
    assert shipped == source


def test_the_metadata_declares_the_terms_of_every_study(unpacked):
    metadata = next(unpacked.glob("*.dist-info/METADATA")).read_text("utf-8")
    declared = metadata.split("License-Expression: ")[1].splitlines()[0].split(" AND ")
    for name in datasets.__all__:
        assert getattr(datasets, name)().about["terms"].split(",")[0] in declared
