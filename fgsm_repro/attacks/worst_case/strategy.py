"""Where the search spends its passes: on the closest inputs, and by whatever is still finding."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from fgsm_repro.attacks.budget import Box
from fgsm_repro.attacks.worst_case.oracle import Oracle, margin_to, of_other_classes
from fgsm_repro.attacks.worst_case.searches import Best, sign_search, square_search, stripes
from fgsm_repro.names import Bounds

# With a budget of 1, each input that the opening leaves earns so many passes. The first number is
# always spent, and up to the second while examples are still being found.
_PASSES = (1200, 1600)
_ROUNDS = 20
# A smaller batch spends more time in Python than in a small model.
_LEAST_BATCH = 64
_OPENING_STEPS = 8
_MOMENTUM = 0.5
_RIVALS = 9
_RIVALS_SCREENED = 100

# This is told the share of the most passes that has been spent, and how many inputs are broken.
OnSearchProgress = Callable[[float, int], None]


@dataclass(frozen=True)
class Move:
    """One way to spend passes."""

    search: Literal["signs", "squares"]
    length: int  # This counts steps, or queries.
    from_best: bool = False
    shares: tuple[float, float] = (0.4, 0.004)

    @property
    def passes(self) -> int:
        return 2 * self.length + 1 if self.search == "signs" else self.length + 1


MOVES = (
    Move("signs", 25),
    Move("squares", 300, shares=(0.4, 0.01)),
    Move("signs", 100),
    Move("squares", 1000),
    Move("signs", 40, from_best=True),
    Move("squares", 500, from_best=True, shares=(0.04, 0.002)),
)


class Search:
    """The search at one eps, on inputs that no attack has broken yet."""

    def __init__(
        self,
        oracle: Oracle,
        x: Tensor,
        y: Tensor,
        eps: float,
        bounds: Bounds | None,
        generator: torch.Generator,
        on_progress: OnSearchProgress = lambda share, broken: None,
    ) -> None:
        self.oracle, self.x, self.y, self.eps, self.generator = oracle, x, y, eps, generator
        self.box, self.on_progress = Box.strictly_around(x, eps, bounds), on_progress
        self.clean_scores = oracle.scores(x)
        self.points, self.margins = x.clone(), margin_to(self.clean_scores, y)
        self.found_by = Counter[str]()
        self.still_rising = False
        self._has_gradients = True
        self._opened, self._most = 0, math.inf  # The passes are shared out after the opening.
        others = of_other_classes(self.clean_scores, y)
        self._ranked = others.argsort(1, descending=True)[:, :-1]
        self.rivals = self._ranked[:, :_RIVALS].clone()
        self.rival_margins = torch.full_like(self.rivals, math.inf, dtype=x.dtype)

    @property
    def survivors(self) -> Tensor:
        return (self.margins >= 0).nonzero()[:, 0]

    def _record(self, rows: Tensor, best: Best, search: str) -> int:
        """Keep each input's best point, and return how many inputs were newly broken."""
        before = len(self.survivors)
        lowest = self.margins.scatter_reduce(0, rows, best.margin, "amin")
        winners = ((best.margin == lowest[rows]) & (best.margin < self.margins[rows])).nonzero()[
            :, 0
        ]
        self.points[rows[winners]], self.margins = best.point[winners], lowest
        found = before - len(self.survivors)
        self.found_by[search] += found
        share = min((self.oracle.passes - self._opened) / self._most, 1.0)
        self.on_progress(share, len(self.y) - before + found)
        return found

    def _signs(self, rows: Tensor, columns: Tensor, steps: int, momentum: float = 0.0) -> int:
        """Search by signs from a random start, aiming each input at the rival in its column."""
        box, y, rival = self.box[rows], self.y[rows], self.rivals[rows, columns]
        start = box.project_(box.random_point(self.generator))
        best = sign_search(self.oracle, y, rival, box, start, steps, 2 * self.eps, momentum)
        seen = self.rival_margins[rows, columns]
        self.rival_margins[rows, columns] = seen.minimum(best.rival_margin)
        return self._record(rows, best, "signs")

    def _refine(self, rows: Tensor, steps: int) -> int:
        """Take smaller sign steps from each input's best point, aimed at its closest class."""
        start, y, box = self.points[rows], self.y[rows], self.box[rows]
        rival = of_other_classes(self.oracle.scores(start), y).argmax(1)
        best = sign_search(self.oracle, y, rival, box, start, steps, self.eps / 2, _MOMENTUM)
        return self._record(rows, best, "signs")

    def _screen_rivals(self, count: int) -> None:
        """Among many classes, choose the rivals that one linear step would bring closest."""
        rows = self.survivors
        x, y, box, candidates = (
            self.x[rows],
            self.y[rows],
            self.box[rows],
            self._ranked[rows, :count],
        )
        reach = []
        for rival in candidates.T:
            scores, gradient = self.oracle.ascent(x, y, rival)
            corner = torch.where(gradient > 0, box.highest, box.lowest)
            reach.append(margin_to(scores, y, rival) - (gradient * (corner - x)).flatten(1).sum(1))
        closest = torch.stack(reach, 1).argsort(dim=1, stable=True)[:, :_RIVALS]
        self.rivals[rows] = candidates.gather(1, closest)

    def _opening(self, limit: float, budget: float) -> None:
        """Take a few steps against all other classes at once, and then against each rival."""
        if not len(rows := self.survivors):
            return
        self._has_gradients = bool(self.oracle.ascent(self.x[rows], self.y[rows], None)[1].any())
        if not self._has_gradients:
            return
        x, y, box = self.x[rows], self.y[rows], self.box[rows]
        best = sign_search(
            self.oracle, y, None, box, box.project_(x), _OPENING_STEPS, 2 * self.eps, 0
        )
        self._record(rows, best, "signs")
        screened = min(self._ranked.shape[1], math.ceil(_RIVALS_SCREENED * budget))
        cost = 2 * screened * len(self.survivors)
        if screened > _RIVALS and 0 < cost < (limit - self.oracle.passes) / 2:
            self._screen_rivals(screened)
        for column in range(self.rivals.shape[1]):
            rows = self.survivors
            if not len(rows) or self.oracle.passes + 17 * len(rows) > limit:
                return
            columns = torch.full_like(rows, column)
            self._signs(rows, columns, _OPENING_STEPS)

    def _closest(self, margins: Tensor, tries: Tensor, count: int) -> Tensor:
        """Choose the lowest margins, with a penalty for each time that one has been tried."""
        ranks = margins.argsort(stable=True).argsort()
        return ((ranks + 1 + len(ranks) / 50) * 3.0**tries).argsort(stable=True)[:count]

    def _play(self, move: Move, tries: Tensor, passes: float) -> int:
        """Spend about so many passes on one move, and return how many inputs it broke."""
        rows, draws = self.survivors, self.oracle.model.draws
        length = max(min(move.length, int(move.length * passes / move.passes / draws)), 2)
        count = min(max(int(passes / move.passes / draws), 1), max(len(self.y), 256))
        if move.search == "signs" and not move.from_best:
            chosen = self._closest(self.rival_margins[rows].flatten(), tries[rows].flatten(), count)
            rows, columns = rows[chosen // tries.shape[1]], chosen % tries.shape[1]
            tries[rows, columns] += 1
            return self._signs(rows, columns, length, _MOMENTUM)
        rows = rows[self._closest(self.margins[rows], tries[rows, 0], count)]
        tries[rows, 0] += 1
        if move.search == "signs":
            return self._refine(rows, length)
        box = self.box[rows]
        start = self.points[rows] if move.from_best else stripes(box, self.generator)
        best = square_search(
            self.oracle, self.y[rows], box, start, length, move.shares, self.generator
        )
        return self._record(rows, best, "squares")

    @torch.no_grad()
    def run(self, budget: float = 1.0, most_passes: float = math.inf, may_survive: int = 0) -> None:
        """Search until the budget is spent, or no more than `may_survive` inputs are left.

        `points` then holds each input's best example.
        """
        started = self.oracle.passes
        self._opening(started + 0.4 * most_passes, budget)
        self._opened = self.oracle.passes
        left = most_passes - (self._opened - started)
        least, self._most = (min(budget * passes * len(self.survivors), left) for passes in _PASSES)
        moves = [move for move in MOVES if self._has_gradients or move.search == "squares"]
        tries = {move: torch.zeros_like(self.rival_margins) for move in moves}
        plays, recent, last_find = Counter[Move](), dict.fromkeys(moves, 0.0), -math.inf
        while (spent := self.oracle.passes - self._opened) < 0.98 * self._most:
            has_dried_up = spent >= least and spent - last_find > least / 2
            if has_dried_up or len(self.survivors) <= may_survive:
                return
            # A move is tried for what it found lately, and a little for having been tried seldom.
            move = max(
                moves, key=lambda m: recent[m] + 1 / (1 + plays[m]) if plays[m] else math.inf
            )
            passes = max(self._most / _ROUNDS, min(_LEAST_BATCH * move.passes, self._most / 6))
            passes = min(max(passes, min(move.passes, self._most / 3)), self._most - spent)
            before = self.oracle.passes
            found = self._play(move, tries[move], passes)
            plays[move] += 1
            recent[move] = (recent[move] + found * passes / (self.oracle.passes - before)) / 2
            last_find = self.oracle.passes - self._opened if found else last_find
        self.still_rising = len(self.survivors) > 0 and last_find > 0.85 * self._most
