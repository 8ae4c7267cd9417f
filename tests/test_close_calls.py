"""A finding says so when its verdict turns on one seed."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fgsm_repro.config import loading
from fgsm_repro.render import tables
from fgsm_repro.results.claims import judge
from fgsm_repro.results.document import Result

STUDY = """
models: {a: softmax, b: softmax}
measurements:
  errors: {kind: error, attacks: none}
findings:
  order:
    statement: The first net is worse.
    evidence: {a: {model: a}, b: {model: b}}
    holds_if: [{value: a, above: b}]
"""


def result_of(a, b):
    Path("study.yaml").write_text(STUDY)
    rows = [
        {"measurement": "errors", "model": model, "seed": seed, "n": 100, "error": error}
        for model, errors in (("a", a), ("b", b))
        for seed, error in enumerate(errors)
    ]
    verdicts = judge(loading.load("study.yaml"), rows, stock=False)
    return Result(
        experiment="study", profile="paper", seeds=[0], rows=rows, provenance={}, **verdicts
    )


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ([0.89, 1.04], [0.99, 0.88], "Holds (close call)"),
        ([0.99, 0.88], [0.89, 1.04], "Does not hold (close call)"),
        ([1, 1, 9], [2], "Holds (close call)"),  # The second net keeps its only seed.
        ([2, 3], [1, 2.5], "Holds"),  # The ranges overlap, but each seed agrees.
        ([1, 5, 5], [2, 2, 2], "Holds"),  # One seed disagrees, but no one seed decides.
        ([1.01], [1], "Holds"),
    ],
)
def test_a_verdict_that_turns_on_one_seed_is_marked(a, b, verdict):
    result = result_of(a, b)
    (finding,) = result.findings
    assert tables.finding_verdict(finding, result) == verdict
    assert ("would reverse" in tables.finding_table(finding, result).caption) == (
        "close" in verdict
    )


errors = st.lists(st.integers(0, 40), min_size=1, max_size=5)


@given(errors, errors)
def test_nets_whose_seeds_never_overlap_are_no_close_call(low, high):
    high = [41 + error for error in high]
    for a, b, verdict in ((high, low, "holds"), (low, high, "does not hold")):
        (finding,) = result_of(a, b).findings
        assert (finding.verdict, finding.close_call) == (verdict, False)
