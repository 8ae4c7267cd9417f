"""python -m benchmarks [PART ...]: by default, all the parts that this machine can run."""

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
    "float32-modules": ("modules", "float32_modules"),
    "attacks": ("attacks", "attacks"),
    "worst-case": ("worst_case", "worst_case"),
    "commands": ("commands", "commands"),
    "experiments": ("commands", "experiments"),
}
if hardware.has_bfloat16(torch.device("cpu")):
    PARTS["modules"] = ("modules", "modules")
if (device := hardware.choose_device("auto")).type == "cuda":
    PARTS |= {"gpu-steps": ("training", "gpu_steps"), "gpu-attacks": ("attacks", "gpu_attacks")}
    PARTS["gpu-modules"] = ("modules", "gpu_modules")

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
    machine = hardware.describe(device if part.startswith("gpu") else torch.device("cpu"))
    recorded = json.loads(FILE.read_bytes()) if FILE.exists() else {}
    recorded[part] = {"hardware": f"{machine}, torch {torch.__version__}", "entries": entries}
    FILE.write_text(json.dumps(recorded, indent=1) + "\n")
