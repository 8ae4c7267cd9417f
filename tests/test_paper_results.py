"""The reference results: pooling seeds, marking what a correction outdates, and the queue."""

import json
import shutil
import tarfile
from pathlib import Path
from unittest.mock import Mock

import pytest

from fgsm_repro import api
from fgsm_repro.config import loading, yaml_text
from fgsm_repro.files import RESULTS
from fgsm_repro.pipeline import reference
from fgsm_repro.results import document

from .conftest import script

NAME = "mnist-softmax"


def run(*changes, seeds=1):
    return api.run(NAME, profile="quick", seeds=seeds, changes=changes, device="cpu").result


def test_a_verdict_takes_every_seed_on_every_device_once():
    experiment, on_cpu = loading.stock(NAME, "quick"), run(seeds=2)
    on_gpu = on_cpu.model_copy(deep=True)
    for training in on_gpu.provenance["trainings"]:
        training |= {"device": "cuda", "key": training["key"][::-1]}
    pooled = reference.merged(on_gpu, on_cpu, experiment)
    assert pooled.claims[0].seeds == [0, 0, 1, 1]
    again = reference.merged(pooled, run("first_seed=1", seeds=2), experiment)
    assert again.claims[0].seeds == [0, 0, 1, 1, 2]


def test_rows_of_a_corrected_recipe_stay_marked_until_it_is_run():
    change = "models.softmax.training.epochs=1"
    old, new = loading.load(NAME, "quick", [change]), loading.stock(NAME, "quick")
    earlier = run(change, seeds=2)
    earlier.provenance["commit"] = "abcdef0123"
    marked = reference.rebased(earlier, old, new)
    assert [(claim.outdated, claim.seeds) for claim in marked.claims] == [("abcdef0", [0, 1])] * 2
    assert not any(claim.outdated for claim in reference.rebased(earlier, old, old).claims)
    replaced = reference.merged(marked, run(), new)
    assert [(claim.outdated, claim.seeds) for claim in replaced.claims] == [(None, [0])] * 2


def test_the_queue_starts_with_what_needs_a_gpu_and_names_real_models():
    queue = yaml_text.read(RESULTS / "queue.yaml")["queue"]
    first = ["mnist-adv-training-wide", "mnist-mpdbm", "cifar10-maxout", "cifar10-rubbish"]
    assert [item["experiment"] for item in queue[:4]] == first
    for item in queue:
        experiment = loading.load(item["experiment"], "paper", item.get("set", ()))
        assert set(item.get("models", ())) <= set(experiment.models)


@pytest.fixture
def queue():
    shutil.copytree(RESULTS / "quick" / NAME, f"results/quick/{NAME}")
    items = [
        {"experiment": NAME, "seeds": 2},
        {"experiment": "mnist-rbf", "seeds": 1},
        {"experiment": NAME, "variant": "no-decay", "set": ["models.softmax.training.l2=0"]},
    ]
    Path("results/queue.yaml").write_text(json.dumps({"queue": items}))
    return lambda *more: script("paper_results").main(
        [NAME, "mnist-rbf", "--profile", "quick", "--results", "results", "--device", "cpu", *more]
    )


def test_it_resumes_adds_only_what_lacks_and_packs_it(queue, cli):
    assert queue("--time-limit", "0") == 1
    assert queue() == 0
    pooled = document.read(Path(f"results/quick/{NAME}/result.json"))
    assert pooled.claims[0].seeds == [0, 1]
    assert [t["seed"] for t in pooled.provenance["runs"][1]["trainings"]] == [1]
    with tarfile.open("paper-results.tar.gz") as archive:
        packed = {str(Path(name).parent) for name in archive.getnames() if name.endswith(".json")}
    assert packed == {f"quick/{NAME}", "quick/mnist-rbf", "variants/no-decay"}
    assert cli("check results/quick").status == 0
    assert queue() == 0
    with tarfile.open("paper-results.tar.gz") as archive:
        assert archive.getnames() == []


def test_a_whole_run_replaces_a_quick_reference_and_leaves_no_page_in_it(queue):
    assert queue() == 0
    assert queue("--whole", "--seeds", "3") == 0
    folder = Path(f"results/quick/{NAME}")
    result = document.read(folder / "result.json")
    assert result.seeds == [0, 1, 2]
    assert sorted(path.name for path in folder.iterdir()) == sorted(result.own_files)
    assert "report.html" not in result.own_files


def test_a_reference_lacks_the_transfer_between_nets_that_were_measured_apart():
    nets = {"first": "softmax", "second": {"base": "softmax", "seed_offset": 1}}
    settings = {"models": nets, "measurements": {"matrix": {"kind": "transfer", "limit": 50}}}
    whole = api.run(settings, profile="quick", device="cpu").result
    apart = whole.model_copy(update={"rows": [r for r in whole.rows if r["model"] == r["source"]]})
    experiment = loading.load(settings, "quick")
    assert not reference.lacks(whole, experiment, "cpu")
    assert reference.lacks(apart, experiment, "cpu")


@pytest.mark.parametrize(("profile", "bfloat16"), [("paper", True), ("quick", False)])
def test_only_one_precision_joins_a_paper_scale_reference(profile, bfloat16, monkeypatch):
    monkeypatch.setattr("fgsm_repro.hardware.has_bfloat16", lambda device: False)
    monkeypatch.setattr("fgsm_repro.pipeline.trainings.Trainings.train", train := Mock())
    Path("queue.yaml").write_text("queue: [{experiment: mnist-ensemble, seeds: 1}]")
    words = f"mnist-ensemble --results . --device cpu --profile {profile}"
    assert script("paper_results").main(words.split()) == 0
    assert {job.bfloat16 for job in train.call_args.args[0]} == {bfloat16}
