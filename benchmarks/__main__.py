"""python -m benchmarks [steps] [whole-command] [attacks] [commands] [experiments] [costs]"""

import json
import sys
from importlib import import_module

import torch

from benchmarks.costs import write_costs
from fgsm_repro import hardware
from fgsm_repro.files import RESULTS

FILE = RESULTS / "benchmarks.json"
PARTS = {
    "steps": ("training", "steps"),
    "whole-command": ("training", "whole_command"),
    "attacks": ("attacks", "attacks"),
    "commands": ("commands", "commands"),
    "experiments": ("commands", "experiments"),
}

for part in sys.argv[1:] or [*PARTS, "costs"]:
    if part == "costs":
        write_costs()
        continue
    module, function = PARTS[part]
    torch.manual_seed(0)
    entries = []
    for entry in getattr(import_module(f"benchmarks.{module}"), function)():
        print(entry, flush=True)
        entries.append(entry)
    devices = {torch.device("cpu"), hardware.choose_device("auto")}
    machine = " and ".join(sorted(map(hardware.describe, devices)))
    recorded = json.loads(FILE.read_bytes()) if FILE.exists() else {}
    recorded[part] = {"hardware": f"{machine}, torch {torch.__version__}", "entries": entries}
    FILE.write_text(json.dumps(recorded, indent=1) + "\n")
