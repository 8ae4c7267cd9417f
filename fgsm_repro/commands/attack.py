"""`fgsm-repro attack`"""

import sys
import time
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path

from fgsm_repro import hardware, terminal
from fgsm_repro.config import yaml_text
from fgsm_repro.config.hashing import digest
from fgsm_repro.config.measurements import Labels, Plot
from fgsm_repro.data.checksums import CHECKSUMS
from fgsm_repro.own import catalogue, evaluation
from fgsm_repro.own.settings import AttackSettings, ModelSource
from fgsm_repro.report import drawing, plots
from fgsm_repro.report.results import Result
from fgsm_repro.report.rows import complete
from fgsm_repro.runs import destination, provenance
from fgsm_repro.runs.destination import Destination

_NAME = "attack"


def run_attack(
    source: ModelSource,
    data: str,
    settings: AttackSettings,
    batch_size: int | None,
    limit: int | None,
    device: str,
    out: Path | None,
    *,
    as_json: bool,
) -> None:
    started, out = time.perf_counter(), out or destination.RUNS
    destination.check_is_folder(out)
    chosen = hardware.choose_device(device)
    with redirect_stdout(sys.stderr):  # models and downloads print
        opened = evaluation.open_data(data, settings, limit)
        network = catalogue.load(source, chosen)
        if network.data_classes and data in CHECKSUMS:
            opened = evaluation.open_data(data, settings, limit, network.data_classes)
        with terminal.progress_bar() as bar:
            task = bar.add_task("Attacking", total=None)
            outcome = evaluation.evaluate(
                network,
                opened,
                settings,
                batch_size,
                on_progress=lambda done, total: bar.update(task, completed=done, total=total),
            )
    config: dict[str, object] = {
        "model": network.name,
        "weights": source.weights and str(source.weights),
    }
    config |= {"data": data, "limit": limit, "mean": network.mean, "std": network.std}
    config |= asdict(settings)
    rows, diagnostics = (
        [complete(row, measurement="errors", seed=0, model=network.name) for row in part]
        for part in (outcome.rows, outcome.diagnostics)
    )
    # The files that a config names can change, so only equal numbers make it the same run.
    config_hash = digest([config, rows])
    machine = (chosen.type, hardware.describe(chosen))
    result = Result(
        experiment=_NAME,
        title=f"{network.name} on {data}",
        profile=None,
        seeds=[0],
        rows=rows,
        diagnostics=diagnostics,
        notes=outcome.notes,
        figures=["sweep.png"],
        provenance=provenance.describe(*machine, config_hash, time.perf_counter() - started)
        | {"settings": config, "data_checksum": CHECKSUMS.get(data)},
    )
    lines = [Labels(attack=attack) for attack in settings.attacks]
    plot = Plot(kind="curves", rows=lines, x="eps", y=["error", "confidence"])
    figure = drawing.png(plots.draw(plot, rows), result.label)
    place = Destination(out / _NAME, config_hash)
    if place.taken:
        place = Destination(out / f"{_NAME}-{config_hash[:8]}", config_hash)
    place.write(result, {"sweep.png": figure, "config.yaml": yaml_text.dump(config)})
    terminal.show_result(result, aside=as_json)
    terminal.say(f"Results are in {place.folder}", aside=as_json)
    if as_json:
        sys.stdout.write(result.as_json())
