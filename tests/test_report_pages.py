"""The page and the PDFs that stand in the folder of every run."""

import json
import re
from pathlib import Path

import pytest

from fgsm_repro.config import loading
from fgsm_repro.render import bundle
from fgsm_repro.results import document

STUDY = """
title: My <b>study</b>
models:
  net: {load: maxout, data: mnist}
measurements:
  errors: {kind: error, attacks: [fgsm], eps: [0.1, 0.25], gradients: [exact], limit: 50}
figures:
  plain: {kind: curves, rows: {measurement: errors}, x: eps, y: error}
  mine: {kind: bars, rows: {measurement: errors}, x: eps, y: error, caption: See <i>this</i>.}
findings:
  weak:
    statement: My net is robust.
    evidence: {attacked: {eps: 0.25}}
    holds_if: [{value: 10, above: attacked}]
"""
FOLDER = Path("runs/paper/study")


@pytest.fixture
def study():
    Path("study.yaml").write_text(STUDY)


def own_files_of(folder):
    """Return a folder's files, having checked that its result and its config both name them."""
    files = {path.name for path in folder.iterdir()}
    assert files == set(document.read(folder / document.FILE).own_files)
    foreseen = bundle.names(loading.load(str(folder / "config.yaml")))
    assert files - set(foreseen) == {"result.json", "config.yaml", "table.csv", "table.md"}
    return files


def test_a_run_leaves_one_offline_page_and_a_pdf_of_each_figure(cli, study):
    assert cli("run study.yaml").status == 0
    assert {"report.html", "plain.pdf", "mine.pdf"} <= own_files_of(FOLDER)
    assert (FOLDER / "plain.pdf").read_bytes().startswith(b"%PDF")
    page = (FOLDER / "report.html").read_text("utf-8")
    assert "<h1>My &lt;b&gt;study&lt;/b&gt;</h1>" in page
    assert re.search(r"<h3>.*Does not hold:</span> My net is robust.</h3>", page)
    assert "Error against eps" in page
    assert 'alt="See &lt;i&gt;this&lt;/i&gt;."' in page
    for row in document.read(FOLDER / document.FILE).rows:
        assert f">{row['error']:.2f}<" in page
    assert not re.search(r'\b(src|href)="(?!data:|#|https://arxiv.org/)', page)
    assert "## Does not hold: My net is robust." in (FOLDER / "table.md").read_text("utf-8")


def test_an_attacks_page_shows_inputs_before_and_after_and_its_command_runs(cli, monkeypatch):
    rows = cli("attack --model maxout --data mnist --eps 0.25 --limit 20 --json").json["rows"]
    assert {"before-after.pdf", "sweep.pdf"} <= own_files_of(Path("runs/attack"))
    page = Path("runs/attack/report.html").read_text("utf-8")
    assert "Inputs before and after the attack" in page
    assert f"highest error under attack is {rows[-1]['error']:.2f}%" in page
    assert "attack: maxout on mnist" in cli("report").out
    assert re.search(
        r"report-figures/attack-sweep-\w+\.pdf", Path("runs/report/report.tex").read_text()
    )
    monkeypatch.chdir("runs/attack")
    (command,) = re.findall("<code>fgsm-repro (.*?)</code>", page)
    assert cli(f"{command} --json").json["rows"][-1]["error"] == rows[-1]["error"]


def test_a_run_does_not_replace_a_users_page(cli, study):
    FOLDER.mkdir(parents=True)
    (FOLDER / "report.html").write_text("Mine")
    cli("run study.yaml").refused("report.html")
    assert (FOLDER / "report.html").read_text() == "Mine"


@pytest.mark.parametrize(
    ("broken", "missing"),
    [("html.render", "report.html"), ("drawing.pdf", "mine.pdf"), ("plots.draw", "mine.png")],
)
def test_a_page_or_figure_that_fails_loses_no_numbers(cli, study, monkeypatch, broken, missing):
    def fail(*_):
        raise ValueError("out of ink")

    monkeypatch.setattr(f"fgsm_repro.render.{broken}", fail)
    ran = cli("run study.yaml")
    assert ran.status == 1
    assert "out of ink" in ran.err
    assert missing not in own_files_of(FOLDER)
    assert len(json.loads((FOLDER / document.FILE).read_text())["rows"]) == 2


def test_a_reference_has_no_page_and_no_pdfs():
    result = document.reference("mnist-eps-sweep", "quick")
    result.files = ["sweep.pdf", "report.html"]
    files = bundle.reference_files(result, loading.stock(result.experiment, "quick"))
    assert {*files, document.FILE} == set(result.own_files)
    assert set(files) == {"sweep.png", "table.csv", "table.md", "config.yaml"}
