"""The same recipes as a competent user would write them: eager float32, data on the device."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fgsm_repro.config.recipe import Adversarial, Layered, Recipe
from fgsm_repro.data.dataset import Images


class Maxout(nn.Module):
    def __init__(self, pieces: int) -> None:
        super().__init__()
        self.pieces = pieces

    def forward(self, z: Tensor) -> Tensor:
        return z.unflatten(1, (self.pieces, -1)).max(1).values


def network(spec: Layered, example: Tensor) -> nn.Sequential:
    net = nn.Sequential()

    def add(affine: nn.Module, *after: nn.Module) -> None:
        net.extend([nn.Dropout(1 - spec.keep_hidden)] * bool(len(net)) + [affine, *after])

    for conv in spec.convolutions:
        affine = nn.LazyConv2d(conv.channels * conv.pieces, conv.kernel, padding=conv.pad)
        add(affine, Maxout(conv.pieces), nn.MaxPool2d(conv.pool, conv.stride, ceil_mode=True))
    for _ in range(spec.layers):
        add(
            nn.Sequential(nn.Flatten(), nn.LazyLinear(spec.units * spec.pieces)),
            Maxout(spec.pieces),
        )
    add(nn.LazyLinear(10))
    net(example[:1].cpu())
    for parameter in net.parameters():
        reach = spec.initial_range * (parameter.ndim > 1)
        nn.init.uniform_(parameter, -reach, reach)
    return net.to(example.device)


class PlainLoop:
    def __init__(self, recipe: Recipe, images: Images) -> None:
        spec = recipe.network
        assert isinstance(spec, Layered)
        self.recipe, self.spec, self.images = recipe, spec, images
        self.net = network(spec, images.x)
        self.parameters = list(self.net.parameters())
        self.velocities = [torch.zeros_like(p) for p in self.parameters]
        self.limits = [(conv.max_norm, conv.rate_scale) for conv in spec.convolutions]
        self.limits += [(spec.max_norm, 1.0)] * spec.layers + [(spec.output_max_norm, 1.0)]

    def _cost(self, x: Tensor, y: Tensor) -> Tensor:
        return F.cross_entropy(self.net(x * (torch.rand_like(x) < self.spec.keep_input)), y)

    def step(self, rows: Tensor, rate: float, momentum: float) -> None:
        x, y = self.images.x[rows], self.images.y[rows]
        if self.recipe.data.augment:  # one crop for the batch: cheaper than the recipe's
            top, left, flip = torch.randint(9, (3,)).tolist()
            x = F.pad(x, (4, 4, 4, 4))[..., top : top + 32, left : left + 32]
            x = x.flip(3) if flip % 2 else x
        loss = self._cost(x, y)
        if isinstance(objective := self.recipe.objective, Adversarial):
            probe = x.clone().requires_grad_()
            (slope,) = torch.autograd.grad(F.cross_entropy(self.net.eval()(probe), y), probe)
            self.net.train()
            loss = (loss + self._cost(x + objective.eps * slope.sign(), y)) / 2
        gradients = torch.autograd.grad(loss, self.parameters)
        with torch.no_grad():
            for index, (p, v) in enumerate(zip(self.parameters, self.velocities, strict=True)):
                max_norm, scale = self.limits[index // 2]
                p.add_(v.mul_(momentum).add_(gradients[index], alpha=-rate * scale))
                if p.ndim > 1 and max_norm:
                    norms = torch.linalg.vector_norm(p, dim=tuple(range(1, p.ndim)), keepdim=True)
                    p.mul_((max_norm / norms).clamp_(max=1))

    def epoch(self, rates: Tensor, momentum: float) -> None:
        order = torch.randperm(len(self.images), device=self.images.x.device)
        for rows, rate in zip(
            order.split(self.recipe.training.batch), rates.tolist(), strict=False
        ):
            self.step(rows, rate, momentum)


@torch.no_grad()
def error(net: nn.Module, images: Images) -> float:
    wrong = net.eval()(images.x).argmax(1) != images.y
    net.train()
    return round(100 * wrong.float().mean().item(), 2)
