import csv
import json
import re
import signal
import time
from pathlib import Path

import pytest

from fgsm_repro.config.figures import Plot
from fgsm_repro.render import plots
from fgsm_repro.scheduling.store import Store

from .conftest import REPOSITORY, TINY, row, start

LONGER = "run tiny.yaml --json --set models.net.training.epochs=40"
EVERY_EPOCH = "import fgsm_repro.scheduling.trainer as t; t.CHECKPOINT_SECONDS = 0"
SHORT_SOFTMAX = "run mnist-softmax --json --set models.softmax.training.epochs=1"


def models():
    return {path: path.stat().st_mtime_ns for path in Store().folder.glob("*.safetensors")}


def test_a_run_writes_its_folder_and_says_where(cli, tiny):
    ran = cli("run tiny.yaml --seeds 2")
    folder = Path("runs/paper/tiny")
    assert ran.status == 0
    assert str(folder) in ran.out
    assert "\x1b" not in ran.out + ran.err
    assert {p.name for p in folder.iterdir()} == {
        "result.json",
        "table.csv",
        "table.md",
        "config.yaml",
        "report.html",
    }
    result = json.loads((folder / "result.json").read_text())
    assert (result["format"], result["seeds"], result["claims"]) == (1, [0, 1], [])
    assert {
        "commit",
        "dirty",
        "versions",
        "device",
        "config_hash",
        "data_checksum",
        "seconds",
    } <= set(result["provenance"])
    lines = list(csv.DictReader((folder / "table.csv").read_text().splitlines()))
    assert [float(line["error"]) for line in lines] == [r["error"] for r in result["rows"]]
    assert (
        row(result, attack="none", seed=0)["error"]
        < 40
        < row(result, gradient="exact", seed=1)["error"]
    )


def test_one_command_gives_identical_rows_from_an_empty_store(cli, tiny, monkeypatch):
    first = cli("run tiny.yaml --json").json
    monkeypatch.setenv("FGSM_REPRO_CACHE", "elsewhere")
    assert cli("run tiny.yaml --json --out other").json["rows"] == first["rows"]


def test_other_attack_settings_train_nothing_and_replace_nothing(cli, tiny):
    cli("run tiny.yaml")
    stored, result = models(), Path("runs/paper/tiny/result.json").read_bytes()
    assert cli("run tiny.yaml --set eps=0.1").status == 0
    assert len(list(Path("runs").glob("paper-*/tiny/result.json"))) == 1
    assert Path("runs/paper/tiny/result.json").read_bytes() == result
    assert models() == stored


def test_an_edited_config_takes_the_usual_path_and_the_earlier_result_moves_aside(cli, tiny):
    cli("run tiny.yaml")
    folder = Path("runs/paper/tiny")
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    (folder / "notes.txt").write_text("mine")
    tiny.write_text(f"{TINY}eps: 0.1")
    assert "earlier" in cli("run tiny.yaml").out
    assert row(json.loads((folder / "result.json").read_text()), gradient="exact")["eps"] == 0.1
    (earlier,) = Path("runs/paper/earlier").iterdir()
    assert {path.name: path.read_bytes() for path in earlier.iterdir()} == before
    assert (folder / "notes.txt").read_text() == "mine"
    cli("run tiny.yaml --force")
    assert len(list(earlier.parent.iterdir())) == 1


def test_check_finds_a_run_of_several_seeds_and_skips_the_users_own(cli, tiny):
    cli("run mnist-softmax --profile quick --seeds 2")
    cli("run tiny.yaml")
    ran = cli("check")
    assert ran.status == 0
    assert "ok: mnist-softmax (quick profile, 2 seeds)" in ran.out


def test_one_seed_stands_beside_the_references_range(cli):
    assert re.search(
        r"logistic.clean_error .* \d\.\d\d to \d\.\d\d \(5\)", cli("run mnist-logistic").out
    )


def test_two_measurements_in_one_plot_are_two_curves(tiny):
    rows = [
        {"measurement": name, "model": "m", "seed": 0, "n": 9, "eps": 0.1, "error": 5}
        for name in "ab"
    ]
    plot = Plot(
        kind="curves", rows=[{"measurement": "a"}, {"measurement": "b"}], x="eps", y="error"
    )
    assert len(plots.draw(plot, rows).legends[0].get_texts()) == 2


def test_a_figure_that_fails_never_loses_the_numbers(cli, tiny, monkeypatch):
    monkeypatch.setattr(plots, "draw", lambda *_: 1 / 0)
    tiny.write_text(
        TINY + "figures: {plot: {kind: curves, rows: {attack: fgsm}, x: eps, y: error}}"
    )
    ran = cli("run tiny.yaml")
    assert ran.status == 1
    assert "figures.plot" in ran.err
    assert json.loads(Path("runs/paper/tiny/result.json").read_text())["rows"]


def test_an_out_that_cannot_be_written_is_found_before_training(cli, tiny):
    cli("run tiny.yaml --out /proc/results").refused("cannot be written")
    assert not models()


@pytest.mark.parametrize("module", ["typer", "torch.nn"])
def test_ctrl_c_during_start_up_is_clean(tiny, module):
    prelude = f"""
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
class Interrupting:
    def find_spec(self, name, *_):
        if name == "{module}":
            os.kill(os.getpid(), signal.SIGINT)
sys.meta_path.insert(0, Interrupting())"""
    process = start("run tiny.yaml", prelude)
    assert (process.communicate()[1], process.returncode) == ("Interrupted.\n", 130)


def test_a_users_own_file_in_the_folder_is_not_written_over(cli, tiny):
    Path("out/tiny").mkdir(parents=True)
    Path("out/tiny/config.yaml").write_text("# mine")
    cli("run tiny.yaml --out out").refused("files of your own")
    cli("run tiny.yaml")
    Path("runs/paper/tiny/sweep.png").write_text("mine")
    tiny.write_text(
        TINY + "figures: {sweep: {kind: curves, rows: {attack: fgsm}, x: eps, y: error}}"
    )
    cli("run tiny.yaml").refused("sweep.png", "--force")
    assert cli("run tiny.yaml --force").status == 0
    assert next(Path("runs/paper/earlier").rglob("sweep.png")).read_text() == "mine"


def test_only_the_papers_own_recipe_gets_a_verdict(cli):
    quick = cli("run mnist-softmax --profile quick")
    assert "quick" in quick.out
    assert not re.search("reproduced|differs", quick.out)
    assert "quick" in Path("runs/quick/mnist-softmax/table.md").read_text()
    assert {claim["verdict"] for claim in cli(SHORT_SOFTMAX).json["claims"]} == {None}
    renamed = cli(f"{SHORT_SOFTMAX} --set name=mine").json
    assert renamed["claims"] == []
    assert len(renamed["findings"]) == 2
    several = cli(f"{SHORT_SOFTMAX} --set measurements.errors.eps=[0.1,0.2]").json
    assert {claim["mean"] for claim in several["claims"]} == {None}


def test_a_long_run_says_how_long_before_it_trains(cli):
    ran = cli("run mnist-maxout --time-limit 0")
    assert ran.status == 1
    assert re.search(r"about \d+ (min|h).*--profile quick", ran.err)


def test_a_diverging_run_reports_no_numbers(cli, tiny):
    ran = cli("run tiny.yaml --json --set models.net.training.rate=1e38")
    assert (ran.status, ran.out) == (1, "")
    assert "NaN" in ran.err
    assert not Path("runs").exists()
    assert not models()


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_resumes_to_the_same_numbers(cli, tiny, monkeypatch, blow):
    # A background shell hands down an ignored SIGINT.
    listen = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    process = start(LONGER, f"{EVERY_EPOCH}; {listen}")
    while not list(Store().folder.glob("*.checkpoint.safetensors")):
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    process.send_signal(blow)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    resumed = cli(LONGER)
    assert "Resuming" in resumed.err
    monkeypatch.setenv("FGSM_REPRO_CACHE", "unbroken")
    assert cli(f"{LONGER} --force").json["rows"] == resumed.json["rows"]


def test_a_full_disk_loses_nothing(cli, tiny, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    def files():
        return {p: p.read_bytes() for p in Path().rglob("*") if p.is_file() and p.suffix != ".lock"}

    cli("run tiny.yaml")
    before = files()
    monkeypatch.setattr("os.fsync", full)
    for change in ("eps=0.1", "models.net.training.epochs=1"):
        ran = cli(f"run tiny.yaml --force --set {change}")
        assert ran.status == 1
        assert "No space left" in ran.err
    assert files() == before


def test_two_runs_at_once_agree(tiny):
    both = [start(LONGER, EVERY_EPOCH) for _ in range(2)]
    first, second = (json.loads(process.communicate()[0]) for process in both)
    assert first["rows"] == second["rows"]
    assert len(models()) == 1


def test_what_needs_no_torch_imports_none(cli, tiny):
    cli("run mnist-softmax --profile quick")
    for words in (
        "--help",
        "list",
        "show mnist-maxout",
        "check",
        "report",
        "run mnist-softmax --profile quick",
    ):
        process = start(
            words, "import sys; sys.modules['torch'] = sys.modules['matplotlib'] = None"
        )
        assert process.communicate()[0]
        assert process.returncode == 0, words


def test_names_stay_text(cli, tiny):
    name = "=[red]<b>|$x^$\\e[2J"
    figure = "figures: {plot: {kind: curves, rows: {attack: fgsm}, x: eps, y: error}}"
    tiny.write_text(TINY.replace("  net:", f'  "{name}":') + figure)
    ran = cli("run tiny.yaml")
    assert "=[red]<b>|$x^$\\x1b[2J" in ran.out
    assert "\x1b" not in ran.out + ran.err
    assert ",'=[red]" in Path("runs/paper/tiny/table.csv").read_text()
    assert r"=\[red\]\<b\>\|\$x^\$" in Path("runs/paper/tiny/table.md").read_text()


def test_the_manuals_example_runs(cli):
    page = (REPOSITORY / "docs/new-experiment.md").read_text()
    Path("mine.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.S)[1])
    result = cli("run mine.yaml --profile quick --json").json
    assert all(item["mean"] is not None for item in result["findings"][0]["evidence"])
    assert result["figures"] == ["sweep.png"]
