"""Run at paper scale what `results/paper` lacks, and pack it to be unpacked into `results/`.

Run it again to resume. Other options go to `fgsm-repro run`: --jobs, --device, --data-dir, ...
"""

import argparse
import subprocess
import sys
import tarfile
import time
from pathlib import Path

from fgsm_repro.files import RESULTS, experiment_names
from fgsm_repro.report import results

OUT = Path("runs/paper-results")
ARCHIVE = Path("paper-results.tar.gz")
FIRST = ("mnist-adv-training-wide", "cifar10-maxout", "cifar10-rubbish", "mnist-mpdbm")


def lacking(seeds: int) -> list[str]:
    """What is missing, with the most needed first; then what trains and has too few seeds."""
    have = {result.experiment: result for _, result in results.find(RESULTS / "paper")}
    missing = [name for name in dict.fromkeys([*FIRST, *experiment_names()]) if name not in have]
    thin = [n for n, r in have.items() if len(r.seeds) < seeds and r.provenance["trainings"]]
    return missing + thin


def pack() -> int:
    """Of each experiment, the run with the most seeds. Returns how many experiments."""
    found = sorted(results.find(OUT), key=lambda pair: len(pair[1].seeds))
    folders = {result.experiment: folder for folder, result in found}
    with tarfile.open(ARCHIVE, "w:gz") as archive:
        for name, folder in folders.items():
            archive.add(folder, f"paper/{name}")
    return len(folders)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--seeds", type=int, help="also rerun what has fewer seeds than this")
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="for all together")
    own, others = parser.parse_known_args(arguments)
    others += ["--out", str(OUT / f"seeds-{own.seeds or 'default'}")]
    others += ["--seeds", str(own.seeds)] * bool(own.seeds)
    started, failed = time.monotonic(), False
    try:
        for name in lacking(own.seeds or 1):
            command = [sys.executable, "-m", "fgsm_repro", "run", name, *others]
            if own.time_limit is not None:
                left = max(own.time_limit - (time.monotonic() - started), 0)
                command += ["--time-limit", str(left)]
            failed |= subprocess.run(command, check=False).returncode != 0
            pack()
    except KeyboardInterrupt:
        failed = True
    print(f"{ARCHIVE} holds {pack()} experiment(s). Unpack it with: tar -xzf {ARCHIVE} -C results")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
