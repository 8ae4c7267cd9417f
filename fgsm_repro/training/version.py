"""The trainer's part in the name of a stored model.

A change to the trainer renames only the models whose weights it changes: add a line to
`corrections` that picks them out. `tests/test_trainer_version.py` fails until you do.
"""

from fgsm_repro.config.recipe import Layered, MultiPrediction, Recipe

# Raising this renames every model, so it is kept for a change that reaches them all.
TRAINER_VERSION = 1


def corrections(recipe: Recipe, *, bfloat16: bool) -> list[str]:
    """Name the changes to the trainer, since version 1, that alter this recipe's weights."""
    network, training = recipe.network, recipe.training
    applies = {
        "float32 velocity under decay": bfloat16 and (training.l1 > 0 or training.l2 > 0),
        "mean over sigmoid outputs": isinstance(network, Layered) and network.output == "sigmoid",
        "label in the first pass": isinstance(recipe.objective, MultiPrediction),
    }
    return [name for name, changes_weights in applies.items() if changes_weights]
