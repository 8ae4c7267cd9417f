"""Running a list of trials over a data set, one pool of batches at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import torch
from torch import Tensor

from fgsm_repro.attacks import catalogue
from fgsm_repro.attacks.batch import AttackedBatch, RandomStarts, Trial
from fgsm_repro.attacks.worst_case.sweep import WorstCase
from fgsm_repro.data.dataset import DataSet
from fgsm_repro.measurements.subject import Subject

# The worst-case search shares its passes among a pool of about so many values, and so many inputs.
_POOL = (2**24, 2000)

# This is told the trial, how many inputs' worth of the pool is searched, and how many are broken.
OnSearch = Callable[[Trial, float, int], None]


@dataclass
class Pool:
    """Some inputs, and what each trial made of them."""

    x: Tensor
    y: Tensor
    scores: dict[Trial, Tensor] = field(default_factory=dict)
    examples: Tensor | None = None  # These are of the one trial whose examples were asked for.
    search: WorstCase | None = None
    still_rising: set[Trial] = field(default_factory=set)
    interrupted: bool = False


def _pool_size(data: DataSet, batch_size: int) -> int:
    most = min(_POOL[0] // data.values_an_input, _POOL[1])
    pools = -(-len(data) // max(most, batch_size))
    return -(-len(data) // (pools * batch_size)) * batch_size


def _joined(parts: list[Tensor]) -> Tensor:
    return parts[0] if len(parts) == 1 else torch.cat(parts)


def pools(
    subject: Subject,
    data: DataSet,
    trials: Sequence[Trial],
    seed: int,
    keep: Trial | None = None,
    on_search: OnSearch = lambda trial, searched, broken: None,
    *,
    scored: bool = True,
) -> Iterator[Pool]:
    """Yield the outcome of each pool. Without a worst-case search, a pool is one batch.

    The examples of `keep` come with it. Unless `scored`, they are all that is made.
    """
    searches = sorted((t for t in trials if t.attack == "worst-case"), key=lambda t: t.eps)
    # Clean trials go last, since by then a gradient has given their scores.
    others = sorted((t for t in trials if t not in searches), key=lambda t: t.eps == 0)
    size, starts = subject.batch_size(data), RandomStarts(seed)
    for x, y in data.batches(_pool_size(data, size) if searches else size, subject.device):
        scores: dict[Trial, list[Tensor]] = {trial: [] for trial in others}
        kept, broken = [], []
        for first in range(0, len(y), size):
            batch = AttackedBatch(
                subject.model, x[first : first + size], y[first : first + size], starts
            )
            for trial in others:
                if not scored:
                    kept.append(catalogue.examples(batch, trial))
                    continue
                examples, batch_scores = catalogue.attacked(batch, trial)
                scores[trial].append(batch_scores)
                kept += [examples] if trial == keep else []
                if searches and trial.attack in ("fgsm", "pgd") and trial.eps:
                    wrong = (batch_scores.argmax(1) != batch.y).nonzero()[:, 0]
                    broken.append((trial.eps, first + wrong, examples[wrong]))
        pool = Pool(x, y, {trial: _joined(parts) for trial, parts in scores.items() if parts})
        pool.examples = _joined(kept) if kept else None
        if searches:
            pool.search = WorstCase(subject.model, x, y, searches[0].bounds, size, seed)
            _search(pool, pool.search, searches, broken, keep, on_search)
        yield pool


def _search(
    pool: Pool,
    search: WorstCase,
    trials: Sequence[Trial],
    broken: Sequence[tuple[float, Tensor, Tensor]],
    keep: Trial | None,
    on_search: OnSearch,
) -> None:
    """Search a pool at each eps in turn. After Ctrl-C, the larger ones get what has been found."""

    def report(index: int, share: float, count: int) -> None:
        on_search(trials[index], len(pool.y) * (index + share) / len(trials), count)

    for index, trial in enumerate(trials):
        try:
            for eps, rows, examples in broken:
                if eps == trial.eps:
                    search.offer(rows, examples, eps)
            if not pool.interrupted:
                search.search(trial.eps, trial.options.budget, on_progress=partial(report, index))
        except KeyboardInterrupt:
            pool.interrupted = True
        pool.scores[trial] = search.scores.clone()
        if search.still_rising:
            pool.still_rising.add(trial)
        if trial == keep:
            pool.examples = search.examples.clone()
