"""Two ordinary convolutional nets from after the paper, for `network: {kind: module}`.

A stored model's key covers this file, so any edit to it trains those models again.
"""

from torch import Tensor, nn


def wong() -> nn.Module:
    """Build the small MNIST net of Wong, Rice and Kolter (ICLR 2020)."""
    return nn.Sequential(
        *(nn.Conv2d(1, 16, 4, stride=2, padding=1), nn.ReLU()),
        *(nn.Conv2d(16, 32, 4, stride=2, padding=1), nn.ReLU()),
        *(nn.Flatten(), nn.Linear(32 * 7 * 7, 100), nn.ReLU(), nn.Linear(100, 10)),
    )


def _convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs))


class ResidualBlock(nn.Module):
    """The basic block of He, Zhang, Ren and Sun (CVPR 2016)."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _convolution(inputs, outputs, stride=stride), nn.ReLU(), _convolution(outputs, outputs)
        )
        same_shape = inputs == outputs and stride == 1
        self.shortcut = nn.Identity() if same_shape else _convolution(inputs, outputs, 1, stride)

    def forward(self, x: Tensor) -> Tensor:
        return (self.body(x) + self.shortcut(x)).relu()


def resnet(
    channels: int = 3,
    widths: tuple[int, ...] = (64, 128, 256, 512),
    blocks: int = 2,
    first_stride: int = 1,
    classes: int = 10,
) -> nn.Module:
    """Build a residual net for small images. By default it is the CIFAR-10 ResNet-18."""
    net = nn.Sequential(_convolution(channels, widths[0], stride=first_stride), nn.ReLU())
    for stage, width in enumerate(widths):
        net.append(ResidualBlock(widths[max(stage - 1, 0)], width, stride=2 if stage else 1))
        net.extend(ResidualBlock(width, width, stride=1) for _ in range(blocks - 1))
    return net.extend([nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(widths[-1], classes)])
