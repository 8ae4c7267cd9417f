"""Weights from a file. Nothing in it is run."""

import pickle
import warnings
from collections.abc import Mapping
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

from fgsm_repro.errors import BadInput

# Where training scripts keep the weights, and what wrappers put before their names.
_KEYS = ("state_dict", "model_state_dict", "model", "net")
_PREFIXES = ("module.", "_orig_mod.", "model.")


def read(path: Path) -> dict[str, Tensor]:
    try:
        if path.suffix.lower() == ".safetensors":
            return safetensors.torch.load_file(path)
        with warnings.catch_warnings(action="ignore"):
            content = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # a damaged file can raise nearly anything
        cause = "it is damaged, or of another kind"
        if isinstance(error, pickle.UnpicklingError) and "GLOBAL" in str(error):
            cause = "it holds pickled objects, which could run code; save model.state_dict()"
        raise BadInput(f"--weights {path}: not safetensors or a state dict: {cause}.") from None
    if isinstance(content, Mapping):
        content = next((content[k] for k in _KEYS if isinstance(content.get(k), Mapping)), content)
    if not (isinstance(content, Mapping) and any(map(torch.is_tensor, content.values()))):
        raise BadInput(f"--weights {path}: it holds no state dict.")
    return {str(name): value for name, value in content.items()}


def load_into(model: nn.Module, state: dict[str, Tensor], path: Path) -> None:
    wanted = model.state_dict().keys()
    for prefix in _PREFIXES:
        if state.keys().isdisjoint(wanted):
            state = {name.removeprefix(prefix): value for name, value in state.items()}
    try:
        model.load_state_dict(state)
    except RuntimeError as error:
        details = " ".join(str(error).split()[5:])
        raise BadInput(f"--weights {path} do not fit the model: {details[:400]}") from None
