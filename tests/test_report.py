"""`fgsm-repro report`: which results it shows, and which files it may replace."""

import html
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from fgsm_repro.files import RESULTS
from fgsm_repro.results.claims import ledger
from tests.conftest import start

HOSTILE = "</script><img src=x>_[a](b)|\\input{x} 100% $a^b$ ~#& é 猫 \x1b[31m`"
FORMATS = ("html", "md", "tex")


def copy_reference(place, to="runs"):
    shutil.copytree(RESULTS / place, Path(to) / place)


def own_result(folder, verdict="holds", statement="My net is weak.", **fields):
    """Write the result of a user's experiment, with one row and one finding."""
    evidence = {"name": "fgsm", "quantity": "error", "paper": None}
    evidence |= {"values": [61.25], "mean": 61.25, "interval": [60, 62]}
    finding = {"id": "weak", "section": None, "statement": statement, "evidence": [evidence]}
    row = {"measurement": "errors", "model": "net", "seed": 0, "attack": "fgsm", "eps": 0.1}
    result = {
        "experiment": "mine",
        "profile": "paper",
        "seeds": [0],
        "rows": [row | {"n": 400, "error": 61.25}],
        "findings": [finding | {"criteria": ["fgsm > 50"], "verdict": verdict}],
        "provenance": {"date": "2027-01-01"},
    }
    Path(folder).mkdir(parents=True)
    (path := Path(folder, "result.json")).write_text(json.dumps(result | fields))
    return path


def hostile_result(folder):
    row = {"measurement": HOSTILE, "model": HOSTILE, "seed": 0, "n": 1, "error": 1.0}
    rows = [row, row | {"model": "/a/long/path" * 9}]
    texts = {"title": HOSTILE, "changes": [HOSTILE], "notes": [HOSTILE, "- no list", "1. no list"]}
    sample = {"model": HOSTILE, "label": HOSTILE, "pixels": "", "signs": "", "eps": [0.1]}
    sample |= {"predictions": [HOSTILE], "confidences": [50]}
    own_result(folder, statement=HOSTILE, rows=rows, samples=[sample], **texts)


def written(suffix, folder="runs/report"):
    return Path(folder, f"report.{suffix}").read_text("utf-8")


def words(suffix):
    """Return the text of a report, without the markup that sets a verdict apart."""
    return re.sub(r"</?span[^>]*>|\\allowbreak\{\}", "", written(suffix))


def test_with_no_runs_it_shows_the_shipped_results_and_says_so(cli):
    ran = cli("report")
    assert "ship with fgsm-repro" in ran.out
    assert all(name in ran.out for name in ledger())
    for text in map(words, FORMATS):
        assert all(name in text.replace("\\_", "_") for name in ledger())
        assert "fast gradient sign method" in text
        assert "arxiv.org/abs/1412.6572" in text
        assert "Float64 only postpones the rounding" in text
    assert not re.search(r'\b(src|href)="(?!data:|#|https://arxiv.org/)', written("html"))
    cli("report runs --shipped").refused("not both")
    cli("report cache").refused("no results")


def test_every_link_leads_somewhere(cli):
    own_result("runs/paper/mine")
    copy_reference("paper/mnist-linearity")
    copy_reference("paper/mnist-maxout")
    for command in ("report", "report --shipped"):
        assert cli(command).status == 0
        for text, link in ((written("html"), r'href="#(.*?)"'), (written("md"), r"\]\(#(.*?)\)")):
            anchors = re.findall(r' id="(.*?)"', text)
            assert len(anchors) == len(set(anchors))
            assert set() < set(re.findall(link, text)) <= set(anchors)
        pictures = re.findall(r"\]\((report-figures/.*?)\)", written("md"))
        assert pictures and all(Path("runs/report", name).is_file() for name in pictures)


def test_the_cli_accepts_every_command_that_the_report_prints(cli, monkeypatch):
    accepted = []
    monkeypatch.setattr(
        "fgsm_repro.commands.run.run_experiments", lambda found, *_, **__: accepted.append(found)
    )
    copy_reference("quick/mnist-maxout")
    copy_reference("quick/mnist-linearity", to="runs/a folder")
    copy_reference("quick/mnist-linearity", to="runs/alone")
    commands = set()
    for options in ("--shipped", "", "runs/alone"):
        cli(f"report {options}")
        commands |= set(re.findall(r"<(?:code|td[^>]*)>fgsm-repro (.*?)<", written("html")))
    assert any("--seeds" in command for command in commands)
    assert any("config.yaml" in command for command in commands)
    for command in commands:
        ran = cli("", *shlex.split(html.unescape(command)))
        assert ran.status == 0, (command, ran.err)
    assert len(accepted) == len(commands)


def test_quick_numbers_get_no_verdict_and_fill_no_gap(cli):
    copy_reference("quick/mnist-maxout")
    ran = cli("report")
    assert "your own runs" in ran.out
    assert "report --shipped" in ran.out
    assert re.search(r"maxout\.clean_error .*none \(quick\)", ran.out)
    assert "**Holds" not in written("md")
    copy_reference("paper/mnist-softmax")
    ran = cli("report")
    assert re.search(r"maxout\.clean_error .*not run", ran.out)
    assert "50 were not run" in ran.out
    assert "| fgsm-repro run mnist-mpdbm |" in written("md")
    assert "## mnist-maxout (quick profile" in written("md")


def test_the_report_says_where_a_result_was_trained_and_what_a_cap_ended(cli):
    result = json.loads((RESULTS / "paper/mnist-softmax/result.json").read_text())
    result["seeds"] = [0, 1]
    result["provenance"] = {
        "runs": [{"hardware": "an abacus"}, {"hardware": "a slate"}],
        "trainings": [{"capped": True, "device": "cuda"}, {"device": "cpu"}],
    }
    Path("mine").mkdir()
    Path("mine/result.json").write_text(json.dumps(result))
    assert cli("report mine").status == 0
    assert "| mnist-softmax | 2 | cpu, cuda | a slate; an abacus | 1 |" in written("md")


def test_a_users_experiment_is_shown_without_the_papers_claims(cli):
    own_result("runs/paper/mine")
    ran = cli("report")
    for text in (ran.out, *map(words, FORMATS)):
        assert "61.25" in text
        assert "My net is weak." in text
        assert "not run" not in text.lower()
    assert "### Holds: My net is weak." in written("md")


def test_a_users_experiment_does_not_hide_their_quick_results(cli):
    own_result("runs/paper/mine")
    copy_reference("quick/mnist-maxout")
    ran = cli("report")
    assert re.search(r"maxout\.clean_error .*none \(quick\)", ran.out)
    assert "My net is weak." in ran.out
    assert "Your own results: [mine" in written("md")


def test_only_the_newest_result_of_an_experiment_is_shown(cli):
    own_result("runs/paper/earlier/mine-20270101-000000", "does not hold")
    os.utime(own_result("runs/paper-0123abcd/mine", "does not hold"), (1, 1))
    own_result("runs/paper/mine", "holds")
    ran = cli("report")
    for text in (ran.out, *map(words, FORMATS)):
        assert "Holds" in text
        assert "Does not hold" not in text


def test_changed_settings_are_marked_and_stay_off_the_scorecard(cli):
    copy_reference("paper/mnist-softmax")
    own_result("runs/paper-0123abcd/mnist-softmax", experiment="mnist-softmax", changes=["eps=0.1"])
    ran = cli("report")
    assert "own settings, eps=0.1" in ran.out
    assert "50 were not run" in ran.out
    for text in map(words, FORMATS):
        assert "Holds (own settings: eps=0.1): My net is weak." in text
        assert "Holds: My net" not in text


@pytest.mark.parametrize("suffix", FORMATS)
def test_it_replaces_only_what_it_wrote_and_nobody_edited(cli, suffix):
    own_result("runs/paper/mine")
    Path("paper").mkdir()
    (path := Path(f"paper/report.{suffix}")).write_text("My thesis")
    cli("report --out paper").refused(str(path), "--force")
    assert [file.read_text() for file in Path("paper").iterdir()] == ["My thesis"]
    assert cli("report --out paper --force").status == 0
    assert cli("report --out paper").status == 0
    ours = path.read_text("utf-8")
    for edited in (ours.replace("61.25", "61.3"), f"{ours}My ending\n"):
        path.write_text(edited, "utf-8")
        cli("report --out paper").refused(str(path), "--force")
        assert path.read_text("utf-8") == edited
    path.unlink()
    path.mkdir()
    cli("report --out paper --force").refused("is a folder")


UNSTAMPED = {
    "md": "# Scorecard\n\nOf the paper's 52 numbers, 1 differ.\n\nThese are the results.\n\n"
    "## The paper's numbers (paper profile)\n\n| a |\n\nTimes are estimates (a CPU).\n",
    "tex": "% Needs \\usepackage{booktabs,longtable}\n{\\scriptsize\n% On a narrow page\n"
    "\\setlength\n\\begin{longtable}{l}\n\\toprule\na \\\\\n\\bottomrule\n\\end{longtable}}\n",
    "html": '<!doctype html>\n<html lang="en">\n<head>\n<meta>\n<meta>\n'
    "<title>fgsm-repro scorecard</title>\n</head>\n<body>\n</body>\n</html>",
}


@pytest.mark.parametrize("suffix", FORMATS)
def test_files_from_before_the_checksum_count_as_ours(cli, suffix):
    own_result("runs/paper/mine")
    (path := Path(f"report.{suffix}")).write_text(UNSTAMPED[suffix] + "My ending\n")
    cli("report --out .").refused("--force")
    path.write_text(UNSTAMPED[suffix])
    assert cli("report --out .").status == 0
    assert "My net is weak." in written(suffix, ".")


def test_it_needs_no_torch_no_matplotlib_and_no_cache(monkeypatch):
    Path("a-file").touch()  # Nobody can make a folder inside a file, not even root.
    monkeypatch.setenv("FGSM_REPRO_CACHE", str(Path("a-file/cache").resolve()))
    process = start("report", "import sys; sys.modules.update(torch=None, matplotlib=None)")
    _, errors = process.communicate()
    assert (process.returncode, errors) == (0, "")
    assert "<img" in written("html")


def test_users_text_stays_text_in_every_format(cli):
    hostile_result("runs/paper/mine")
    ran = cli("report")
    assert ran.status == 0
    assert "\x1b" not in ran.out
    from_markdown = MarkdownIt().enable("table").render(written("md"))
    for page in (written("html"), from_markdown):
        assert "<img src=x" not in page
        assert "&lt;img src=x&gt;_[a](b)|\\input{x} 100%" in page
        assert "<table" in page
        assert "- no list</p>" in page
        assert "1. no list</p>" in page
    assert r"\textbackslash{}input\{x\} 100\% \$a" in words("tex")
    assert written("tex").isascii()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on the path")
@pytest.mark.parametrize("options", ["--shipped", "runs"])
@pytest.mark.parametrize("file", ["report", "main"])
def test_the_latex_compiles_alone_and_inside_another_document(cli, options, file):
    hostile_result("runs/paper/mine")
    copy_reference("quick/mnist-linearity")
    assert cli(f"report {options} --out .").status == 0
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}"
    Path("main.tex").write_text(preamble + r"\begin{document}\input{report}\end{document}")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", file]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout[-3000:]
    assert "Overfull \\hbox" not in done.stdout
    log = Path(f"{file}.log").read_text("utf-8", "replace")
    assert ("report-figures/" in log) == (file == "report")
