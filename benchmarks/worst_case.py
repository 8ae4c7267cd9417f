"""The worst-case search beside standard AutoAttack, on defended nets that are trained here."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

from benchmarks import defended_nets
from benchmarks.timing import Entry
from fgsm_repro import api
from fgsm_repro.config.data import DataSettings
from fgsm_repro.data import sources

NETS = "benchmarks.defended_nets"


@dataclass(frozen=True)
class Defended:
    name: str
    used_in_development: bool
    eps: float
    images: int
    model: dict[str, Any]
    front: type[nn.Module] = nn.Identity

    def build(self) -> tuple[nn.Module, Tensor, Tensor]:
        config = {"models": {"net": self.model}, "measurements": {"history": {"kind": "history"}}}
        net = nn.Sequential(self.front(), api.run(config, device="cpu").models["net"])
        data = DataSettings.model_validate(self.model.get("data", {}))
        test = sources.open_data(data.test or data.name, data, self.images)[
            : self.images
        ].in_memory()
        return net.eval().requires_grad_(False), test.x, test.y


def _trained(
    eps: float, epochs: int, data: Any, source: str, options: Any = None, **more: Any
) -> Any:
    objective = {"kind": "adversarial", "eps": eps, "alpha": 0, "clip": True, "start": "random"}
    return {
        "base": "wong",
        "data": data,
        "network": {"source": f"{NETS}:{source}", "options": options or {}},
        "objective": objective | more,
        "training": {"epochs": epochs, "rate": 0.003},
    }


_WONG = {"kind": "adversarial", "eps": 0.3, "alpha": 0, "clip": True, "start": "random"}
_N_FGSM = {"start_range": 2, "projection": "none"}
_PAIRS = {"train": f"{NETS}:training_pairs", "test": f"{NETS}:digit_pairs"}
_FASHION = _trained(0.1, 3, {"name": "fashion-mnist"}, "smooth", steps=5)
MODELS = (
    Defended(
        "MNIST, random-start FGSM",
        True,
        0.3,
        500,
        {"base": "wong", "objective": _WONG | {"step_size": 0.375}},
    ),
    Defended(
        "MNIST, plain, behind a staircase",
        True,
        0.3,
        300,
        {"base": "wong"},
        defended_nets.Staircase,
    ),
    Defended(
        "CIFAR-10, random-start FGSM",
        True,
        8 / 255,
        500,
        _trained(8 / 255, 5, {"name": "cifar10"}, "small", {"channels": 3, "features": 2048}),
    ),
    Defended(
        "MNIST, N-FGSM",
        False,
        0.3,
        500,
        {"base": "wong", "objective": _WONG | _N_FGSM | {"step_size": 0.3}},
    ),
    Defended("Fashion-MNIST, PGD, batch norm", False, 0.1, 400, _FASHION),
    Defended(
        "Fashion-MNIST, PGD, behind a ripple", False, 0.1, 300, _FASHION, defended_nets.Ripple
    ),
    Defended(
        "Digit pairs, 100 classes, N-FGSM",
        False,
        0.1,
        300,
        _trained(
            0.1,
            3,
            _PAIRS,
            "small",
            {"channels": 1, "features": 3136, "classes": 100},
            **_N_FGSM,
            step_size=0.1,
            alpha=0.5,  # With no clean half, this net never learns.
        ),
    ),
)


class Counted(nn.Module):
    """Counts the inputs of every forward pass and every backward pass."""

    def __init__(self, net: nn.Module) -> None:
        super().__init__()
        self.net, self.passes = net, 0

    def _count(self, scores: Tensor) -> None:
        self.passes += len(scores)

    def forward(self, x: Tensor) -> Tensor:
        scores = self.net(x)
        self._count(scores)
        if scores.requires_grad:
            scores.register_hook(self._count)
        return scores


def ours(net: nn.Module, x: Tensor, y: Tensor, eps: float) -> Tensor:
    return api.examples(net, x, y, eps, attack="worst-case")


def autoattack(net: nn.Module, x: Tensor, y: Tensor, eps: float) -> Tensor:
    from pyautoattack import AutoAttack

    attack = AutoAttack(net, eps=eps, norm="Linf", version="standard", seed=0)
    return attack.run_standard_evaluation(x, y, batch_size=len(x))[0]


def measured(
    attack: Callable[..., Tensor], net: nn.Module, x: Tensor, y: Tensor, eps: float
) -> Entry:
    """Run an attack, and judge its examples here. The time is the processor's, not the clock's."""
    counted, started = Counted(net).eval(), time.process_time()
    examples = attack(counted, x, y, eps)
    seconds = time.process_time() - started
    assert (examples - x).abs().max() <= eps + 1e-6 and 0 <= examples.min() <= examples.max() <= 1
    error = 100 * (net(examples).argmax(1) != y).float().mean().item()
    return {"error": round(error, 2), "seconds": round(seconds, 2), "passes": counted.passes}


def worst_case() -> Iterator[Entry]:
    for model in MODELS:
        net, x, y = model.build()
        sides = {"AutoAttack": autoattack, "ours": ours}
        clean, pgd = api.attack(net, (x, y), model.eps, attacks=["pgd"], diagnose=False).rows
        yield {
            "work": model.name,
            "used_in_development": model.used_in_development,
            "eps": model.eps,
            "images": len(y),
            "clean": clean["error"],
            "pgd": pgd["error"],
        } | {name: measured(attack, net, x, y, model.eps) for name, attack in sides.items()}
