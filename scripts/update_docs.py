"""Write what the docs quote from `results/`: the scorecard page, and each marked block.

A block stands between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import io
import json
import re
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from fgsm_repro.files import RESULTS, ROOT
from fgsm_repro.render import documents, tables, terminal
from fgsm_repro.render.costs import cost
from fgsm_repro.render.scorecard import SHIPPED, Scorecard
from fgsm_repro.render.text import Table, duration
from fgsm_repro.results import document as results
from fgsm_repro.results.rows import eps_text, over_all_seeds

CARD = Scorecard(results.shipped(), SHIPPED)


def result(place: str) -> results.Result:
    return results.read(RESULTS / place / results.FILE)


def value(place: str, quantity: str = "error", **labels: Any) -> float:
    (found,) = [
        row[quantity] for row in over_all_seeds(result(place).rows) if labels.items() <= row.items()
    ]
    return found


def markdown(headings: list[str], cells: list[list[str]]) -> str:
    return tables.markdown_table(Table("", headings, cells))


def quick_maxout() -> str:
    with redirect_stdout(io.StringIO()) as printed:
        terminal.show_table(tables.claim_tables(result("quick/mnist-maxout"))[-1])
    return "```text\n" + re.sub(r" +\n", "\n", printed.getvalue()).strip() + "\n```"


def beyond_the_paper() -> str:
    plain, trained = "paper/mnist-maxout", "paper/mnist-adv-training"
    textbook, exact = (value(plain, attack="fgsm", gradient=g) for g in ("textbook", "exact"))
    fgsm, pgd = (
        value(trained, model="adversarial", attack=attack, gradient="exact", measurement="errors")
        for attack in ("fgsm", "pgd")
    )
    start, mixed = (
        [
            value("paper/mnist-defences", measurement="worst-case", model=model, attack=attack)
            for attack in ("pgd", "worst-case")
        ]
        for model in ("random-start", "pgd-mixed")
    )
    return (
        f"- **Float32 rounding hides errors.** The usual gradient gives {textbook:.1f}% FGSM error "
        f"on the maxout net, where the paper has 89.4%. "
        f"One that cannot saturate gives {exact:.1f}%.\n"
        f"- **FGSM training is no defence against PGD.** It brings the 240-unit net's FGSM error "
        f"down to {fgsm:.1f}%, and PGD takes it back to {pgd:.1f}%.\n"
        f"- **PGD overstates the later defences too.** At eps 0.3, it gives {start[0]:.0f}% error "
        f"after training from a random start, and our worst-case search gives {start[1]:.0f}%. "
        f"After training on PGD's examples and clean images, they give {mixed[0]:.1f}% and "
        f"{mixed[1]:.0f}%."
    )


def cifar() -> str:
    """Set the large net beside the small one."""
    shown = {
        "clean error": ("error", {"measurement": "errors", "attack": "none"}),
        "FGSM error, exact gradient": ("error", {"measurement": "errors", "gradient": "exact"}),
        "images at probability 1": ("saturated", {"measurement": "rounding", "gradient": "exact"}),
        "change in levels, rms": ("pixel_rms", {"attack": "fgsm-in-pixels"}),
        "change in levels, largest": ("pixel_max", {"attack": "fgsm-in-pixels"}),
    }
    places = ("paper/cifar10-{}", "variants/cifar10-{}-small")
    cells = [
        [name, "-", "-", *(f"{value(p.format('maxout'), quantity, **labels):.2f}" for p in places)]
        for name, (quantity, labels) in shown.items()
    ]
    for experiment in ("maxout", "rubbish"):
        cells += side_by_side(*(place.format(experiment) for place in places))
    return markdown(["quantity", "paper", "our tolerance", "cifar10-large", "cifar10-small"], cells)


def side_by_side(*places: str) -> list[list[str]]:
    """Give a line for each claim: the paper's value, our tolerance, and each result's mean."""
    return [
        [same[0].id, tables.stated(same[0].paper), tables.tolerance(same[0].tolerance)]
        + [f"{claim.mean:.2f}" for claim in same]
        for same in zip(*(result(place).claims for place in places), strict=True)
    ]


def devices() -> str:
    places = {
        "float32, scored": "paper/mnist-maxout",
        "bfloat16 on a GPU": "variants/mnist-maxout-bfloat16-gpu",
        "bfloat16 on a CPU": "variants/mnist-maxout-bfloat16-cpu",
    }
    headings = [f"{name}, {len(result(place).seeds)} seeds" for name, place in places.items()]
    return markdown(["claim", "paper", "our tolerance", *headings], side_by_side(*places.values()))


def panda() -> str:
    cells = []
    for path in sorted((RESULTS / "panda").glob("*.json")):
        document = json.loads(path.read_bytes())
        (photo,) = document["photos"]
        seen = [f"{photo[k]['name']}, {photo[k]['confidence']:.1f}%" for k in ("before", "after")]
        cells.append([document["model"], *seen])
    return markdown(["model", "before", "after"], cells)


def benchmarks(*parts: str) -> list[dict[str, Any]]:
    recorded = json.loads((RESULTS / "benchmarks.json").read_bytes())
    return [
        e | {"hardware": recorded[p]["hardware"]} for p in parts for e in recorded[p]["entries"]
    ]


def _on(part: str) -> str:
    return f"\n\nOn {benchmarks(part)[0]['hardware']}."


def _time(seconds: float) -> str:
    if seconds < 0.001:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.1f} s"


def ratios(*parts: str) -> str:
    cells = []
    for e in benchmarks(*parts):
        if e["ratio"] is None:
            cells.append([e["work"], e["beside"], "not measured", f"{e['target']}x", "-", "-", "-"])
            continue
        ours, limit = e["seconds"]["ours"], e["seconds"].get("products alone")
        cells.append(
            [
                e["work"],
                e["beside"],
                f"{e['ratio']:.2f}x ({e['range'][0]:.1f} to {e['range'][1]:.1f})",
                f"{e['target']}x, {'met' if e['ratio'] >= e['target'] else 'missed'}",
                _time(ours),
                _time(limit) if limit else "-",
                f"{e['errors']['ours']:.1f}, {e['errors'][e['beside']]:.1f}",
            ]
        )
    headings = [
        "work",
        "beside",
        "ratio",
        "target",
        "ours",
        "products alone",
        "error: ours, theirs",
    ]
    if all(row[5] == "-" for row in cells):
        headings, *cells = ([*row[:5], *row[6:]] for row in (headings, *cells))
    return markdown(headings, cells) + _on(parts[0])


def worst_case() -> str:
    cells = []
    for entry in benchmarks("worst-case"):
        ours, theirs = entry["ours"], entry["AutoAttack"]
        cells.append(
            [
                entry["work"],
                "yes" if entry["used_in_development"] else "no",
                f"{entry['images']}, at {eps_text(entry['eps'])}",
                *(f"{error:.1f}" for error in (entry["pgd"], theirs["error"], ours["error"])),
                f"{theirs['seconds'] / ours['seconds']:.1f}x",
                f"{ours['passes'] / theirs['passes']:.0%}",
            ]
        )
    headings = ["model", "used in development", "images, at eps", "PGD", "AutoAttack", "ours"]
    return markdown([*headings, "our speed", "our passes"], cells) + _on("worst-case")


def speed_headline() -> str:
    parts = ("steps", "modules", "attacks", "gpu-steps")
    by_work = {e["work"]: e for e in benchmarks(*parts)}
    chosen = (
        "plain step, 240 units, CPU, bfloat16",
        "adversarial step, 240 units, CPU, bfloat16",
        "ResNet-18, random start, bfloat16",
        "Wong's net, random start, bfloat16",
        "sweep of 20 eps, maxout, 10,000 images",
        "sweep of 20 eps, ResNet-18, 8 images",
        "plain step, 240 units, GPU",
        "plain step, 1600 units, GPU",
        "CIFAR-10 step, GPU",
    )
    cells = [[w, by_work[w]["beside"], f"{by_work[w]['ratio']:.1f}x"] for w in chosen]
    speeds = [e["AutoAttack"]["seconds"] / e["ours"]["seconds"] for e in benchmarks("worst-case")]
    span = f"{min(speeds):.0f}x to {max(speeds):.0f}x"
    cells.insert(0, [f"worst case, {len(speeds)} defended nets, one core", "AutoAttack", span])
    return markdown(["work, on two CPU cores or an H100", "beside", "speed"], cells)


def commands() -> str:
    cells = [
        [e["work"], f"{e['seconds']:.2f}", str(e["limit"] or "-"), str(e["megabytes"])]
        for e in benchmarks("commands")
    ]
    return markdown(["command", "seconds", "target", "peak MB"], cells) + _on("commands")


def experiments() -> str:
    cells = [
        [e["work"], duration(e["seconds"]), str(e["megabytes"])]
        + [cost(e["work"], profile) for profile in ("quick", "paper")]
        for e in benchmarks("experiments")
    ]
    return markdown(
        ["experiment", "measuring", "peak MB", "all, quick", "all, paper"], cells
    ) + _on("experiments")


BLOCKS: dict[str, Callable[[], str]] = {
    "headline": lambda: f"**{CARD.headline}**",
    "quick-maxout": quick_maxout,
    "beyond-the-paper": beyond_the_paper,
    "cifar": cifar,
    "devices": devices,
    "panda": panda,
    "speed-headline": speed_headline,
    "speed-training": lambda: ratios("steps", "whole-command"),
    "speed-modules": lambda: ratios("modules"),
    "speed-float32-modules": lambda: ratios("float32-modules"),
    "speed-worst-case": worst_case,
    "speed-attacks": lambda: ratios("attacks"),
    "speed-gpu-training": lambda: ratios("gpu-steps"),
    "speed-gpu-attacks": lambda: ratios("gpu-attacks"),
    "speed-commands": commands,
    "speed-experiments": experiments,
}


def pages() -> dict[Path, str]:
    """Return each page as it should be."""
    marked = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)", re.S)
    wanted = {
        path: marked.sub(lambda m: f"{m[1]}{BLOCKS[m[2]]()}\n{m[3]}", path.read_text("utf-8"))
        for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    }
    return wanted | {ROOT / "docs/scorecard.md": documents.as_markdown(CARD)}


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, "utf-8")
