"""Run at paper scale what `results/paper` lacks, and pack it to be unpacked into `results/`.

Run it again to resume. Its options go to `fgsm-repro run`: --seeds, --jobs, --time-limit, ...
"""

import subprocess
import sys
import tarfile
from pathlib import Path

from fgsm_repro.files import RESULTS, experiment_names
from fgsm_repro.report import results

OUT = Path("runs/paper-results")
ARCHIVE = Path("paper-results.tar.gz")
FIRST = ("mnist-adv-training-wide", "cifar10-maxout", "cifar10-rubbish", "mnist-mpdbm")


def pack() -> None:
    with tarfile.open(ARCHIVE, "w:gz") as archive:
        for folder, result in results.find(OUT):
            archive.add(folder, f"paper/{result.experiment}")


def main() -> int:
    names = dict.fromkeys([*FIRST, *experiment_names()])
    status = 0
    for name in (name for name in names if not (RESULTS / "paper" / name).exists()):
        command = [sys.executable, "-m", "fgsm_repro", "run", name, "--out", OUT, *sys.argv[1:]]
        status |= subprocess.run(command, check=False).returncode
        pack()
    print(f"Unpack with: tar -xzf {ARCHIVE} -C results && make docs")
    return status


if __name__ == "__main__":
    sys.exit(main())
