"""The config of `examine`: the paper's tests on one model, sized by what the model costs."""

import math
from typing import Any

from fgsm_repro.config.overrides import Document
from fgsm_repro.measurements.cost import flops_a_pass
from fgsm_repro.measurements.subject import Subject
from fgsm_repro.results.claims import ledger
from fgsm_repro.results.rows import eps_text

# Two cores do so much arithmetic in about a minute.
_FLOPS = 6e12
_PASSES_AN_IMAGE = 42
_MOST_TARGETS = 10
_MOST_BARS = 30


def _rounded(count: float, least: int, most: int) -> int:
    """Round a count down to two figures, within limits."""
    unit = 10 ** max(int(math.log10(max(count, 1))) - 1, 0)
    return min(max(int(count) // unit * unit, least), most)


def _finding(
    section: str, statement: str, summary: str, evidence: Document, *tests: Document
) -> Document:
    parts = {"section": section, "statement": statement, "summary": summary}
    return parts | {"evidence": evidence, "holds_if": list(tests)}


def _paper(claim: str, sentence: str) -> str:
    return " " + sentence.format(f"{ledger()[claim].paper:g}%")


def _findings(eps: float, largest: float, *, like_the_paper: bool) -> Document:
    """State each test. Their criteria are those of the project's own experiments."""
    at, sweep = eps_text(eps), {"measurement": "sweep", "eps": eps}
    exact = sweep | {"attack": "fgsm", "gradient": "exact"}
    random, clean = sweep | {"attack": "random-signs"}, {"measurement": "sweep", "attack": "none"}
    beside = (
        _paper("maxout.fgsm_error", "The paper's maxout net errs on {}.") if like_the_paper else ""
    )
    return {
        "fgsm": _finding(
            "4",
            "One gradient sign step fools the model, and random noise of the same size does not.",
            f"At eps {at}, it errs on {{FGSM}}% of inputs under FGSM, on {{random signs}}% under "
            f"random signs, and on {{clean}}% of clean ones.{beside}",
            {"clean": clean, "FGSM": exact, "random signs": random},
            {"value": "FGSM", "above": "random signs", "by": 10},
        ),
        "rounding": _finding(
            "4",
            "Float32 rounding hides errors from the textbook gradient.",
            "The textbook gradient gives {textbook}% error, and the exact one {exact}%.",
            {"textbook": exact | {"gradient": "textbook"}, "exact": exact},
            {"value": "exact", "above": "textbook", "by": 3},
        ),
        "contiguous": _finding(
            "8",
            "Adversarial regions are contiguous in eps.",
            f"Of the inputs that go wrong, {{stay wrong}}% stay wrong up to eps "
            f"{eps_text(largest)}. "
            "trace.png follows one of them, as the paper's Figure 4 does.",
            {
                "stay wrong": {
                    "measurement": "contiguity",
                    "gradient": "exact",
                    "read": "stay_wrong",
                }
            },
            {"value": "stay wrong", "above": 90},
        ),
        "shuffled": _finding(
            "10",
            "One input's perturbation fools the model on other inputs.",
            "Another input's perturbation gives {shuffled}% error, and random signs "
            "{random signs}%.",
            {"shuffled": {"measurement": "shuffled", "gradient": "exact"}, "random signs": random},
            {"value": "shuffled", "above": "random signs", "times": 2},
        ),
        "rubbish": _finding(
            "A",
            "The model gives noise a confident class.",
            "It gives a confident class to {noise}% of noise images."
            + _paper("rubbish.maxout_error", "The paper's MNIST net does so to {}."),
            {"noise": {"attack": "rubbish"}},
            {"value": "noise", "above": 50},
        ),
        "fooling": _finding(
            "A",
            "One sign step from noise reaches a chosen class.",
            f"A step of {at} succeeds on {{success}}% of tries."
            + _paper(
                "fooling.mean_success",
                "The paper's CIFAR-10 net gives {}, with a step of unknown size.",
            ),
            {"success": {"measurement": "fooling", "label": "mean", "read": "success"}},
            {"value": "success", "above": 50},
        ),
    }


def examination(
    name: str,
    model: Document,
    subject: Subject,
    sizes: list[float],
    limit: int | None,
    *,
    clip: bool,
) -> Document:
    """Return the config. One eps gets a sweep around it; of several, the largest is judged."""
    passes, eps, classes = (
        _FLOPS / flops_a_pass(subject) / subject.model.draws,
        max(sizes),
        subject.model.classes,
    )
    images = limit or _rounded(0.65 * passes / _PASSES_AN_IMAGE, 8, 10_000)
    targets = min(classes, _MOST_TARGETS)
    noise, tries = (
        _rounded(0.12 * passes, 20, 10_000),
        _rounded(0.2 * passes / 3 / targets, 2, 1000),
    )
    reach = (
        subject.test.bounds[1] - subject.test.bounds[0]
        if clip and subject.test.bounds
        else math.inf
    )
    sweep = sizes if len(sizes) > 1 else [e for e in (eps / 4, eps / 2, eps, 2 * eps) if e < reach]
    line = sorted({min(eps * times, reach) for times in (0.25, 0.5, 1, 2, 4)})
    if images < len(subject.test):
        model = model | {"data": model["data"] | {"sample": images}}
    measurements: dict[str, Any] = {
        "sweep": {"kind": "error", "attacks": ["none", "fgsm", "random-signs"], "eps": sweep},
        "contiguity": {"kind": "contiguity", "eps": line},
        "shuffled": {"kind": "error", "attacks": ["fgsm-shuffled"], "gradients": ["exact"]},
        "fooling": {"kind": "fooling", "count": tries, "targets": targets},
        "rubbish": {"kind": "rubbish", "count": noise, "shares": True},
    }
    for key in ("sweep", "contiguity", "shuffled"):
        measurements[key]["clip"] = clip
    curves = [{"measurement": "sweep", "attack": attack} for attack in ("fgsm", "random-signs")]
    figures: dict[str, Any] = {
        "sweep": {"kind": "curves", "rows": curves, "x": "eps", "y": ["error", "confidence"]},
        "trace": {"kind": "trace", "eps": line[-1], "clip": clip},
    }
    if classes <= _MOST_BARS:
        figures["classes"] = {
            "kind": "bars",
            "rows": {"attack": "rubbish-share"},
            "x": "label",
            "y": "share",
        }
    is_mnist = model["data"].get("name") == "mnist" and "test" not in model["data"]
    findings = _findings(eps, line[-1], like_the_paper=is_mnist and eps == 0.25 and not clip)
    if len(subject.test) < 2 or images < 2 or subject.stated_batch_size == 1:
        del measurements["shuffled"], findings["shuffled"]
    return {
        "name": "examine",
        "note": (
            f"It used {min(images, len(subject.test)):,} of the {len(subject.test):,} test inputs, "
            f"{noise:,} noise images, and {tries:,} tries at each of {targets} classes."
        ),
        "eps": eps,
        "models": {name: model},
        "measurements": measurements,
        "figures": figures,
        "findings": findings,
    }
