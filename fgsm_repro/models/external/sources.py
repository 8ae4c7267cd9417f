"""From `--model` and `--weights` to a module."""

import warnings
from dataclasses import replace
from pathlib import Path

import torch
from torch import nn

from fgsm_repro import user_code
from fgsm_repro.config.external import ModuleSettings
from fgsm_repro.config.paths import MODEL_FILES
from fgsm_repro.errors import BadInput
from fgsm_repro.files import file_checksum
from fgsm_repro.models.external import checkpoints, hubs, weights
from fgsm_repro.models.external.model import ExternalModel


def _from_file(path: Path) -> ExternalModel:
    """Load a TorchScript or `torch.export` file. Like a Python file, it holds a program."""
    if not path.is_file():
        raise BadInput(f"--model: no file {path}.")
    if not (kind := checkpoints.archive_kind(path)):
        raise BadInput(
            f"--model {path} is not a TorchScript or torch.export file. If it holds weights, give "
            "it as --weights, and the code that builds the model as --model file.py:NAME."
        )
    checksums = [file_checksum(path)]
    with user_code.users_fault(f"--model {path}"), warnings.catch_warnings(action="ignore"):
        if kind == "torchscript":
            # Torch has no public loader any more. If this one goes too, only these files must fail.
            from torch.jit._serialization import load as load_torchscript

            return ExternalModel(load_torchscript(path, "cpu"), source_checksums=checksums)
        with path.open("rb") as file:
            program = torch.export.load(file)
    example = program.example_inputs[0][0] if program.example_inputs else None
    # A program with no symbolic sizes takes only batches of the size that it was exported with.
    rows = None if program.range_constraints or example is None else len(example)
    return ExternalModel(program.module(), batch_size=rows, source_checksums=checksums)


def _from_code(where: str, name: str, settings: ModuleSettings) -> ExternalModel:
    built = user_code.build(where, name, "--model", settings.options)
    if not isinstance(built.value, nn.Module):
        kind = type(built.value).__name__
        raise BadInput(f"--model {where}:{name} gave a {kind}, not an nn.Module.")
    return ExternalModel(built.value, source_checksums=built.checksums)


def load(spec: str, settings: ModuleSettings, *, pretrained: bool = True) -> ExternalModel:
    """Build the module that `spec` names, on the CPU, with the weights that `settings` names."""
    path = Path(settings.weights) if settings.weights else None
    if settings.weights_key and not path:
        raise BadInput("--weights-key needs --weights.")
    content = weights.read(path) if path else None
    where, _, name = spec.rpartition(":")
    if where in hubs.LOADERS:
        model = hubs.LOADERS[where](name, settings, content, pretrained=pretrained)
    elif spec.lower().endswith(MODEL_FILES):
        model = _from_file(Path(spec))
    else:
        model = _from_code(where, name, settings)
    if content is None or path is None:
        return model
    key, state = weights.choose(content, model.module, settings.weights_key, path)
    weights.load_into(model.module, state, path)
    chosen = f"{path.name} ({key})" if key else path.name
    return replace(model, readings=model.readings | {"weights": chosen})
