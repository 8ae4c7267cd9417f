"""Options in, calls out. Each command imports what it needs, so that most never load torch."""

import io
import os
import sys
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from fgsm_repro import __version__
from fgsm_repro.errors import BadInput
from fgsm_repro.files import experiment_names
from fgsm_repro.names import Gradient, Profile
from fgsm_repro.terminal import say

app = typer.Typer(
    help="Reproduce 'Explaining and Harnessing Adversarial Examples' (ICLR 2015).",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _option(*names: str, help: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, show_default=False, **settings)


WhichProfile = Annotated[
    Profile | None, _option(help="paper (the default) is the real recipe; quick is cut short.")
]
RecipeProfile = Annotated[
    Profile | None, _option(help="Of a recipe. Default: paper if it is stored, or else quick.")
]
Assignments = Annotated[
    list[str] | None,
    _option("--set", metavar="KEY=VALUE", help="Change a setting that `show` lists. Repeatable."),
]
Seeds = Annotated[int | None, _option(min=1, max=1000, metavar="N", help="Train seeds 0 to N-1.")]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")]
Out = Annotated[Path | None, _option(metavar="DIR", help="Where to write. Default: under runs/.")]
Force = Annotated[bool, _option("--force", help="Measure again, and replace any result there.")]
AsJson = Annotated[bool, _option("--json", help="Print the result document and nothing else.")]
DataDir = Annotated[
    Path | None,
    _option(exists=True, file_okay=False, help="Holds CIFAR-10. Default: $FGSM_REPRO_DATA."),
]
Weights = Annotated[Path | None, _option(metavar="FILE", help="Safetensors, or a state dict.")]
Mean = Annotated[str | None, _option(metavar="LIST", help="Subtracted inside the model.")]
Std = Annotated[str | None, _option(metavar="LIST", help="Divided by inside the model.")]
Size = Annotated[int | None, _option(min=1, metavar="N", help="Resize and crop photos to N x N.")]
Classes = Annotated[Path | None, _option(metavar="FILE", help="The model's classes, one a line.")]
WhichGradient = Annotated[Gradient, typer.Option(help="textbook is what other libraries take.")]
MODEL_HELP = "file.py:factory, package.module:factory, torchvision:NAME, timm:NAME or a recipe."


def _use_data(folder: Path | None) -> None:
    if folder:
        os.environ["FGSM_REPRO_DATA"] = str(folder.resolve())  # workers inherit it


def _print_version(asked: bool) -> None:
    if asked:
        say(__version__)
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, _option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command("list")
def list_() -> None:
    """List the experiments, their sections of the paper, and what each costs."""
    from fgsm_repro.commands.catalogue import list_experiments

    list_experiments()


@app.command()
def show(
    name: Annotated[str, typer.Argument(metavar="NAME|FILE")],
    profile: WhichProfile = None,
    assignments: Assignments = None,
    seeds: Seeds = None,
) -> None:
    """Print a config as it will run, as YAML that `run` accepts."""
    from fgsm_repro.config import loading, yaml_text

    experiment = loading.load(name, profile, assignments or (), seeds)
    sys.stdout.write(yaml_text.dump(experiment.document()))


@app.command()
def run(
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME|FILE...")] = None,
    everything: Annotated[bool, _option("--all", help="Run every experiment.")] = False,
    profile: WhichProfile = None,
    assignments: Assignments = None,
    seeds: Seeds = None,
    device: Device = "auto",
    out: Out = None,
    force: Force = False,
    as_json: AsJson = False,
    data_dir: DataDir = None,
    jobs: Annotated[
        str | None, _option(metavar="N|auto", help="Train N at once; auto is one a GPU or core.")
    ] = None,
    slurm: Annotated[str | None, _option(metavar="PARTITION", help="Train through Slurm.")] = None,
    slurm_option: Annotated[
        list[str] | None, _option(metavar="KEY=VALUE", help="Such as account=lab. Repeatable.")
    ] = None,
    time_limit: Annotated[
        float | None,
        _option(
            min=0, metavar="SECONDS", help="Stop training at the first epoch's end after this."
        ),
    ] = None,
) -> None:
    """Train, attack and measure, and set the numbers beside the paper's."""
    from fgsm_repro.commands.run import Placement, run_experiments
    from fgsm_repro.config import loading

    if bool(names) == everything:
        raise BadInput("Name experiments or give --all, not both. `fgsm-repro list` lists them.")
    _use_data(data_dir)
    experiments = [
        loading.load(name, profile, assignments or (), seeds)
        for name in names or experiment_names()
    ]
    deadline = None if time_limit is None else time.time() + time_limit
    placement = Placement(device, jobs, slurm, slurm_option or [], deadline)
    run_experiments(experiments, placement, out, force=force, as_json=as_json)


@app.command()
def check(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Default: runs/paper and runs/quick.")
    ] = None,
    against: Annotated[
        Path | None, _option(metavar="DIR", help="Default: the results that ship with the package.")
    ] = None,
) -> None:
    """Compare fresh results with reference ones. Exits 1 on drift."""
    from fgsm_repro.commands.check import check_folder

    check_folder(folder, against)


@app.command()
def report(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="Default: your runs, or else the shipped results."),
    ] = None,
    out: Annotated[
        Path | None, _option(metavar="DIR", help="Where to write. Default: runs/report.")
    ] = None,
    shipped: Annotated[
        bool, _option("--shipped", help="Show the reference results, not your runs.")
    ] = False,
) -> None:
    """Print the scorecard, and write it as Markdown, LaTeX and one HTML file."""
    from fgsm_repro.commands.report import write_report

    write_report(folder, out, shipped=shipped)


@app.command()
def attack(
    model: Annotated[str, _option(metavar="SPEC", help=MODEL_HELP)],
    data: Annotated[
        str, _option(metavar="SPEC", help="mnist, cifar10, an .npz file, or a folder of classes.")
    ],
    eps: Annotated[str, _option(metavar="LIST", help="In pixel units, such as 0,2/255,4/255.")],
    weights: Weights = None,
    mean: Mean = None,
    std: Std = None,
    bounds: Annotated[
        str | None, _option(metavar="LO,HI", help="The pixel range. Default: 0,1.")
    ] = None,
    no_clip: Annotated[bool, _option("--no-clip", help="Let pixels leave their range.")] = False,
    batch_size: Annotated[
        int | None, _option(min=1, metavar="N", help="Images at once. Default: by their size.")
    ] = None,
    limit: Annotated[int | None, _option(min=1, metavar="N", help="Use only N images.")] = None,
    size: Size = None,
    classes: Classes = None,
    device: Device = "auto",
    gradient: WhichGradient = "exact",
    attacks: Annotated[str, typer.Option("--attack", help="fgsm, pgd or fgsm,pgd.")] = "fgsm",
    profile: RecipeProfile = None,
    out: Out = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """Run the paper's test on your own model and data."""
    from fgsm_repro.commands import options

    _use_data(data_dir)
    source = options.model_source(model, weights, mean, std, classes, size, profile)
    settings = options.attack_settings(eps, attacks, gradient, bounds, no_clip=no_clip)
    from fgsm_repro.commands.attack import run_attack

    run_attack(source, data, settings, batch_size, limit, device, out, as_json=as_json)


@app.command()
def image(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO...")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("runs/image"),
    model: Annotated[str, typer.Option(metavar="SPEC", help=MODEL_HELP)] = "torchvision:googlenet",
    eps: Annotated[str, typer.Option(help="In pixel units.")] = "2/255",
    target: Annotated[
        str | None, _option(metavar="CLASS", help="Step towards this class: a name or an index.")
    ] = None,
    weights: Weights = None,
    mean: Mean = None,
    std: Std = None,
    size: Size = None,
    classes: Classes = None,
    device: Device = "auto",
    profile: RecipeProfile = None,
    as_json: AsJson = False,
) -> None:
    """Make the paper's Figure 1 from your own photos."""
    from fgsm_repro.commands import options

    source = options.model_source(model, weights, mean, std, classes, size, profile)
    size_of_step = options.one_eps(eps)
    from fgsm_repro.commands.image import run_image

    run_image(source, photos, size_of_step, target, device, out, as_json=as_json)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error does
    try:
        app()
    except (BadInput, OSError, MemoryError, RuntimeError) as error:
        # torch reports a CPU's lack of memory as a plain RuntimeError. Any other is our bug.
        if type(error) is RuntimeError and "allocate memory" not in str(error):
            raise
        say(f"Error: {str(error) or 'out of memory'}", aside=True, style="red")
        sys.exit(2 if isinstance(error, BadInput) else 1)
