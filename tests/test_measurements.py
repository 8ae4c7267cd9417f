"""Measurements on models whose answers are known."""

import math
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest
import scipy.stats
import torch
from hypothesis import given
from hypothesis import strategies as st

from fgsm_repro.config import measurements as spec
from fgsm_repro.config.loading import load_recipe
from fgsm_repro.measurements.context import Context
from fgsm_repro.measurements.tally import Tally
from fgsm_repro.models.classifier import Classifier
from fgsm_repro.models.linear import Linear
from fgsm_repro.models.networks import build
from fgsm_repro.models.rbf import Rbf
from fgsm_repro.results.claims import ledger
from fgsm_repro.results.statistics import Estimate, over_seeds, paired_difference, rate

from .conftest import subject_of


class Scoring(Classifier):
    def __init__(self, function):
        super().__init__()
        self.forward = function


def measured(settings, subject, eps=(), targets=(), noise=None):
    if noise is not None:
        object.__setattr__(subject, "noise", lambda *_: [noise])
    context = Context(eps=eps, targets=targets)
    return import_module(f"fgsm_repro.measurements.{settings.kind}").measure(
        settings, subject, context
    )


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
    model = Rbf(784, 10, 1.0)  # With precisions of 1, noise is far from every centre.
    settings = spec.RubbishErrors(kind="rubbish", count=50, groups={"5": [5]})
    whole, share = measured(settings, subject_of(model, torch.rand(2, 784)))
    assert (whole["error"], whole["confidence_on_mistakes"]) == (0, None)
    assert (share["n"], share["share"]) == (0, None)


def test_rubbish_counts_confident_classes_only():
    scores = torch.tensor([[5.0, 0, 0], [0, 5, 0], [0, 5, 0], [0.1, 0, 0]])
    settings = spec.RubbishErrors(kind="rubbish", groups={"a": [0], "rest": [1, 2]})
    whole, *shares = measured(settings, subject_of(Scoring(lambda x: x), scores), noise=scores)
    assert whole["error"] == 75
    assert [(s["n"], s["share"]) for s in shares] == [(3, 33.3333), (3, 66.6667)]


@given(st.integers(1, 70), st.integers(1, 90))
def test_noise_streams_and_is_the_same_in_any_batches(batch_size, count):
    subject = subject_of(Scoring(lambda x: x), torch.rand(2, 48))
    drawn = list(replace(subject, stated_batch_size=batch_size).noise(count, 3))
    assert max(map(len, drawn)) <= batch_size
    assert torch.equal(torch.cat(drawn), torch.randn(count, 48, generator=torch.manual_seed(3)))


def test_fooling_steps_towards_each_class():
    draws, settings = (
        torch.tensor([[-2.0], [-0.5], [0.5], [0.7]]),
        spec.Fooling(kind="fooling", count=4),
    )
    rows = measured(settings, subject_of(threshold(0), draws), [0.6, 3], noise=draws)
    assert [(r["label"], r["success"]) for r in rows[:3]] == [("0", 75), ("1", 75), ("mean", 75)]
    assert {r["success"] for r in rows[3:]} == {100}


def test_transfer_tests_each_target_on_the_sources_examples():
    x = torch.tensor([[0.0], [0.3]])
    source, *targets = (subject_of(threshold(at), x) for at in (0.5, 0.1, 0.4, 1))
    rows = measured(spec.Transfer(kind="transfer"), source, [0.25], targets)
    assert [r["error"] for r in rows if r["gradient"] == "exact"] == [100, 50, 0]


def test_agreement_is_conditional_and_carries_its_n():
    models = [
        subject_of(naming(*named), torch.rand(5, 1)) for named in [(1, 1, 2, 3, 0), (1, 0, 3, 3, 2)]
    ]
    rows = measured(spec.Agreement(kind="agreement", source="net"), models[0], [0.1], models)
    found = {r["given"]: (r["n"], r["agreement"]) for r in rows}
    assert found == {"reference errs": (4, 50), "both err": (3, 66.6667)}


def test_contiguity_notices_an_image_that_comes_right_again():
    band = Scoring(lambda x: torch.cat([0 * x, 1 - (x - 2).abs()], 1))  # Class 1 is from 1 to 3.
    settings = spec.Contiguity(kind="contiguity", eps=[0.5, 1.5, 2.5])
    found = measured(
        settings, subject_of(band, torch.tensor([[0.9], [0.2], [-9.0]])), settings.eps
    )[0]
    assert (found["n"], found["stay_wrong"]) == (2, 50)


def test_rounding_finds_saturation_that_float64_does_not_have():
    model = Linear(20, 3).requires_grad_(False)
    model.weight.normal_(0, 0.05)
    model.bias[0] = 25
    found = measured(spec.Rounding(kind="rounding"), subject_of(model, torch.rand(30, 20)), [0.1])
    assert [r["saturated"] for r in found] == [100, 0, 100]
    assert [r["wrong_signs"] > 10 for r in found] == [True, False, False]


def with_filters(filters):
    model = Linear(filters[0].numel(), len(filters) + 2).requires_grad_(False)
    model.filters = lambda: filters.flatten(1)
    return subject_of(model, torch.rand(2, *filters.shape[1:]))


def test_shift_is_eps_m_n_beside_a_random_walk():
    subject = with_filters(torch.randn(40, 500).sign() * 0.5)
    aligned, random = measured(spec.Dimension(kind="dimension", dimensions=400), subject, [0.1])
    assert aligned["shift"] == pytest.approx(0.1 * 0.5 * 400)
    assert random["shift"] == pytest.approx(0.1 * 0.5 * math.sqrt(400 * 2 / math.pi), rel=0.1)


def test_locality_of_a_spot_and_of_a_flat_filter():
    spot, settings = torch.zeros(1, 1, 28, 28), spec.Locality(kind="locality")
    spot[..., 3:8, 20:25] = -2
    assert measured(settings, with_filters(spot))[0]["locality"] == 100
    assert measured(settings, with_filters(torch.ones(1, 1, 28, 28)))[0]["locality"] == 100 / 16


def test_activations_are_each_hidden_layers_root_mean_square():
    model, x = build(load_recipe("maxout", "quick")).requires_grad_(False), torch.rand(3, 1, 28, 28)
    model.stack[0].bias += 2
    model.stack[1].bias -= 3
    rows = measured(spec.Activations(kind="activations"), subject_of(model, x))
    assert [(row["layer"], row["activation"]) for row in rows] == [(1, 2), (2, 3)]


def test_a_paired_interval_covers_the_truth_and_beats_an_unpaired_one():
    draws = np.random.default_rng(0).multinomial(300, [0.02, 0.05, 0.93], size=2000)
    intervals = [
        paired_difference(first, second, 300).interval for first, second, _ in draws.tolist()
    ]
    assert 0.93 < np.mean([low <= 3 <= high for low, high in intervals]) < 0.98
    low, high = paired_difference(0, 9, 300).interval
    assert 0 < low < 3 < high
