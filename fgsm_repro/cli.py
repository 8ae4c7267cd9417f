"""Options in, calls out. Each command imports what it needs, so that most never load torch."""

import io
import os
import sys
import time
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from fgsm_repro import __version__
from fgsm_repro.errors import BadInput
from fgsm_repro.files import experiment_names
from fgsm_repro.names import GradientKind, Layout, Profile, Returns
from fgsm_repro.render.terminal import say

if TYPE_CHECKING:
    from fgsm_repro.commands.options import ModelOptions

app = typer.Typer(
    help="Reproduce 'Explaining and Harnessing Adversarial Examples' (ICLR 2015).",
    no_args_is_help=True,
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
    Profile | None, _option(help="Of a recipe. Default: paper if it is at hand, or else quick.")
]
Assignments = Annotated[
    list[str] | None,
    _option("--set", metavar="KEY=VALUE", help="Change a setting that `show` lists. Repeatable."),
]
Seeds = Annotated[int | None, _option(min=1, max=1000, metavar="N", help="Train seeds 0 to N-1.")]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")]
Out = Annotated[Path | None, _option(metavar="DIR", help="Where to write. Default: under runs/.")]
Force = Annotated[bool, _option("--force", help="Measure again, and move aside files in the way.")]
AsJson = Annotated[bool, _option("--json", help="Print the result document and nothing else.")]
DataDir = Annotated[
    Path | None,
    _option(exists=True, file_okay=False, help="Holds data sets. Default: $FGSM_REPRO_DATA."),
]
Weights = Annotated[Path | None, _option(metavar="FILE", help="Safetensors, or a state dict.")]
Mean = Annotated[str | None, _option(metavar="LIST", help="Subtracted inside the model.")]
Std = Annotated[str | None, _option(metavar="LIST", help="Divided by inside the model.")]
Size = Annotated[int | None, _option(min=1, metavar="N", help="Resize and crop photos to N x N.")]
Classes = Annotated[Path | None, _option(metavar="FILE", help="The model's classes, one a line.")]
WeightsKey = Annotated[
    str | None, _option(metavar="KEY", help="Which of a checkpoint's sets of weights to load.")
]
ModelOption = Annotated[
    list[str] | None, _option(metavar="KEY=VALUE", help="Passed to the model's constructor.")
]
WhichLayout = Annotated[Layout | None, _option(help="The form in which the model takes its input.")]
Output = Annotated[
    str | None, _option(metavar="KEY", help="Which of several outputs holds the scores.")
]
WhichReturns = Annotated[Returns | None, _option(help="What the model's scores are.")]
Scale = Annotated[str | None, _option(metavar="N", help="Divide the stored values by this.")]
MODEL_HELP = (
    "file.py:NAME, package.module:NAME, torchvision:NAME, timm:NAME, hf:NAME, a TorchScript or "
    "torch.export file, or a recipe such as maxout."
)
Model = Annotated[str, _option(metavar="SPEC", help=MODEL_HELP)]
DATA_HELP = (
    "mnist, fashion-mnist, cifar10, an .npz file, a folder of classes, a CSV of paths and labels, "
    "or file.py:NAME for a Dataset."
)
Data = Annotated[str, _option(metavar="SPEC", help=DATA_HELP)]
Eps = Annotated[
    list[str], _option(metavar="LIST", help="In pixel units, such as 0,2/255,4/255. Repeatable.")
]
Bounds = Annotated[str | None, _option(metavar="LO,HI", help="The pixel range. Default: 0,1.")]
NoClip = Annotated[bool, _option("--no-clip", help="Let pixels leave their range.")]
BatchSize = Annotated[
    int | None, _option(min=1, metavar="N", help="Images at once. Default: by their size.")
]
Limit = Annotated[int | None, _option(min=1, metavar="N", help="Use only N images.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Of random starts and noise.")]


class _OneSubject(TyperCommand):
    """Refuses a second model or data set, which would otherwise replace the first unmeasured."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option in given:
            says_what_to_measure = option.name in ("model", "weights", "data", "eps", "target")
            if says_what_to_measure and not option.multiple and given.count(option) > 1:
                raise BadInput(
                    f"{option.opts[0]} is given {given.count(option)} times, but `{self.name}` "
                    "takes only one. Run the command once for each."
                )
        return super().parse_args(ctx, args)


def _model_options(given: dict[str, Any]) -> "ModelOptions":
    """Pick the options that describe a model and its data out of a command's arguments."""
    from fgsm_repro.commands.options import ModelOptions

    names = {field.name for field in fields(ModelOptions)}
    return ModelOptions(**{name: value for name, value in given.items() if name in names})


def _use_data(folder: Path | None) -> None:
    if folder:
        os.environ["FGSM_REPRO_DATA"] = str(folder.resolve())  # Workers inherit this.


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


@app.command("list", epilog="Example: fgsm-repro list")
def list_() -> None:
    """List the experiments, their sections of the paper, and what each costs."""
    from fgsm_repro.commands.catalogue import list_experiments

    list_experiments()


@app.command(epilog="Example: fgsm-repro show mnist-maxout --profile quick")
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


@app.command(epilog="Example: fgsm-repro run mnist-maxout --profile quick")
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
        (name, loading.load(name, profile, assignments or (), seeds))
        for name in names or experiment_names()
    ]
    deadline = None if time_limit is None else time.time() + time_limit
    placement = Placement(device, jobs, slurm, slurm_option or [], deadline)
    run_experiments(experiments, assignments or (), placement, out, force=force, as_json=as_json)


@app.command(epilog="Example: fgsm-repro check runs/quick")
def check(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="Default: runs.")] = None,
    against: Annotated[
        Path | None, _option(metavar="DIR", help="Default: the results that ship with the package.")
    ] = None,
) -> None:
    """Compare fresh results with reference ones. Exits 1 on drift."""
    from fgsm_repro.commands.check import check_folder

    check_folder(folder, against)


@app.command(epilog="Example: fgsm-repro report --shipped")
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
    force: Annotated[bool, _option("--force", help="Replace files that it did not write.")] = False,
) -> None:
    """Print the scorecard, and write it as Markdown, LaTeX and one HTML file."""
    from fgsm_repro.commands.report import write_report

    write_report(folder, out, shipped=shipped, force=force)


@app.command(epilog="Example: fgsm-repro verify maxout.fgsm_error mnist-softmax")
def verify(
    names: Annotated[list[str] | None, typer.Argument(metavar="[CLAIM|EXPERIMENT]...")] = None,
    against: Annotated[
        Path | None, _option(metavar="DIR", help="Default: the results that ship with the package.")
    ] = None,
) -> None:
    """Measure the shipped nets again, and compare with the scorecard. Exits 1 on a difference."""
    from fgsm_repro.commands.verify import run_verify

    run_verify(names or [], against)


@app.command(
    cls=_OneSubject,
    epilog="Example: fgsm-repro attack --model maxout --data mnist --eps 0.05,0.1 "
    "--attack fgsm,pgd",
)
def attack(
    model: Model,
    data: Data,
    eps: Eps,
    attacks: Annotated[
        list[str] | None,
        _option(
            "--attack",
            metavar="LIST",
            help="Any of fgsm (the default), pgd and worst-case, between commas. Repeatable.",
        ),
    ] = None,
    gradient: Annotated[
        GradientKind, typer.Option(help="Of FGSM. textbook is what other libraries take.")
    ] = "exact",
    steps: Annotated[int | None, _option(metavar="N", help="Of PGD. Default: 40.")] = None,
    step_size: Annotated[
        str | None, _option(metavar="S", help="Of PGD. Default: 2.5 eps / steps.")
    ] = None,
    restarts: Annotated[int | None, _option(metavar="N", help="PGD's starts. Default: 1.")] = None,
    budget: Annotated[
        float | None, _option(metavar="N", help="Give worst-case N times its usual passes.")
    ] = None,
    max_error: Annotated[
        float | None, _option(min=0, max=100, metavar="PERCENT", help="Exit 1 above this error.")
    ] = None,
    save_examples: Annotated[bool, _option("--save-examples", help="Write examples.npz.")] = False,
    weights: Weights = None,
    weights_key: WeightsKey = None,
    model_option: ModelOption = None,
    mean: Mean = None,
    std: Std = None,
    layout: WhichLayout = None,
    output: Output = None,
    returns: WhichReturns = None,
    classes: Classes = None,
    size: Size = None,
    scale: Scale = None,
    profile: RecipeProfile = None,
    bounds: Bounds = None,
    no_clip: NoClip = False,
    batch_size: BatchSize = None,
    limit: Limit = None,
    seed: Seed = 0,
    device: Device = "auto",
    out: Out = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """Measure the error of your own model under attack."""
    described = _model_options(locals())
    from fgsm_repro.commands.attack import run_attack
    from fgsm_repro.commands.options import number, numbers
    from fgsm_repro.config.one_model import errors

    _use_data(data_dir)
    measurement = errors(
        [name.strip().lower() for name in ",".join(attacks or ["fgsm"]).split(",")],
        numbers(",".join(eps), "--eps"),
        gradient,
        clip=not no_clip,
        limit=limit,
        steps=steps,
        step_size=number(step_size, "--step-size"),
        restarts=restarts,
        budget=budget,
        diagnose=True,
        per_image=True,
        save_examples=save_examples,
    )
    run_attack(described, measurement, seed, max_error, device, out, as_json=as_json)


@app.command(
    cls=_OneSubject, epilog="Example: fgsm-repro examine --model maxout --data mnist --eps 0.25"
)
def examine(
    model: Model,
    data: Data,
    eps: Eps,
    weights: Weights = None,
    weights_key: WeightsKey = None,
    model_option: ModelOption = None,
    mean: Mean = None,
    std: Std = None,
    layout: WhichLayout = None,
    output: Output = None,
    returns: WhichReturns = None,
    classes: Classes = None,
    size: Size = None,
    scale: Scale = None,
    profile: RecipeProfile = None,
    bounds: Bounds = None,
    no_clip: NoClip = False,
    batch_size: BatchSize = None,
    limit: Limit = None,
    seed: Seed = 0,
    device: Device = "auto",
    out: Out = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """Run each of the paper's tests on your own model, and say in plain words what they find."""
    described = _model_options(locals())
    from fgsm_repro.commands.examine import run_examine
    from fgsm_repro.commands.options import numbers

    _use_data(data_dir)
    sizes = numbers(",".join(eps), "--eps") or []
    run_examine(described, sizes, limit, seed, device, out, as_json=as_json)


@app.command(
    cls=_OneSubject,
    epilog="Example: fgsm-repro image cat.jpg --model timm:resnet18.a1_in1k --target gibbon "
    "--steps 20 --eps 4/255",
)
def image(
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO...")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("runs/image"),
    model: Annotated[str, typer.Option(metavar="SPEC", help=MODEL_HELP)] = "torchvision:googlenet",
    eps: Annotated[str, typer.Option(help="In pixel units.")] = "2/255",
    target: Annotated[
        str | None, _option(metavar="CLASS", help="Step towards this class: a name or an index.")
    ] = None,
    steps: Annotated[
        int, typer.Option(min=1, max=100_000, metavar="N", help="Take N smaller steps within eps.")
    ] = 1,
    weights: Weights = None,
    weights_key: WeightsKey = None,
    model_option: ModelOption = None,
    mean: Mean = None,
    std: Std = None,
    layout: WhichLayout = None,
    output: Output = None,
    returns: WhichReturns = None,
    classes: Classes = None,
    size: Size = None,
    scale: Scale = None,
    profile: RecipeProfile = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Make the paper's Figure 1 from your own photos."""
    described = _model_options(locals())
    from fgsm_repro.commands.options import number

    size_of_step = number(eps, "--eps") or 0.0
    from fgsm_repro.commands.image import run_image

    run_image(described, photos, size_of_step, target, steps, device, out, as_json=as_json)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Standard error does the same.
    try:
        app()
    except KeyboardInterrupt:
        sys.exit(130)
    except (BadInput, OSError, MemoryError, RuntimeError) as error:
        # torch reports a CPU's lack of memory as a plain RuntimeError. Any other is our bug.
        if type(error) is RuntimeError and "allocate memory" not in str(error):
            raise
        say(f"Error: {str(error) or 'out of memory'}", aside=True, style="red")
        sys.exit(2 if isinstance(error, BadInput) else 1)
