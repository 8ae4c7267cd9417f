"""Measurements on models whose answers are known."""

import math

import pytest
import scipy.stats
import torch
from hypothesis import given
from hypothesis import strategies as st

from fgsm_repro.measurements import errors, rubbish, weights
from fgsm_repro.measurements.tally import Tally
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.models.linear import Linear
from fgsm_repro.models.rbf import Rbf
from fgsm_repro.results.claims import ledger
from fgsm_repro.results.statistics import Estimate, over_seeds, rate


class Scoring(Classifier):
    def __init__(self, function):
        super().__init__()
        self.forward = function


def naming(*classes):
    return Scoring(lambda x: 5 * torch.eye(4)[list(classes)] + 0 * x.sum())


def threshold(at):
    """Class 1 above `at`."""
    return Scoring(lambda x: torch.cat([0 * x, x - at], 1))


@given(st.integers(1, 10_000), st.floats(0, 1))
def test_a_rate_has_wilsons_interval(cases, share):
    hits = round(cases * share)
    wanted = scipy.stats.binomtest(hits, cases).proportion_ci(method="wilson")
    assert rate(hits, cases).interval == pytest.approx(
        (100 * wanted.low, 100 * wanted.high), abs=1e-9
    )


def test_seeds_have_a_t_interval_that_is_no_narrower_than_sampling():
    values = [10.0, 12.0, 17.0]
    wanted = scipy.stats.ttest_1samp(values, 0).confidence_interval()
    assert over_seeds([Estimate(v) for v in values]).interval == pytest.approx(wanted, abs=1e-3)
    assert over_seeds([Estimate(5, (4, 6))] * 3) == (5, (4, 6))
    assert over_seeds([Estimate(None), Estimate(None)]).value is None


def test_verdicts_at_the_edges():
    claim, bound = ledger()["maxout.clean_error"], ledger()["l1.train_error"]
    assert [claim.verdict(v) for v in (0.82, 1.06, 1.07, None)] == ["reproduced"] * 2 + [
        "differs"
    ] * 2
    assert [bound.verdict(v) for v in (5.01, 5)] == ["reproduced", "differs"]


def test_confidence_over_all_and_over_mistakes():
    tally = Tally()
    tally.add(torch.tensor([True, False]), torch.tensor([0.5, 1.0]))
    tally.add(torch.tensor([True]), torch.tensor([0.75]))
    wanted = {"n": 3, "error": 66.6667, "confidence": 75, "confidence_on_mistakes": 62.5}
    assert wanted.items() <= tally.row().items()


def test_no_mistakes_leave_rates_undefined():
    model = Rbf(784, 10, 1.0)  # precisions of 1: noise is far from every centre
    whole, share = rubbish.rubbish(model, [torch.randn(50, 784)], {"5": [5]})
    assert (whole["error"], whole["confidence_on_mistakes"]) == (0, None)
    assert (share["n"], share["share"]) == (0, None)


def test_rubbish_counts_confident_classes_only():
    scores = torch.tensor([[5.0, 0, 0], [0, 5, 0], [0, 5, 0], [0.1, 0, 0]])
    whole, *shares = rubbish.rubbish(Scoring(lambda x: x), [scores], {"a": [0], "rest": [1, 2]})
    assert whole["error"] == 75
    assert [(s["n"], s["share"]) for s in shares] == [(3, 33.3333), (3, 66.6667)]


def test_fooling_steps_towards_each_class():
    draws = [torch.tensor([[-2.0], [-0.5], [0.5], [0.7]])]
    rows = rubbish.fooling(threshold(0), draws, ["low", "high"], [0.6])
    assert [(r["label"], r["success"]) for r in rows] == [("low", 75), ("high", 75), ("mean", 75)]
    assert {r["success"] for r in rubbish.fooling(threshold(0), draws, "ab", [3])} == {100}


def test_transfer_tests_each_target_on_the_sources_examples():
    batch = torch.tensor([[0.0], [0.3]]), torch.tensor([0, 0])
    targets = {"near": threshold(0.1), "far": threshold(0.4), "out of reach": threshold(1)}
    rows = errors.transfer(threshold(0.5), targets, [batch], 0.25)
    assert [r["error"] for r in rows if r["gradient"] == "exact"] == [100, 50, 0]


def test_agreement_is_conditional_and_carries_its_n():
    models = {"first": naming(1, 1, 2, 3, 0), "second": naming(1, 0, 3, 3, 2)}
    rows = errors.agreement(
        models["first"], models, [(torch.rand(5, 1), torch.zeros(5).long())], 0.1
    )
    found = {r["given"]: (r["n"], r["agreement"]) for r in rows}
    assert found == {"reference errs": (4, 50), "both err": (3, 66.6667)}


def test_contiguity_notices_an_image_that_comes_right_again():
    band = Scoring(lambda x: torch.cat([0 * x, 1 - (x - 2).abs()], 1))  # class 1 between 1 and 3
    batch = torch.tensor([[0.9], [0.2], [-9.0]]), torch.zeros(3).long()
    found = errors.contiguity(band, [batch], [0.5, 1.5, 2.5])[0]
    assert (found["n"], found["stay_wrong"]) == (2, 50)


def test_rounding_finds_saturation_that_float64_does_not_have():
    model = Linear(20, 3).requires_grad_(False)
    model.weight.normal_(0, 0.05)
    model.bias[0] = 25
    found = errors.rounding(model, [(torch.rand(30, 20), torch.zeros(30).long())], 0.1)
    assert [r["saturated"] for r in found] == [100, 0, 100]
    assert [r["wrong_signs"] > 10 for r in found] == [True, False, False]


def test_shift_is_eps_m_n_beside_a_random_walk():
    aligned, random = weights.dimension(torch.randn(40, 500).sign() * 0.5, [400], 0.1, seed=0)
    assert aligned["shift"] == pytest.approx(0.1 * 0.5 * 400)
    assert random["shift"] == pytest.approx(0.1 * 0.5 * math.sqrt(400 * 2 / math.pi), rel=0.1)


def test_locality_of_a_spot_and_of_a_flat_filter():
    spot = torch.zeros(1, 1, 28, 28)
    spot[..., 3:8, 20:25] = -2
    assert weights.locality(spot, 7)[0]["locality"] == 100
    assert weights.locality(torch.ones(1, 1, 28, 28), 7)[0]["locality"] == 100 / 16
