import math
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from fgsm_repro.config.loading import load_recipe
from fgsm_repro.config.recipe import Recipe, TrainingSettings
from fgsm_repro.scheduling import plan, trainer
from fgsm_repro.scheduling.store import Store
from fgsm_repro.training import schedule
from fgsm_repro.training.job import Backend, Job
from fgsm_repro.training.loop import Training

CPU = torch.device("cpu")


def job(then=None, seed=0, bfloat16=False, eps=0.0, **training):
    stopping = then and {"validation": 200, "patience": 2, "then": then, "eps": eps}
    recipe = Recipe(
        data={"images": (0, 1000)},
        network={"kind": "layered", "units": 8, "keep_hidden": 0.8, "initial_range": 0.2},
        training={"epochs": 40, "rate": 0.2, "early_stopping": stopping} | training,
    )
    return Job(recipe, seed, Backend("cpu", bfloat16))


def trained(job, store=None, **options):
    store = store or Store()
    device = torch.device(job.backend.device_type)
    trainer.train(plan.missing([job], store.has), store, device, **options)
    return store.load(job)


def test_the_authors_schedules():
    mnist, cifar = (load_recipe(name, "paper").training for name in ("maxout", "cifar10-large"))
    assert schedule.rates(mnist, 200, 100_000, 500)[0] == pytest.approx(0.1 / 1.000004**100_000)
    assert [schedule.momentum(mnist, e) for e in (0, 249, 900)] == pytest.approx([0.5, 0.7, 0.7])
    rates = [schedule.rates(cifar, epoch, 0, 390)[0] for epoch in (0, 250, 500, 600)]
    assert rates == pytest.approx([0.17, 0.17 * 0.505, 0.0017, 0.0017])


def test_a_search_keeps_its_best_epoch_and_waits_out_its_patience():
    search = trained(job("stop"))
    assert search.log.epoch == search.log.best_epoch + 2
    assert not search.log.capped
    fixed = job(epochs=search.log.best_epoch).recipe
    fixed = fixed.model_copy(update={"data": fixed.data.model_copy(update={"images": (0, 800)})})
    same = trained(Job(fixed, 0, Backend("cpu", False)))
    torch.testing.assert_close(search.tensors, same.tensors, atol=0, rtol=0)


def test_the_second_stage_goes_on_with_all_images_until_the_loss_matches(monkeypatch):
    losses, end_epoch = [], Training.end_epoch

    def recording(self):
        end_epoch(self)
        if self.job.stage == "continue":
            losses.append(self.stepper.mean_loss(self.validation, self._seed(2)))

    monkeypatch.setattr(Training, "end_epoch", recording)
    final, search = trained(job("continue")).log, Store().log(job("stop"))
    assert losses[-1] <= search.target_loss < min(losses[:-1], default=1e9)
    assert final.epoch == search.best_epoch + len(losses)
    assert final.step == search.best_step + 10 * len(losses)


def test_all_seeds_restart_for_the_epochs_that_one_adversarial_search_chose():
    logs = [trained(job("restart", seed, eps=0.1)).log for seed in (0, 1)]
    search = Store().log(job("stop", eps=0.1))
    assert [log.step for log in logs] == [10 * search.best_epoch] * 2
    assert search.validation_error > trained(job("stop")).log.validation_error + 10


@pytest.mark.parametrize("bfloat16", [False, True])
@pytest.mark.parametrize("then", [None, "continue"])
def test_stopping_after_every_epoch_changes_nothing(device, then, bfloat16, tmp_path, monkeypatch):
    wanted = Job(job(then, epochs=6).recipe, 0, Backend(device.type, bfloat16))
    unbroken, store, stops = trained(wanted), Store(tmp_path / "broken"), 0
    clock = [0]
    ticking = Mock(advance=lambda *_: clock.insert(0, clock[0] + 2))
    monkeypatch.setattr(trainer, "time", Mock(wraps=trainer.time, time=lambda: clock[0]))
    while not store.has(wanted):
        try:
            trained(wanted, store, deadline=clock[0] + 1, progress=ticking)
        except trainer.OutOfTime:
            stops += 1
    assert stops >= 5
    torch.testing.assert_close(store.load(wanted).tensors, unbroken.tensors, atol=0, rtol=0)
    assert not list(store.folder.glob("*checkpoint*"))


def test_nets_trained_together_are_those_trained_alone(device, tmp_path, monkeypatch):
    monkeypatch.setitem(plan.TOGETHER, device.type, 3)
    recipes = [(job(epochs=2), 0), (job(epochs=2), 1), (job("continue", epochs=3), 0)]
    finals = [Job(each.recipe, seed, Backend(device.type, False)) for each, seed in recipes]
    together, alone = Store(tmp_path / "together"), Store(tmp_path / "alone")
    trainer.train([*finals, finals[2].search], together, device)
    for each in (finals[2].search, *finals):
        trainer.train([each], alone, device)
        torch.testing.assert_close(together.load(each).tensors, alone.load(each).tensors)
    assert not torch.equal(*(together.load(each).tensors["layers.0.weight"] for each in finals[:2]))


def test_a_job_that_another_run_holds_does_not_hold_up_the_rest():
    held, free, store = job(epochs=1), job(epochs=1, seed=1), Store()
    with store.lock(held) as lock:
        progress = Mock(finish=lambda jobs: lock.release())
        trainer.train([held, free], store, CPU, progress=progress)
    assert [call.args[0] for call in progress.begin.call_args_list] == [[free], [held]]


def test_the_key_follows_what_determines_a_model(monkeypatch):
    keys = {job().key, job(seed=1).key, job(bfloat16=True).key, job(rate=0.3).key}
    keys.add(Job(job().recipe, 0, Backend("cuda", False)).key)
    assert Job(job().recipe, 0, job().backend, "another name").key in keys
    monkeypatch.setattr("fgsm_repro.training.job.TRAINER_VERSION", 0)
    assert len(keys | {job().key}) == 6


def test_a_stored_model_needs_no_search():
    final, store = job("continue"), Store()
    assert plan.missing([final, final], store.has) == [final.search, final]
    trained(final)
    (store.folder / f"{final.search.key}.safetensors").unlink()
    assert plan.missing([final], store.has) == []


def zeroed(content):
    middle = len(content) // 2
    return content[:middle] + bytes(8192) + content[middle + 8192 :]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:-100],
        zeroed,
        lambda content: content.replace(b"epochs_run", b"epochs_rum"),
        lambda content: content.replace(b'"checksum":', b'"checksun":'),
        lambda content: content.replace(b"layers.0.bias", b"layers.0.biaz"),
        lambda content: content[:-1] + bytes([content[-1] ^ 1]),
    ],
)
def test_a_damaged_model_is_trained_again(damage):
    first = trained(job(epochs=1))
    (path,) = Store().folder.glob("*.safetensors")
    path.write_bytes(damage(path.read_bytes()))
    assert not Store().has(job(epochs=1))
    torch.testing.assert_close(trained(job(epochs=1)).tensors, first.tensors)


def test_a_second_stage_can_hold_the_best_epochs_rate():
    falling = job("continue", final_rate_share=0.1).recipe
    stopping = falling.training.early_stopping.model_copy(update={"hold_rate": True})
    training = falling.training.model_copy(update={"early_stopping": stopping})
    held = Job(falling.model_copy(update={"training": training}), 0, Backend("cpu", False))
    rates = {record["rate"] for record in trained(held).log.history}
    best = Store().log(held.search).best_epoch
    assert list(rates) == pytest.approx([0.2 * (1 - 0.9 * best / 40)])


def test_the_later_schedules():
    def rates(**settings):
        training = TrainingSettings(epochs=10, rate=0.005, **settings)
        return [float(schedule.rates(training, epoch, 0, 100)[0]) for epoch in (0, 2, 4, 7, 10)]

    assert rates(schedule="one-cycle") == pytest.approx(
        np.interp([0, 2, 4, 7, 10], [0, 4, 10], [0, 0.005, 0])
    )
    wanted = [0.0025 * (1 + math.cos(math.pi * epoch / 10)) for epoch in (0, 2, 4, 7, 10)]
    assert rates(schedule="cosine") == pytest.approx(wanted)
