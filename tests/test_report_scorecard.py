"""The scorecard's words must follow from the results, and name only what the configs define."""

import re

import pytest

from fgsm_repro.config import loading, yaml_text
from fgsm_repro.config.measurements import Photo
from fgsm_repro.files import RESULTS, experiment_names
from fgsm_repro.render import article, blocks, captions, conclusions, documents, tables
from fgsm_repro.render.scorecard import SHIPPED, Scorecard
from fgsm_repro.results import document
from fgsm_repro.results.claims import judge, ledger
from fgsm_repro.results.document import Result


@pytest.fixture(scope="module")
def experiments():
    return {name: loading.stock(name, "paper") for name in experiment_names()}


def card_of(name, rows, folder):
    """Return the scorecard of one of the project's experiments, had it measured these rows."""
    rows = [{"measurement": "errors", "model": "net", "seed": 0, "n": 100} | row for row in rows]
    verdicts = judge(loading.stock(name, "paper"), rows, stock=True)
    fields = {"experiment": name, "profile": "paper", "stock": True, "provenance": {}}
    result = Result(**fields, seeds=[0], rows=rows, **verdicts)
    (folder / document.FILE).write_text(result.as_json())
    return Scorecard([(folder, result)], SHIPPED)


def rbf_rows(error=55.4, on_mistakes=1.2, **more):
    attacked = {"attack": "fgsm", "error": error, "confidence_on_mistakes": on_mistakes}
    return [
        {"attack": "none", "confidence": 60.6},
        attacked | {"gradient": "textbook"} | more,
        attacked | {"gradient": "exact", "error": 77.77},
    ]


def line_of(card, name):
    (line,) = [line for line in card.lines if line.claim.id == name]
    return line


def test_the_conclusions_name_only_what_the_configs_define(experiments):
    findings = [pair for each in experiments.values() for pair in each.findings.items()]
    assert len(dict(findings)) == len(findings), "two experiments share a finding's id"
    numbers = {*ledger(), *(f"{name}/{key}" for name, each in findings for key in each.evidence)}
    entries = conclusions.conclusions()
    assert len(entries) == 9
    assert sorted(name for each in entries for name in each.claims) == sorted(ledger())
    captioned = yaml_text.read(captions.CAPTIONS_FILE)
    for each in entries:
        assert set(each.findings) <= dict(findings).keys()
        assert {name for test in each.holds_if for name in conclusions.names_in(test)} <= numbers
        assert set(conclusions.PLACEHOLDER.findall(" ".join(each.measured))) <= numbers
        for experiment, figure in (name.split("/") for name in each.figures):
            is_photo = isinstance(experiments[experiment].measurements.get(figure), Photo)
            assert is_photo or figure in captioned[experiment]


def test_each_of_the_projects_figures_has_a_caption(experiments):
    captioned = yaml_text.read(captions.CAPTIONS_FILE)
    assert {name: set(figures) for name, figures in captioned.items()} == {
        name: set(each.figures) for name, each in experiments.items() if each.figures
    }


def test_no_percentage_is_written_into_the_prose():
    for path in (conclusions.CONCLUSIONS_FILE, captions.CAPTIONS_FILE):
        assert not re.search(r"\d ?%", path.read_text("utf-8"))


def test_each_claims_wording_stands_alone_and_fits_its_config(experiments):
    for claim in ledger().values():
        experiment = experiments[claim.experiment]
        assert re.search("MNIST|CIFAR-10", claim.quantity), claim.id
        assert not re.match("Its|Their", claim.quantity), claim.id
        if gradient := experiment.claims[claim.id].gradient:
            assert f"eps {experiment.eps:g}" in claim.quantity, claim.id
            assert f"{gradient} gradient, not clipped" in claim.quantity, claim.id


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        (rbf_rows(), "Holds."),
        (rbf_rows(error=70), "Holds, but not every number matches."),
        (rbf_rows(on_mistakes=95), "Does not hold."),
        (rbf_rows()[1:], "Holds as far as it was run."),
    ],
)
def test_a_conclusions_verdict_follows_from_its_numbers(rows, verdict, tmp_path):
    text = documents.as_markdown(card_of("mnist-rbf", rows, tmp_path))
    assert f"7. **RBF nets are fooled only with low confidence.** **{verdict}**" in text
    assert "protects a model.** **Not run.**" in text


@pytest.mark.parametrize(
    ("stay_wrong", "shuffled", "status"),
    [(99, 30, "holds"), (40, 30, "holds in part"), (40, 3, "does not hold")],
)
def test_a_conclusions_verdict_follows_from_its_findings(stay_wrong, shuffled, status):
    rows = [
        {"measurement": "contiguity", "gradient": "exact", "stay_wrong": stay_wrong},
        {"model": "maxout", "attack": "fgsm-shuffled", "gradient": "exact", "error": shuffled},
        {"model": "maxout", "attack": "random-signs", "error": 2},
    ]
    rows = [{"seed": 0, "n": 100} | row for row in rows]
    found = document.shipped()
    for _, result in found:
        if result.experiment == "mnist-linearity":
            judged = judge(loading.stock(result.experiment, "paper"), rows, stock=True)
            result.findings = [document.FindingResult(**each) for each in judged["findings"]]
    direction = conclusions.judge(Scorecard(found, SHIPPED))[2]
    assert direction.verdict == status
    assert f"{stay_wrong}.0% stay wrong" in direction.sentence


def test_a_claim_has_its_tolerance_and_the_exact_gradient_beside_it(tmp_path):
    card = card_of("mnist-rbf", rbf_rows(), tmp_path)
    cells = line_of(card, "rbf.fgsm_error").cells
    assert (cells["paper"], cells["tolerance"], cells["exact gradient"]) == ("55.4", "5", "77.77")
    assert line_of(card, "rbf.clean_confidence").cells["exact gradient"] == "-"
    assert "±" not in documents.as_markdown(card)


@pytest.mark.parametrize(
    ("error", "verdict"),
    [
        (56, "reproduced, fitted"),
        (60, "reproduced, fitted, borderline"),
        (50, "differs, fitted, borderline"),
        (70, "differs, fitted"),
    ],
)
def test_a_verdict_is_borderline_where_its_interval_crosses_the_limit(error, verdict, tmp_path):
    card = card_of("mnist-rbf", rbf_rows(error, error_interval=[error - 1, error + 1]), tmp_path)
    assert line_of(card, "rbf.fgsm_error").verdict == verdict


def test_an_outdated_number_names_its_commit(tmp_path):
    text = documents.as_markdown(card_of("mnist-rbf", rbf_rows(outdated="abc1234"), tmp_path))
    assert "earlier recipe (abc1234) |" in text
    assert "We measured 2 of them with a recipe that has since been corrected." in text
    assert "Some of its evidence is from an earlier recipe." in text


def test_a_finding_says_when_it_is_outdated_or_not_run(tmp_path):
    row = {"measurement": "training-errors", "gradient": "exact", "error": 1, "outdated": "abc1234"}
    card = card_of("mnist-adv-training", [row], tmp_path)
    headings = {each.id: tables.finding_heading(each, result) for result, each in card.findings}
    assert headings["narrow-net-underfits"].startswith("Holds (earlier recipe, abc1234): ")
    assert headings["pgd"].startswith("Not run: ")
    assert line_of(card, "adv.clean_error").verdict == "not run"


def test_a_seed_that_ran_on_two_devices_is_one_seed_in_the_command(tmp_path):
    rows = [rbf_rows()[0] | {"seed": seed} for seed in (0, 1, 1)]
    line = line_of(card_of("mnist-rbf", rows, tmp_path), "rbf.clean_confidence")
    assert (line.cells["seeds"], line.command) == ("3", "fgsm-repro run mnist-rbf --seeds 2")


def test_every_shipped_finding_and_figure_appears_once():
    card = Scorecard(document.shipped(), SHIPPED)
    shown = list(blocks.flattened(article.blocks(card)))
    headings = [
        block.text for block in shown if isinstance(block, blocks.Heading) and block.verdict
    ]
    results = [*card.scored, *card.others]
    assert sorted(headings) == sorted(f.statement for _, each in results for f in each.findings)
    figures = [block for block in shown if isinstance(block, blocks.Figure)]
    stored = [folder / name for folder, each in results for name in each.figures]
    assert sorted(figure.path for figure in figures) == sorted(filter(lambda p: p.exists(), stored))
    assert all(figure.shows and figure.notice for figure in figures)


def test_the_page_leads_with_a_photo_attack_that_works(tmp_path):
    def attack(name, model, eps, after):
        clean = {"measurement": name, "model": model, "confidence": 90.0, "class_name": "cup"}
        moved = {"attack": "fgsm", "eps": eps, "class_name": after}
        return [clean, clean | moved | {"error": 0.0 if after == "cup" else 100.0}]

    rows = [*attack("first", "strong", 1 / 255, "cup"), *attack("second", "weak", 2 / 255, "soup")]
    ((folder, result),) = card_of("imagenet-figure1", rows, tmp_path).found
    result.figures = ["first.png", "second.png"]
    for name in result.figures:
        (folder / name).write_bytes(name.encode())
    card = Scorecard([(folder, result), *document.find(RESULTS / "paper/mnist-rbf")], SHIPPED)
    lead, other = (
        b for b in blocks.flattened(article.blocks(card)) if isinstance(b, blocks.Figure)
    )
    assert lead.png == b"second.png"
    assert "eps 2/255 on weak" in lead.shows
    assert "from cup (90.0%) to soup" in lead.notice
    assert "eps 1/255 on strong failed" in lead.notice
    assert other.title.endswith("fails")
