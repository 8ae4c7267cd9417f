"""Trained models, ready to be measured."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from fgsm_repro.config.recipe import IMAGE_SHAPES, Model
from fgsm_repro.data import sources
from fgsm_repro.data.dataset import Dataset
from fgsm_repro.errors import RunFailed
from fgsm_repro.models.classifier import Classifier, Trainable
from fgsm_repro.models.ensemble import Ensemble
from fgsm_repro.runs.store import Store
from fgsm_repro.training.job import Job
from fgsm_repro.training.networks import build


def trained(job: Job, store: Store) -> Trainable:
    if (snapshot := store.load(job)) is None:
        raise RunFailed(f"Training {job} did not finish.")
    network = build(job.recipe)
    network.load_state_dict(snapshot.tensors)
    return network.requires_grad_(False)


@dataclass(frozen=True)
class Subject:
    model: Classifier
    first_member: Trainable
    data: Dataset
    device: torch.device
    batch_size: int

    @classmethod
    def load(cls, spec: Model, jobs: list[Job], store: Store, device: torch.device) -> "Subject":
        members = [trained(job, store).to(device) for job in jobs]
        model: Classifier = members[0]
        if len(members) > 1:
            model = Ensemble(members, average_logits=spec.average == "logits")
        pixels = math.prod(IMAGE_SHAPES[spec.data.name])
        batch_size = 1000 if device.type == "cuda" or pixels < 1000 else 100
        return cls(model, members[0], sources.load(spec.data), device, batch_size)

    def batches(self, limit: int | None, split: str = "test") -> Iterator[tuple[Tensor, Tensor]]:
        """Of nearly equal sizes, so that none is a single image."""
        images = (self.data.test if split == "test" else self.data.train)[:limit]
        count = -(-len(images) // self.batch_size)
        for x, y in zip(images.x.tensor_split(count), images.y.tensor_split(count), strict=True):
            yield x.to(self.device), y.to(self.device)

    def noise(self, count: int, seed: int) -> Iterator[Tensor]:
        """Draws from N(0, I), the same on every device."""
        generator = torch.Generator().manual_seed(seed)
        for x in torch.randn(count, *self.data.test.x.shape[1:], generator=generator).split(100):
            yield x.to(self.device)

    def filters(self) -> Tensor:
        """(filters, channels, height, width)"""
        filters = self.first_member.filters().cpu()
        return filters if filters.ndim == 4 else filters.view(-1, *self.data.test.x.shape[1:])
