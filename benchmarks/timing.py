"""Interleaved timing, and whole commands with their peak memory."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

import torch

Entry = dict[str, Any]
Times = dict[str, list[float]]


def interleaved(work: Mapping[str, Callable[[], object]], rounds: int) -> Times:
    """Each round runs each once, so that a busy neighbour slows all alike."""
    times: Times = {name: [] for name in work}
    for _ in range(rounds):
        for name, function in work.items():
            started = time.perf_counter()
            function()
            if torch.cuda.is_available():
                torch.cuda.synchronize()
            times[name].append(time.perf_counter() - started)
    return times


def ratio(work: str, beside: str, target: float, times: Times, units: int = 1) -> Entry:
    """Of `beside` to `ours`: the median over the rounds, and their range."""
    ratios = [theirs / ours for theirs, ours in zip(times[beside], times["ours"], strict=True)]
    return {
        "work": work,
        "beside": beside,
        "target": target,
        "ratio": round(statistics.median(ratios), 2),
        "range": [round(min(ratios), 2), round(max(ratios), 2)],
        "rounds": len(ratios),
        "seconds": {name: round(statistics.median(t) / units, 6) for name, t in times.items()},
    }


def not_measured(work: str, target: float) -> Entry:
    return {"work": work, "beside": "plain PyTorch", "target": target, "ratio": None}


def command(*arguments: object, **environment: str) -> tuple[float, int]:
    """Seconds and peak megabytes of `fgsm-repro` as a process of its own."""
    # A child's peak counts its parent's memory at the fork, so a small process starts it.
    starter = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    words = [
        sys.executable,
        "-c",
        starter,
        sys.executable,
        "-m",
        "fgsm_repro",
        *map(str, arguments),
    ]
    seconds, kilobytes = subprocess.check_output(words, env=os.environ | environment).split()
    return float(seconds), int(kilobytes) // 1024
