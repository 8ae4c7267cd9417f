"""The committed results are whole, current and consistent, and the docs quote them."""

import json
import statistics

import pytest

from fgsm_repro.config import loading, yaml_text
from fgsm_repro.files import RESULTS, experiment_names
from fgsm_repro.pipeline.runner import corrections_of
from fgsm_repro.pipeline.verification import misstated
from fgsm_repro.render import tables
from fgsm_repro.render.scorecard import NOTES_FILE
from fgsm_repro.results import document as results
from fgsm_repro.results.check import SPREAD_FILE
from fgsm_repro.results.claims import judge, ledger
from fgsm_repro.training.version import TRAINER_VERSION

from .conftest import REPOSITORY, script

COMMITTED = results.shipped()
each = pytest.mark.parametrize(
    ("folder", "result"), COMMITTED, ids=[f"{r.profile}/{r.experiment}" for _, r in COMMITTED]
)


@each
def test_a_result_is_of_todays_config_from_a_clean_commit(folder, result):
    assert folder == RESULTS / result.profile / result.experiment
    config = loading.load(result.experiment, result.profile, seeds=len(result.seeds))
    assert result.provenance["config_hash"] == config.config_hash
    assert result.provenance["trainer_version"] == TRAINER_VERSION
    assert result.provenance.get("corrections", {}) == corrections_of(config)
    assert result.provenance["dirty"] is False
    # The report counts second stages that met their cap. A capped search found no best epoch.
    capped = {t["stage"] for t in result.provenance["trainings"] if t["capped"]}
    assert result.profile == "quick" or capped <= {"continue"}
    assert (folder / "table.csv").read_text() == tables.as_csv(result)
    shared = set(result.figures) - {"examples.png"}  # That one shows CIFAR-10 images.
    assert all((folder / name).is_file() for name in shared)


@each
def test_verdicts_follow_from_the_seeds_values_and_the_ledger(folder, result):
    config = loading.load(result.experiment, result.profile, seeds=len(result.seeds))
    again = results.Result(**result.model_dump() | judge(config, result.rows, stock=True))
    assert (again.claims, again.findings) == (result.claims, result.findings)
    assert misstated(loading.stock(result.experiment, result.profile), result) == set()
    for claim in result.claims:
        known, mean = ledger()[claim.id], statistics.fmean(claim.values)
        assert claim.mean == pytest.approx(mean, abs=1e-4)
        holds = (
            mean > 5 if known.paper == ">5" else abs(mean - known.paper) <= known.tolerance + 1e-9
        )
        wanted = ("reproduced" if holds else "differs") if result.profile == "paper" else None
        assert claim.verdict == wanted
    for finding in result.findings:
        if any(evidence.mean is None for evidence in finding.evidence):
            assert finding.verdict is None


@pytest.mark.parametrize("profile", ["quick", "paper"])
def test_the_results_hold_every_experiment_and_claim(profile):
    found = [result for _, result in COMMITTED if result.profile == profile]
    assert sorted(result.experiment for result in found) == sorted(experiment_names())
    assert sorted(claim.id for result in found for claim in result.claims) == sorted(ledger())


def test_a_variant_is_of_the_config_beside_it_from_a_clean_commit():
    variants = results.find(RESULTS / "variants")
    assert variants
    for folder, result in variants:
        config = loading.load(str(folder / "config.yaml"))
        assert result.provenance["config_hash"] == config.config_hash
        assert result.provenance["dirty"] is False


def test_every_experiment_that_trains_has_a_measured_spread():
    training = {name for name in experiment_names() if loading.stock(name, "quick").models}
    assert set(json.loads(SPREAD_FILE.read_text())) == training


def test_exactly_what_differs_or_goes_beyond_the_paper_is_explained():
    notes = yaml_text.read(NOTES_FILE)
    differing = {c.id for _, r in COMMITTED for c in r.claims if c.verdict == "differs"}
    assert set(notes["claims"]) == differing
    findings = [f for _, r in COMMITTED if r.profile == "paper" for f in r.findings]
    puzzling = {f.id for f in findings if f.section is None or f.verdict == "does not hold"}
    assert set(notes["findings"]) == puzzling | {f.id for f in findings if f.close_call}


def test_the_docs_quote_the_results():
    pages = script("update_docs").pages()
    assert REPOSITORY / "README.md" in pages
    assert [path.name for path, text in pages.items() if path.read_text() != text] == [], (
        "make docs"
    )
