import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fgsm_repro.config import loading, yaml_text
from fgsm_repro.files import experiment_names
from fgsm_repro.results.claims import ledger
from fgsm_repro.scheduling import plan
from fgsm_repro.training.job import Backend

from .conftest import TINY

PLOT = "figures: {plot: {kind: curves, rows: {attack: fgsm}, x: eps, y: error}}"
FINDING = "findings: {it: {statement: It errs., evidence: {clean: {model: net, attack: none}}}}"
SEVENTEEN = list(range(1, 18))
BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))


@pytest.mark.parametrize("profile", ["paper", "quick"])
@pytest.mark.parametrize("name", experiment_names())
def test_show_prints_what_run_accepts_back(cli, name, profile):
    Path("shown.yaml").write_text(cli(f"show {name} --profile {profile}").out)
    again = loading.load("shown.yaml")
    assert again.config_hash == loading.stock(name, profile).config_hash
    assert again.profile == profile


def test_each_claim_is_measured_by_the_one_experiment_that_the_ledger_names():
    measured = [(c, n) for n in experiment_names() for c in loading.stock(n, "paper").claims]
    assert sorted(measured) == sorted((c.id, c.experiment) for c in ledger().values())
    assert len(measured) == 52


def test_experiments_share_their_models():
    def keys(name):
        return {job.key for job in plan.jobs([loading.stock(name, "paper")], Backend("cpu", True))}

    for name in ("eps-sweep", "adv-training", "transfer", "rubbish", "linearity"):
        assert keys("mnist-maxout") < keys(f"mnist-{name}")
    others = ("controls", "ensemble", "perturbations", "rubbish", "adv-training-wide")
    assert len(set.intersection(*(keys(f"mnist-{name}") for name in others))) == 2
    assert len(keys("mnist-ensemble")) == 24  # There are twelve nets, of two stages each.


@pytest.mark.parametrize(("text", "value"), [("1e-3", 0.001), ("8/255", 8 / 255), (".25", 0.25)])
def test_numbers_as_people_write_them(tiny, text, value):
    assert loading.load("tiny.yaml", assignments=[f"eps={text}"]).eps == value
    tiny.write_text(f"{TINY}eps: {text}\n")
    assert loading.load("tiny.yaml").eps == value


def test_words_stay_words_and_a_leading_zero_is_no_octal():
    assert yaml_text.parse("[no, on, 010, 1:30, 2020-01-01]", "") == [
        "no",
        "on",
        10,
        "1:30",
        "2020-01-01",
    ]


scalars = (
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
)
scalars |= st.text() | st.sampled_from(["1e-3", "8/255", "null", "<<"])


@given(st.dictionaries(st.text("abc_ 12", min_size=1), scalars | st.lists(scalars)))
def test_what_is_dumped_reads_back(document):
    assert yaml_text.parse(yaml_text.dump(document), "") == document


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_clean_file(tiny, encoding):
    clean = loading.load("tiny.yaml")
    tiny.write_bytes(TINY.replace("\n", "\r\n").encode(encoding))
    assert loading.load("tiny.yaml") == clean


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["empty"]),
        ("- a list", ["keys and values"]),
        (TINY.replace("epochs", "epohcs"), ["models.net.training", "epohcs", "'epochs'"]),
        (TINY + "eps: 1\neps: 2\n", ["line 11", "duplicate key 'eps'"]),
        (TINY.replace("    base", "\tbase"), ["line 4", "tabs"]),
        ("eps: !!python/object/apply:os.getcwd []", ["!!python/object", "not allowed"]),
        (BOMB, ["aliases", "100,000"]),
        ("a: &a [*a]", ["aliases"]),
        ("a: " + "[" * 2000, ["nested"]),
        (TINY + "eps: 1/0", ["1/0"]),
        (TINY + "eps: 1e999", ["eps", "finite"]),
        (TINY.replace("base: maxout", "base: maxot"), ["maxot", "'maxout'"]),
        (TINY.replace("epochs: 3", "epochs: true"), ["epochs", "integer"]),
        (TINY.replace("limit: 500", "models: nte"), ["nte", "'net'"]),
        (TINY.replace("kind: error", "kind: whitening"), ["cifar10"]),
        (TINY + "name: ../elsewhere", ["name"]),
        (TINY.replace("kind: error, limit: 500", "kind: dimension, dimensions: 1000"), ["1000"]),
        (TINY.replace("kind: error", "kind: agreement, source: net"), ["two models"]),
        (TINY.replace("limit: 500", "restarts: 3"), ["restarts", "pgd"]),
        (TINY.replace("[0, 2000]", "[0, 70000]"), ["60000"]),
        (TINY + PLOT.replace("fgsm", "fgms"), ["figures.plot", "fgms", "'fgsm'"]),
        (TINY + PLOT.replace("y: error", "y: shift, logarithmic: true"), ["no shift"]),
        (TINY + PLOT.replace("x: eps", "x: dimension"), ["no dimension"]),
        (TINY + FINDING.replace("model: net", "model: nte"), ["findings.it", "nte", "'net'"]),
        (TINY + FINDING.replace("attack: none", "attack: fgsm"), ["2 rows", "tells them apart"]),
        (TINY.replace("    base", "    vary: {network.unit: [1]}\n    base"), ["vary", "'units'"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_bad_file_is_refused_with_its_cause(cli, text, words):
    Path("bad.yaml").write_text(text)
    cli("run bad.yaml").refused("bad.yaml", *words)
    assert not Path("cache/models").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("mnist-maxot", ["mnist-maxot", "'mnist-maxout'"]),
        ("missing.yaml", ["missing.yaml", "No such file"]),
        ("", ["--all"]),
        ("mnist-maxout --seeds 0", ["--seeds"]),
        ("mnist-maxout --jobs 0", ["--jobs"]),
        ("mnist-maxout --set models.maxout.data.augment=-1", ["data.augment: Input should be"]),
        ("mnist-maxout --device cuda:99", ["--device", "cuda:99"]),
        ("mnist-maxout --device tpu", ["--device", "tpu"]),
        ("mnist-maxout --set esp=1", ["--set", "esp", "'eps'"]),
        ("mnist-maxout --set eps", ["KEY=VALUE"]),
        ("mnist-maxout --set eps=-1", ["eps", "-1"]),
        ("mnist-maxout --set eps.x=1", ["single value"]),
        ("mnist-maxout --set models.maxot.training.rate=1", ["maxot", "'maxout'"]),
        ("mnist-maxout --set models.maxout.training.epohcs=1", ["epohcs", "'epochs'"]),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(cli, arguments, words):
    cli(f"run {arguments}").refused(*words)
    assert not Path("runs").exists()


def test_set_reaches_lists_dotted_names_and_other_kinds():
    changes = ["models.maxout.network.convolutions.1.channels=7", "claims.cifar.fgsm_error.eps=0.1"]
    changes += ["models.maxout.objective.kind=adversarial", "models.maxout.objective.eps=2/255"]
    changed = loading.load("cifar10-maxout", "quick", changes)
    assert changed.models["maxout"].network.convolutions[1].channels == 7
    assert changed.models["maxout"].objective.eps == 2 / 255
    assert changed.claims["cifar.fgsm_error"].eps == 0.1
    assert not loading.is_stock(changed)


def test_set_swaps_a_recipe():
    small = loading.load("cifar10-maxout", assignments=["models.maxout=cifar10-small"])
    assert small.models["maxout"] == loading.load_recipe("cifar10-small", "paper")


def test_a_resolved_file_cannot_pass_for_another_profile(cli):
    Path("shown.yaml").write_text(cli("show mnist-maxout --profile quick").out)
    cli("run shown.yaml --profile paper").refused("quick profile")


@pytest.mark.parametrize(
    "change",
    [
        "seeds=100000000",
        "eps=1e39",
        "models.maxout.members=100000",
        "models.maxout.network.layers=100000",
        "models.maxout.network.units=10000000",
        "models.maxout.network.units=90000",
        "models.maxout.training.batch=100000000",
        "measurements.errors.eps=[0.1,1e39]",
        "measurements.errors={kind: rubbish, count: 10000000000}",
        f"models.maxout.vary={{training.epochs: {SEVENTEEN}, seed_offset: {SEVENTEEN}}}",
    ],
)
def test_what_is_past_a_limit_is_refused_without_torch(cli, monkeypatch, change):
    monkeypatch.setitem(sys.modules, "fgsm_repro.pipeline.runner", None)
    ran = cli("run mnist-maxout --set", change)
    assert ran.status == 2
    assert "limit" in ran.err or "more than" in ran.err


def test_a_models_own_keys_win_over_its_bases_quick_block():
    own = {"base": "maxout", "training": {"rate": 0.001, "early_stopping": {"patience": 3}}}
    models = {"own": own, "cut": own | {"quick": {"training": {"rate": 0.5}}}}
    found = loading.load(
        {"models": models, "measurements": {"e": {"kind": "error"}}}, "quick"
    ).models
    training = found["own"].training
    assert (training.rate, training.early_stopping.patience, training.epochs) == (0.001, 3, 20)
    assert found["cut"].training.rate == 0.5


def test_set_swaps_a_base_and_keeps_the_models_own_keys():
    swapped = loading.load("mnist-softmax", assignments=["models.softmax.base=rbf"])
    assert swapped.models["softmax"] == loading.load_recipe("rbf", "paper")
    changed = loading.load("mnist-controls", assignments=["models.l1.base=softmax"]).models["l1"]
    assert (changed.network.kind, changed.training.l1) == ("linear", 0.0025)


def test_a_grid_has_each_point_once_and_set_reaches_it():
    changed = loading.load(
        "mnist-sensitivity", assignments=["models.rbf.vary.training.rate=[1,1,2]"]
    )
    points = [
        (v.settings.training.rate, v.varied["training.rate"]) for v in changed.variants_of(["rbf"])
    ]
    assert points == [(1, 1), (1, 1), (2, 2), (2, 2)]


def test_paths_are_relative_to_the_configs_own_file():
    Path("study").mkdir()
    Path("study/a.yaml").write_text(
        "models: {m: {load: {model: 'n.py:make', weights: w.pt}, data: d.npz, "
        "vary: {load.weights: [v.pt]}}}\n"
        "measurements: {e: {kind: error}}"
    )
    (model,), folder = loading.load("study/a.yaml").variants, Path("study").resolve()
    assert model.settings.load.model == f"{folder}/n.py:make"
    assert (model.settings.load.weights, model.settings.data.test) == (
        f"{folder}/v.pt",
        f"{folder}/d.npz",
    )
