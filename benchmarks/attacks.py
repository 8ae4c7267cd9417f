"""Our API beside the public attack libraries. Each side gives the error at each eps."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import foolbox
import timm
import torch
import torchattacks
from art.attacks import evasion
from art.estimators.classification import PyTorchClassifier
from cleverhans.torch.attacks.fast_gradient_method import fast_gradient_method
from cleverhans.torch.attacks.projected_gradient_descent import projected_gradient_descent
from torch import Tensor, nn

from benchmarks import plain
from benchmarks.timing import Entry, interleaved, ratio
from fgsm_repro import api
from fgsm_repro.config.data import DataSettings
from fgsm_repro.data import photos, sources
from fgsm_repro.data.dataset import Images
from fgsm_repro.scheduling.trained import named_recipe

STEPS = 40
LINE = [step / 20 for step in range(1, 21)]
Examples = Callable[[nn.Module, Tensor, Tensor, float, bool], Tensor]


def _torchattacks(net: nn.Module, x: Tensor, y: Tensor, eps: float, pgd: bool) -> Tensor:
    return (torchattacks.PGD(net, eps, eps / 16, STEPS) if pgd else torchattacks.FGSM(net, eps))(
        x, y
    )


def _foolbox(net: nn.Module, x: Tensor, y: Tensor, eps: float, pgd: bool) -> Tensor:
    attack = (
        foolbox.attacks.PGD(rel_stepsize=1 / 16, steps=STEPS) if pgd else foolbox.attacks.FGSM()
    )
    return attack.run(foolbox.PyTorchModel(net, (0, 1), x.device), x, y, epsilon=eps)


def _cleverhans(net: nn.Module, x: Tensor, y: Tensor, eps: float, pgd: bool) -> Tensor:
    shared = {"norm": float("inf"), "clip_min": 0, "clip_max": 1, "y": y, "sanity_checks": False}
    if pgd:
        return projected_gradient_descent(net, x, eps, eps / 16, STEPS, **shared)
    return fast_gradient_method(net, x, eps, **shared)


def _art(net: nn.Module, x: Tensor, y: Tensor, eps: float, pgd: bool) -> Tensor:
    classes = 10 if x.shape[1] == 1 else 1000
    model = PyTorchClassifier(
        net,
        nn.CrossEntropyLoss(),
        x.shape[1:],
        classes,
        clip_values=(0, 1),
        device_type="gpu" if x.is_cuda else "cpu",
    )
    make = evasion.FastGradientMethod
    if pgd:
        options = {"eps_step": eps / 16, "max_iter": STEPS, "num_random_init": 1, "verbose": False}
        make = partial(evasion.ProjectedGradientDescent, **options)
    examples = make(model, eps=eps, batch_size=len(x)).generate(x.cpu().numpy(), y.cpu().numpy())
    return torch.from_numpy(examples).to(x.device)


PEERS: dict[str, Examples] = {
    "torchattacks": _torchattacks,
    "Foolbox": _foolbox,
    "CleverHans": _cleverhans,
    "ART": _art,
}


def _compare(
    work: str, target: float, net: nn.Module, images: Images, sizes: Sequence[float], attack: str
) -> Entry:
    """FGSM takes the textbook gradient on both sides, so that the errors must agree."""
    errors: dict[str, float] = {}
    batch = len(images) if images.x.is_cuda else 1000 if images.x.shape[1] == 1 else 8

    def peer(name: str) -> None:
        for eps in sizes:
            wrong = 0
            for x, y in zip(images.x.split(batch), images.y.split(batch), strict=True):
                examples = PEERS[name](net, x, y, eps, attack == "pgd")
                with torch.no_grad():
                    wrong += int((net(examples).argmax(1) != y).sum())
            errors[name] = round(100 * wrong / len(images), 2)

    def ours() -> None:
        options = {"attacks": [attack], "gradient": "textbook", "diagnose": False}
        errors["ours"] = api.attack(net, (images.x, images.y), sizes, **options).rows[-1]["error"]

    for examples in PEERS.values():  # warm up
        examples(net, images.x[:batch], images.y[:batch], sizes[0], False)
    api.attack(net, (images.x[:batch], images.y[:batch]), sizes[0], diagnose=False)
    first = interleaved({name: partial(peer, name) for name in PEERS}, 1)
    fastest = min(PEERS, key=lambda name: first[name][0])
    times = interleaved(
        {fastest: partial(peer, fastest), "ours": ours}, 3 if first[fastest][0] > 0.1 else 25
    )
    others = {name: round(seconds, 3) for name, (seconds,) in first.items()}
    return ratio(work, fastest, target, times) | {"errors": errors, "first_round": others}


def _plain_maxout(device: torch.device) -> nn.Module:
    """Our quick net's weights in plain modules, which is what a peer's user would have."""
    ours = api.load("maxout", profile="quick")
    net = plain.network(named_recipe("maxout", "quick").network, torch.zeros(1, 1, 28, 28))
    for mine, theirs in zip(ours.parameters(), net.parameters(), strict=True):
        theirs.data.copy_(mine)
    return net.eval().requires_grad_(False).to(device)


def _resnet() -> tuple[nn.Module, Images]:
    """Crops of the two shipped photos, labelled by the model."""
    from torchvision.transforms import CenterCrop, Normalize

    model = timm.create_model("resnet18.a1_in1k", pretrained=True)
    config = model.pretrained_cfg
    net = (
        nn.Sequential(Normalize(config["mean"], config["std"]), model).eval().requires_grad_(False)
    )
    framings = [photos.Framing((side, side)) for side in (230, 256, 290, 330)]
    files = sorted(photos.SHIPPED.glob("*.png"))
    crop = CenterCrop(224)
    x = torch.stack([crop(photos.read(file, framing)) for file in files for framing in framings])
    return net, Images(x, net(x).argmax(1))


def _on_digits(device: torch.device) -> Iterator[Entry]:
    net = _plain_maxout(device)
    digits = sources.open_data("mnist", DataSettings()).in_memory().to(device)
    for work, target, count, sizes, attack in (
        ("sweep of 20 eps, maxout, 10,000 images", 3, 10_000, [e / 4 for e in LINE], "fgsm"),
        ("one FGSM, maxout, 10,000 images", 1, 10_000, [0.25], "fgsm"),
        ("one FGSM, maxout, 100 images", 1, 100, [0.25], "fgsm"),
        ("PGD, maxout, 2,000 images, eps 0.25", 2, 2000, [0.25], "pgd"),
        ("PGD, maxout, 2,000 images, eps 0.05", 2, 2000, [0.05], "pgd"),
    ):
        yield _compare(work, target, net, digits[:count], sizes, attack)


def attacks() -> Iterator[Entry]:
    yield from _on_digits(torch.device("cpu"))
    net, crops = _resnet()
    for work, target, count, sizes, attack in (
        ("sweep of 20 eps, ResNet-18, 8 images", 2.5, 8, [e / 64 for e in LINE], "fgsm"),
        ("one FGSM, ResNet-18, 8 images", 1, 8, [2 / 255], "fgsm"),
        ("PGD, ResNet-18, 4 images", 2, 4, [2 / 255], "pgd"),
    ):
        yield _compare(work, target, net, crops[:count], sizes, attack)


def gpu_attacks() -> Iterator[Entry]:
    return _on_digits(torch.device("cuda"))
