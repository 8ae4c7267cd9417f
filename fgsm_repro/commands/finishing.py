"""What every command does with a finished experiment: write it, show it, and say where it is."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

from fgsm_repro.config.experiment import Experiment
from fgsm_repro.errors import RunFailed
from fgsm_repro.render import terminal
from fgsm_repro.results.destination import Destination
from fgsm_repro.results.document import Result

if TYPE_CHECKING:
    from fgsm_repro.pipeline.runner import Finished, Runner


def show(result: Result, place: Destination, *, as_json: bool) -> None:
    terminal.show_result(result, aside=as_json)
    terminal.say(f"Results are in {place.folder}\n", aside=as_json)


def write_and_show(finished: "Finished", place: Destination, *, as_json: bool) -> None:
    earlier = place.write(finished.result, finished.files)
    show(finished.result, place, as_json=as_json)
    if earlier:
        terminal.say(f"The result that was there has moved to {earlier}\n", aside=as_json)


def check_complete(finished: "Finished") -> None:
    """Fail for whatever part is missing, once the numbers are safe."""
    if finished.result.unfinished:
        raise RunFailed("Interrupted. What was found so far is kept, and marked as unfinished.")
    if finished.failures:
        raise RunFailed(f"The numbers were written, but {'; '.join(finished.failures)}")


def run_on_one_model(
    make: Callable[["Runner"], Experiment], place: Destination, device: str, *, as_json: bool
) -> Result:
    """Run the experiment of `attack` or `examine`, which may look at the model to size itself."""
    from fgsm_repro.pipeline.runner import Runner
    from fgsm_repro.pipeline.trainings import Trainings

    # Users' models, and downloads, print.
    with redirect_stdout(sys.stderr), Runner(Trainings(device)) as runner:
        finished = runner.run(make(runner), is_command=True)
    write_and_show(finished, place, as_json=as_json)
    if as_json:
        sys.stdout.write(finished.result.as_json())
    check_complete(finished)
    return finished.result
