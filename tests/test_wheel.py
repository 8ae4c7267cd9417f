import os
import subprocess
import sys
from pathlib import Path

from .conftest import REPOSITORY


def test_a_wheel_carries_its_data_configs_and_results(tmp_path):
    def python(*arguments, **options):
        return subprocess.check_output([sys.executable, *arguments], text=True, **options)

    python("-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", REPOSITORY)
    python(
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--target",
        "site",
        *Path("dist").iterdir(),
    )
    outside = {"env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    root = python("-c", "from fgsm_repro.files import ROOT; print(ROOT)", **outside)
    assert root.startswith(str(tmp_path))
    assert "1 claim(s)" in python("-m", "fgsm_repro", "verify", "adv.clean_error", **outside)
    python("-m", "fgsm_repro", "run", "mnist-softmax", "--profile", "quick", **outside)
    assert "1 result(s) agree" in python("-m", "fgsm_repro", "check", **outside)
    assert "report.html" in python("-m", "fgsm_repro", "report", **outside)
