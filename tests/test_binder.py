import json
import os
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
BINDER = ROOT / "binder"
START = runpy.run_path(str(BINDER / "start"))


def test_every_dependency_is_pinned_within_its_range():
    lines = (BINDER / "requirements.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if "==" in line)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for wanted in map(Requirement, project["dependencies"]):
        assert pins[wanted.name] in wanted.specifier


def test_the_workspace_opens_a_notebook_that_exists():
    layout = json.loads((BINDER / "workspace.json").read_text())["data"]
    current = layout["layout-restorer:data"]["main"]["current"]
    assert (ROOT / layout[current]["data"]["path"]).is_file()


def test_a_host_that_lacks_any_instruction_gets_the_plain_target():
    assert START["cpu_name"](" ".join(START["V3"])) == "x86-64-v3"
    for absent in ("avx2", "fma", "bmi2"):
        assert START["cpu_name"](" ".join(START["V3"] - {absent})) == "generic"


@pytest.mark.parametrize(
    ("files", "environment", "expected"),
    [
        ({}, {}, 8),
        ({}, {"CPU_LIMIT": "2.0"}, 2),
        ({"cpu.max": "max 100000\n"}, {}, 8),
        ({"cpu.max": "50000 100000\n"}, {}, 1),
        ({"cpu.max": "1600000 100000\n"}, {}, 8),
        ({"cpu/cpu.cfs_quota_us": "350000\n", "cpu/cpu.cfs_period_us": "100000\n"}, {}, 3),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, {}, 8),
    ],
)
def test_threads_follow_the_quota(files, environment, expected, tmp_path):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert START["threads"](8, tmp_path, environment) == expected


@pytest.mark.skipif(sys.platform != "linux", reason="Binder runs on Linux")
def test_the_command_gets_the_settings():
    command = [sys.executable, BINDER / "start", "printenv", "NUMBA_NUM_THREADS"]
    assert subprocess.check_output(command, env=os.environ | {"CPU_LIMIT": "1"}) == b"1\n"
