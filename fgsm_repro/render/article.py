"""The document that `report` writes: the scorecard as an article, and users' own results."""

from collections.abc import Sequence
from dataclasses import replace

from fgsm_repro.files import RESULTS
from fgsm_repro.render import captions, conclusions, run_page, tables, wording
from fgsm_repro.render.blocks import (
    Block,
    Claims,
    Code,
    Contents,
    Figure,
    Folded,
    Group,
    Heading,
    Items,
    Link,
    Overview,
    Span,
    Strong,
    Verdict,
    WebOnly,
    anchor_of,
    listed,
    paragraph,
)
from fgsm_repro.render.conclusions import Judged
from fgsm_repro.render.scorecard import Located, Scorecard
from fgsm_repro.render.text import counted
from fgsm_repro.results import document
from fgsm_repro.results.document import FindingResult, Result
from fgsm_repro.results.rows import mean_of

_PHOTOS = "imagenet-figure1"
_SLIDER_NETS = {"maxout": "The plain maxout net", "adversarial": "After adversarial training"}

Found = tuple[Result, FindingResult]


def blocks(card: Scorecard) -> list[Block]:
    """Return the whole report. It has the paper's part only if some claim was run."""
    if not card.scored:
        return [
            Heading("Your results", 1),
            paragraph(f"{card.headline} {card.origin}"),
            paragraph("They use the tests of ", Link(wording.PAPER, wording.PAPER_ADDRESS), "."),
            *run_page.introduction(),
            Contents(),
            *_other_results(card.others),
        ]
    return _Article(card).blocks()


def _other_results(others: Sequence[Located]) -> list[Block]:
    found: list[Block] = []
    for number, (folder, result) in enumerate(others, start=1):
        config, name = captions.read_config(folder), run_page.name_of(result)
        figures = list(captions.stored_figures(folder, result, config).values())
        found.append(Heading(name, 2, f"result-{number}", short=name))
        if result.profile and result.title:
            found.append(paragraph(result.title))
        found += run_page.sections(result, config, figures, folder, level=3)
    return [*found, *run_page.terms([result for _, result in others])] if others else []


def _lead_photo(scored: Sequence[Located]) -> Figure | None:
    """Return the first attack on a photo that works, and say what it took.

    If these results have none, the reference results lend theirs.
    """
    candidates = [pair for pair in scored if pair[1].experiment == _PHOTOS]
    if not candidates and (reference := document.reference(_PHOTOS, "paper")):
        candidates = [(RESULTS / "paper" / _PHOTOS, reference)]
    for folder, result in candidates:
        figures = captions.stored_figures(folder, result, {})
        attacks = {name: a for name in figures if (a := captions.photo_attack(result, name))}
        failed = [attack.method for attack in attacks.values() if not attack.worked]
        for name in (name for name, attack in attacks.items() if attack.worked):
            figure = figures[name]
            if failed:
                caveat = f"It does not always work: {failed[0]} failed."
                figure = replace(figure, notice=f"{figure.notice} {caveat}")
            if (folder, result) not in scored:
                figure = replace(figure, source=f"the reference results, {figure.source}")
            return figure
    return None


def _on_float64(result: Result) -> str:
    """Explain why float64 closes only part of the gap between the two gradients."""
    rows = {
        gradient: [
            row for row in result.rows if row.get("gradient") == gradient and "saturated" in row
        ]
        for gradient in ("textbook", "textbook-float64", "exact")
    }
    if not all(rows.values()):
        return ""
    single, double = (mean_of(rows[g], "saturated").value for g in ("textbook", "textbook-float64"))
    reached, exact = (mean_of(rows[g], "error").value for g in ("textbook-float64", "exact"))
    return (
        "Float64 only postpones the rounding. A probability rounds to 1 once its logit leads the "
        "others by about 17 in float32, and by about 37 in float64. That happens on "
        f"{single:.1f}% of these images in float32, and still on {double:.1f}% in float64. So the "
        f"textbook gradient in float64 reaches {reached:.1f}% error, where the exact one, which "
        f"never subtracts a probability from 1, reaches {exact:.1f}%."
    )


def _anchor(found: Found) -> str:
    return anchor_of("finding", found[0].experiment, found[1].id)


def _linked(found: Found) -> list[Span]:
    result, finding = found
    verdict = Verdict(f"{tables.finding_verdict(finding, result)}:", tables.finding_status(finding))
    return [verdict, " ", Link(finding.statement, f"#{_anchor(found)}")]


def _verdict(judged: Judged) -> Verdict:
    return Verdict(f"{judged.verdict.capitalize()}.", judged.status)


class _Article:
    """The scorecard. Each claim, finding and figure stands once, under the conclusion it serves."""

    def __init__(self, card: Scorecard) -> None:
        self.card, self.judged = card, conclusions.judge(card)
        self.photo = _lead_photo(card.scored)
        self.figures: dict[str, Figure] = {}
        for folder, result in card.scored:
            config = captions.read_config(folder) if result.figures else {}
            for name, figure in captions.stored_figures(folder, result, config).items():
                if not self.photo or figure.path != self.photo.path:
                    anchored = replace(figure, anchor=f"figure-{figure.name}")
                    self.figures[f"{result.experiment}/{name}"] = anchored
        placed = {name for each in self.judged for name in each.conclusion.findings}
        rest = [found for found in card.findings if found[1].id not in placed]
        self.beyond = [found for found in rest if found[1].section is None]
        self.variants = [found for found in rest if found[1].section is not None]

    def blocks(self) -> list[Block]:
        return [
            *self._opening(),
            Contents(),
            *self._summary(),
            *self._reading(),
            *(block for judged in self.judged for block in self._conclusion(judged)),
            *self._beyond(),
            *self._variants(),
            *self._runs(),
            *_other_results(self.card.others),
        ]

    def _opening(self) -> list[Block]:
        sampled = next((result for _, result in self.card.scored if result.samples), None)
        slider = run_page.slider(sampled, _SLIDER_NETS) if sampled else []
        return [
            Heading(f"{wording.PAPER}: what holds", 1),
            paragraph(
                "We ran the experiments of ",
                Link("the paper by Goodfellow, Shlens and Szegedy", wording.PAPER_ADDRESS),
                f" (ICLR 2015) again. {self.card.origin}",
                style="small",
            ),
            *run_page.introduction(),
            Group("pair", [*([self.photo] if self.photo else []), *slider]),
        ]

    def _figures_of(self, judged: Judged) -> list[Figure]:
        return [self.figures[name] for name in judged.conclusion.figures if name in self.figures]

    def _in_brief(self, judged: Judged) -> list[Span]:
        """Give a conclusion, its verdict, and links that count the evidence behind them."""
        place, links = f"#conclusion-{judged.number}", list[Span]()
        if judged.lines:
            count = conclusions.tally([line.status for line in judged.lines])
            links.append(Link(f"Numbers: {count}", f"{place}-numbers"))
        if judged.findings:
            count = conclusions.tally(judged.finding_statuses)
            links.append(Link(f"Findings: {count}", f"{place}-findings"))
        if figures := self._figures_of(judged):
            links.append(Link(counted(len(figures), "figure"), f"#{figures[0].anchor}"))
        outdated = "Some of its evidence is from an earlier recipe." if judged.is_outdated else ""
        words = " ".join(filter(None, (judged.sentence, outdated)))
        statement = Strong(judged.conclusion.statement)
        return [statement, " ", _verdict(judged), f" {words} ", *listed(links, "; ")]

    def _summary(self) -> list[Block]:
        card = self.card
        own = [
            Link(run_page.name_of(result), f"#result-{number}")
            for number, (_, result) in enumerate(card.others, start=1)
            if not result.stock
        ]
        return [
            *([paragraph("Your own results: ", *listed(own, "; "), ".")] if own else []),
            Heading("The paper's conclusions", 2, "conclusions", short="The conclusions in brief"),
            paragraph(card.headline, style="headline"),
            paragraph(wording.HEADLINE_TERMS, style="small"),
            Items(
                [self._in_brief(each) for each in self.judged], numbered=True, style="conclusions"
            ),
            Group("pair", [Group("", self._what_fails()), Group("", self._what_is_new())]),
        ]

    def _what_fails(self) -> list[Block]:
        if self.card.profile == "quick":
            return []
        failed = [found for found in self.card.findings if found[1].verdict == "does not hold"]
        items = [_linked(found) for found in failed if found not in self.beyond]
        differing = {
            each.number: sum(line.status == "differs" for line in each.lines)
            for each in self.judged
        }
        if total := sum(differing.values()):
            links = [
                Link(f"{count} under conclusion {number}", f"#conclusion-{number}-numbers")
                for number, count in differing.items()
                if count
            ]
            verdict = Verdict(f"{counted(total, 'number')} outside our tolerance:", "differs")
            items.append([verdict, " ", *listed(links), "."])
        nothing = paragraph("Nothing that was run contradicts the paper.")
        return [
            Heading("What does not hold", 3, "what-does-not-hold", short="What does not hold"),
            Items(items, style="brief") if items else nothing,
        ]

    def _what_is_new(self) -> list[Block]:
        """List the findings beyond the paper that have a test, with those that fail first."""
        tested = [found for found in self.beyond if found[1].criteria]
        tested.sort(key=lambda found: found[1].verdict != "does not hold")
        if not tested:
            return []
        items = Items([_linked(found) for found in tested], style="brief")
        return [Heading("What goes beyond the paper", 3), items]

    def _reading(self) -> list[Block]:
        terms = dict(wording.SCORECARD_TERMS)
        if any(judged.is_outdated for judged in self.judged):
            terms["Earlier recipe"] = wording.EARLIER_RECIPE
        groups = {
            f"{each.number}. {each.conclusion.statement}": each.lines
            for each in self.judged
            if each.lines
        }
        return [
            Heading("How to read the numbers", 2, "reading", short="How to read the numbers"),
            Items([[Strong(f"{term}. "), text] for term, text in terms.items()], style="terms"),
            WebOnly(
                [
                    Heading("Every number at a glance", 3),
                    paragraph(wording.OVERVIEW, style="small"),
                    Overview(groups),
                ]
            ),
        ]

    def _finding(self, found: Found, level: int) -> Group:
        result, finding = found
        notes = [
            self.card.note_on(finding),
            _on_float64(result) if finding.id == "rounding" else "",
        ]
        is_open = finding.verdict == "does not hold" or any(notes)
        return run_page.finding_blocks(
            finding, result, level, anchor=_anchor(found), notes=notes, is_open=is_open
        )

    def _conclusion(self, judged: Judged) -> list[Block]:
        place, conclusion = f"conclusion-{judged.number}", judged.conclusion
        title = f"{judged.number}. {conclusion.statement}"
        tests: list[Span] = []
        for test, status in judged.tests:
            tests += [" ", Code(str(test)), f" ({status})."]
        found: list[Block] = [
            Heading(title, 2, place, short=f"{judged.number}. {conclusion.short}"),
            paragraph(conclusion.explanation),
            paragraph(_verdict(judged), f" {judged.sentence}"),
        ]
        if tests:
            found.append(paragraph("Its own tests:", *tests, style="small"))
        if judged.lines:
            found += [Heading("Numbers", 3, f"{place}-numbers"), Claims(judged.lines)]
        if judged.findings:
            found.append(Heading("Findings", 3, f"{place}-findings"))
            found += [self._finding(each, 4) for each in judged.findings]
        return [*found, Group("figures", self._figures_of(judged))]

    def _beyond(self) -> list[Block]:
        """Set out the findings beyond the paper, and the figures that no conclusion uses."""
        placed = {name for each in self.judged for name in each.conclusion.figures}
        found: list[Block] = []
        for _, result in self.card.scored:
            found += [self._finding(each, 3) for each in self.beyond if each[0] is result]
            figures = [
                figure
                for name, figure in self.figures.items()
                if name not in placed and name.startswith(f"{result.experiment}/")
            ]
            found += [Group("figures", figures)] if figures else []
        if not found:
            return []
        return [
            Heading("Beyond the paper", 2, "beyond", short="Beyond the paper"),
            paragraph(
                "These statements are ours, and not the paper's. Several use projected gradient "
                "descent (PGD), a later and stronger attack that takes many small sign "
                "steps from a "
                "random start, within the same eps."
            ),
            *found,
        ]

    def _variants(self) -> list[Block]:
        if not self.variants:
            return []
        findings = [self._finding(found, 3) for found in self.variants]
        return [
            Heading("Other choices of settings", 2, "variants", short="Other settings"),
            paragraph(
                "The paper does not give every setting. These comparisons show how far our numbers "
                "move under other choices."
            ),
            Folded(counted(len(findings), "comparison"), findings),
        ]

    def _runs(self) -> list[Block]:
        not_run = self.card.not_run
        return [
            Heading("The runs", 2, "the-runs", short="The runs"),
            Folded("Seeds and hardware", [self.card.runs]),
            *([not_run] if not_run.cells else []),
        ]
