"""What each experiment costs, as `benchmarks/costs.py` estimated it."""

import json
from functools import cache
from typing import Any

from fgsm_repro.files import RESULTS
from fgsm_repro.render.text import duration

COSTS_FILE = RESULTS / "costs.json"


@cache
def _costs() -> dict[str, Any]:
    return json.loads(COSTS_FILE.read_bytes())


def cost(experiment: str, profile: str) -> str:
    seconds = _costs()["seconds"].get(experiment, {}).get(profile)
    return "-" if seconds is None else duration(seconds)


def costs_hardware() -> str:
    return _costs()["hardware"]
