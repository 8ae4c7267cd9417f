"""How a model's scores, (N, classes), become probabilities and losses, (N,)."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

from fgsm_repro.names import GradientKind


def one_hot(y: Tensor, classes: int) -> Tensor:
    """Encode labels as booleans. `F.one_hot` checks its labels, which waits for a GPU."""
    return y[:, None] == torch.arange(classes, device=y.device)


def _gradient_of(loss: Callable[[Tensor, Tensor], Tensor], scores: Tensor, y: Tensor) -> Tensor:
    """Differentiate a loss. Where the scores have a graph, the gradient has one too."""
    in_graph = scores.requires_grad
    with torch.inference_mode(False), torch.enable_grad():
        scores, y = (given.clone() if given.is_inference() else given for given in (scores, y))
        scores = scores if in_graph else scores.detach().requires_grad_()
        return torch.autograd.grad(loss(scores, y).sum(), scores, create_graph=in_graph)[0]


class Output(ABC):
    @abstractmethod
    def probabilities(self, scores: Tensor) -> Tensor: ...

    @abstractmethod
    def cross_entropy(self, scores: Tensor, targets: Tensor) -> Tensor:
        """Return the cross-entropy against a wanted probability for each class."""

    def loss(self, scores: Tensor, y: Tensor) -> Tensor:
        """Return the training loss J. Its gradient is the textbook one."""
        return self.cross_entropy(scores, one_hot(y, scores.shape[1]).to(scores.dtype))

    def cross_entropy_gradient(self, scores: Tensor, targets: Tensor) -> Tensor:
        """Return the gradient of `cross_entropy` with respect to the scores."""
        return _gradient_of(self.cross_entropy, scores, targets)

    @abstractmethod
    def exact_gradient(self, scores: Tensor, y: Tensor) -> Tensor:
        """Return the gradient of a rising function of J that cannot saturate."""

    def gradient(self, scores: Tensor, y: Tensor, kind: GradientKind) -> Tensor:
        """Return the gradient of each image's loss with respect to its scores."""
        if kind == "exact":
            return self.exact_gradient(scores, y)
        return _gradient_of(self.loss, scores, y)

    def rubbish_target(self, classes: int) -> float:
        """Return the wanted probability of each class on an input that belongs to none."""
        return 0.0


class Softmax(Output):
    def probabilities(self, scores: Tensor) -> Tensor:
        return scores.softmax(1)

    def cross_entropy(self, scores: Tensor, targets: Tensor) -> Tensor:
        return F.cross_entropy(scores, targets, reduction="none")

    def cross_entropy_gradient(self, scores: Tensor, targets: Tensor) -> Tensor:
        return scores.softmax(1) - targets

    def loss(self, scores: Tensor, y: Tensor) -> Tensor:
        return F.cross_entropy(scores, y, reduction="none")

    def exact_gradient(self, scores: Tensor, y: Tensor) -> Tensor:
        """Differentiate logsumexp(other scores) - true score, of which J is the softplus.

        Written out, it takes three calls. Autograd takes twenty.
        """
        true = y[:, None]
        return scores.scatter(1, true, -math.inf).softmax(1).scatter(1, true, -1)

    def rubbish_target(self, classes: int) -> float:
        return 1 / classes


class LogProbabilities(Softmax):
    """Scores that a softmax has already normalised."""

    def loss(self, scores: Tensor, y: Tensor) -> Tensor:
        """A second softmax would cancel the first one's rounding, and give the exact gradient."""
        return F.nll_loss(scores, y, reduction="none")


class Sigmoid(Output):
    """An independent sigmoid for each class (appendix A)."""

    def probabilities(self, scores: Tensor) -> Tensor:
        return scores.sigmoid()

    def cross_entropy(self, scores: Tensor, targets: Tensor) -> Tensor:
        """Take the mean over the outputs, as pylearn2's `Sigmoid.cost` does."""
        return (targets * F.softplus(-scores) + (1 - targets) * F.softplus(scores)).mean(1)

    def cross_entropy_gradient(self, scores: Tensor, targets: Tensor) -> Tensor:
        return (scores.sigmoid() - targets) / scores.shape[1]

    def exact_gradient(self, scores: Tensor, y: Tensor) -> Tensor:
        return _gradient_of(self._log_loss, scores, y)

    def _log_loss(self, scores: Tensor, y: Tensor) -> Tensor:
        """Return log J. Below -20, log(softplus(a)) is a to float32's precision."""
        against = torch.where(one_hot(y, scores.shape[1]), -scores, scores)
        logs = F.softplus(against.clamp(min=-20)).log()
        return torch.where(against < -20, against, logs).logsumexp(1)


class Unnormalised(Output):
    """The scores are log probabilities, each of its class alone (section 7)."""

    def probabilities(self, scores: Tensor) -> Tensor:
        return scores.exp()

    def cross_entropy(self, scores: Tensor, targets: Tensor) -> Tensor:
        log_not = (-scores.clamp(max=-1e-6).expm1()).log()
        return -(targets * scores + (1 - targets) * log_not).sum(1)

    def exact_gradient(self, scores: Tensor, y: Tensor) -> Tensor:
        """Differentiate J itself, whose true class's term is linear and never saturates."""
        return _gradient_of(self.loss, scores, y)


SOFTMAX = Softmax()
