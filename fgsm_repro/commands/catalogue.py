"""`fgsm-repro list`"""

from fgsm_repro.config import yaml_text
from fgsm_repro.files import CONFIGS, experiment_names
from fgsm_repro.render import terminal
from fgsm_repro.render.costs import cost, costs_hardware
from fgsm_repro.render.text import Table


def list_experiments() -> None:
    cells = []
    for name in experiment_names():
        config = yaml_text.read(CONFIGS / f"{name}.yaml")
        times = [cost(name, profile) for profile in ("quick", "paper")]
        cells.append([name, str(config.get("section", "beyond")), *times, config["title"]])
    caption = (
        f"Times are estimates for one experiment from an empty model store ({costs_hardware()}). "
        "Experiments share their models."
    )
    headings = ["name", "section", "quick", "paper", "what it holds"]
    terminal.show_table(Table("Experiments", headings, cells, caption))
