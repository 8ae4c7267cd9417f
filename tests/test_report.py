import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from fgsm_repro.files import RESULTS
from fgsm_repro.results.claims import ledger

HOSTILE = r"</script><img src=x>_[a](b)|\input{x} 100%"


def test_with_no_runs_it_shows_the_shipped_results_and_says_so(cli):
    ran = cli("report")
    assert "ship with fgsm-repro" in ran.out
    for text in (ran.out, Path("runs/report/report.html").read_text()):
        assert all(name in text for name in ledger())
    page = Path("runs/report/report.html").read_text()
    assert all(f"<b>Figure {number}</b>" in page for number in range(1, 6))
    assert "what rounding costs" in page
    assert "were not run" not in ran.out
    assert not re.search(r'(src|href)="(?!data:|#)', page)


def test_quick_numbers_get_no_verdict_and_fill_no_gap(cli):
    shutil.copytree(RESULTS / "quick/mnist-maxout", "runs/quick/mnist-maxout")
    ran = cli("report")
    assert "your own runs" in ran.out
    assert "report --shipped" in ran.out
    assert "ship with fgsm-repro" in cli("report --shipped").out
    cli("report runs --shipped").refused("not both")
    assert re.search(r"maxout\.clean_error .*none \(quick\)", ran.out)
    shutil.copytree(RESULTS / "paper/mnist-softmax", "runs/paper/mnist-softmax")
    ran = cli("report")
    assert re.search(r"maxout\.clean_error .*not run", ran.out)
    assert "50 were not run" in ran.out
    assert "| fgsm-repro run mnist-mpdbm |" in Path("runs/report/report.md").read_text()
    cli("report cache").refused("no results")


def test_the_report_says_where_a_result_was_trained_and_what_a_cap_ended(cli):
    result = json.loads((RESULTS / "paper/mnist-softmax/result.json").read_text())
    result["provenance"]["hardware"] = "an abacus"
    result["provenance"]["trainings"][0] |= {"capped": True, "device": "cuda"}
    Path("mine").mkdir()
    Path("mine/result.json").write_text(json.dumps(result))
    assert cli("report mine --out out").status == 0
    assert "| mnist-softmax | 5 | cpu, cuda | an abacus | 1 |" in Path("out/report.md").read_text()
    assert "an abacus" in Path("out/report.html").read_text()


def test_names_stay_text_in_every_format(cli):
    result = json.loads((RESULTS / "quick/mnist-eps-sweep/result.json").read_text())
    result["findings"] = json.loads((RESULTS / "quick/mnist-maxout/result.json").read_text())[
        "findings"
    ]
    result["findings"][0]["statement"] = result["samples"][0]["model"] = HOSTILE
    result["claims"] = json.loads((RESULTS / "quick/mnist-maxout/result.json").read_text())[
        "claims"
    ]
    result["claims"][0]["problem"] = HOSTILE
    Path("mine").mkdir()
    Path("mine/result.json").write_text(json.dumps(result))
    assert cli("report mine --out out").status == 0
    assert "<img src=x" not in Path("out/report.html").read_text()
    assert r"\<img src=x\>\_\[a\](b)\|\\input{x}" in Path("out/report.md").read_text()
    assert r"\textbackslash{}input\{x\} 100\%" in Path("out/report.tex").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex on the path")
def test_the_latex_table_compiles_cleanly(cli):
    cli("report --out .")
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}"
    Path("main.tex").write_text(preamble + r"\begin{document}\input{report}\end{document}")
    log = subprocess.check_output(["pdflatex", "-interaction=nonstopmode", "main"], text=True)
    assert "Overfull" not in log


# Loads the page in a frame of one width, and moves its slider from end to end.
HARNESS = """<iframe src="runs/report/report.html" width="WIDTH" height="800"></iframe><script>
document.querySelector("iframe").onload = ({ target: { contentDocument: page } }) => {
  const slider = page.getElementById("eps"), seen = [];
  for (const value of [0, slider.max]) {
    slider.value = value;
    slider.dispatchEvent(new Event("input"));
    const wrong = page.querySelectorAll("#digits .wrong").length;
    seen.push([wrong, page.querySelector("canvas").toDataURL()]);
  }
  const { scrollWidth, clientWidth } = page.documentElement;
  const images = [...page.images].every((image) => image.naturalWidth > 0);
  document.body.textContent = JSON.stringify({ seen, images, spill: scrollWidth - clientWidth });
};</script>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on the path")
@pytest.mark.parametrize("width", [1280, 375])
def test_the_page_fits_and_its_slider_works(cli, tmp_path, width):
    cli("report")
    Path("harness.html").write_text(HARNESS.replace("WIDTH", str(width)))
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync allow-file-access-from-files dump-dom"
    flags += " no-sandbox" * (os.geteuid() == 0)
    command = [
        "chromium",
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path}/p",
    ]
    page = subprocess.check_output([*command, (tmp_path / "harness.html").as_uri()], timeout=120)
    found = json.loads(re.search(rb"<body>(.*)</body>", page, re.S)[1])
    (clean, first), (attacked, last) = found["seen"]
    assert clean <= 1 < 7 <= attacked
    assert first != last
    assert (found["images"], found["spill"]) == (True, 0)
