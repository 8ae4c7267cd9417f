"""A CIFAR-10 net with its whitening inside, so that it takes pixels."""

from dataclasses import fields

from torch import Tensor

from fgsm_repro.data.whitening import Whitening
from fgsm_repro.models.classifier import Classifier


class OnPixels(Classifier):
    def __init__(self, net: Classifier, whitening: Whitening) -> None:
        super().__init__()
        self.net, self.output, self.classes = net, net.output, net.classes
        for name, tensor in vars(whitening).items():
            self.register_buffer(name, tensor)

    def filters(self) -> Tensor | None:
        return self.net.filters()

    def forward(self, x: Tensor) -> Tensor:
        whitening = Whitening(*(self.get_buffer(part.name) for part in fields(Whitening)))
        return self.net(whitening(x))
