"""The report in Chromium: on a phone, on a tablet, in print, and from the keyboard."""

import io
import shutil

import pytest
from PIL import Image

from fgsm_repro.render import article, html
from fgsm_repro.render.scorecard import SHIPPED, Scorecard
from fgsm_repro.results import document
from fgsm_repro.results.claims import ledger
from tests.test_report import hostile_result

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on the path")

A4 = 703  # This is the width in pixels of an A4 page, less its margins.
# This finds text that runs off the page or out of its own cell, or that is too small to read.
UNREADABLE = """() => [...document.querySelectorAll("td, p, li, figcaption, h2, h3, h4, nav a")]
  .filter((it) => it.textContent && it.checkVisibility())
  .filter((it) => it.getBoundingClientRect().right > innerWidth + 1
    || it.scrollWidth > it.clientWidth + 1 || parseFloat(getComputedStyle(it).fontSize) < 11)
  .map((it) => it.textContent.slice(0, 80))"""
# This finds values that are hidden, or that have neither a column heading nor one of their own.
UNLABELLED = """() => [...document.querySelectorAll("td[data-name]:not(:empty)")]
  .filter((it) => !it.checkVisibility() || (getComputedStyle(it, "::before").content === "none"
    && !it.closest("table").tHead.checkVisibility()))
  .map((it) => it.textContent)"""


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """Write the shipped scorecard, and a report in which every quick result stands as a user's."""
    folder = tmp_path_factory.mktemp("pages")
    own = [pair for pair in document.shipped() if pair[1].profile == "quick"]
    own = [(place, result.model_copy(update={"stock": False})) for place, result in own]
    hostile_result(folder / "mine")
    for name, found in (("shipped", document.shipped()), ("own", own + document.find(folder))):
        page = html.render(article.blocks(Scorecard(found, SHIPPED)))
        (folder / f"{name}.html").write_text(page, "utf-8")
    return folder


@pytest.fixture
def visit(browser, pages):
    context, errors = browser.new_context(offline=True), []

    def open_page(width=1280, name="shipped"):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.set_viewport_size({"width": width, "height": 900})
        page.goto((pages / f"{name}.html").as_uri())
        return page

    yield open_page
    context.close()
    assert not errors


@pytest.mark.parametrize("name", ["shipped", "own"])
@pytest.mark.parametrize(
    ("width", "media"), [(390, "screen"), (768, "screen"), (1280, "screen"), (A4, "print")]
)
def test_nothing_is_cut_off_or_hidden(visit, name, width, media):
    page = visit(width, name)
    page.emulate_media(media=media)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.evaluate(UNREADABLE) == []
    assert page.evaluate(UNLABELLED) == []
    assert page.evaluate(
        "[...document.images].every((it) => it.naturalWidth && it.alt.length > 30)"
    )


def test_print_keeps_the_verdicts_and_the_tolerance_band(visit):
    page = visit(A4)
    page.emulate_media(media="print")
    page.add_style_tag(content="* { background: none !important; }")  # Printers leave these out.
    assert page.locator(".claims .verdict:visible").count() == len(ledger())
    track = Image.open(io.BytesIO(page.locator("#overview .track").first.screenshot()))
    colours = [colour for _, colour in track.convert("RGB").getcolors(100_000)]
    assert (0xD3, 0xE6, 0xF3) in colours


def test_the_first_two_screens_give_the_conclusions_and_what_does_not_hold(visit):
    page = visit()
    assert page.locator(".conclusions li .verdict").count() == 9
    assert page.locator("#what-does-not-hold").bounding_box()["y"] < 1800
    assert page.locator("nav").bounding_box()["y"] < 900


def test_a_claim_chosen_in_the_plot_arrives_under_its_headings(visit):
    page = visit()
    page.click('#overview a[href="#rubbish.trained_error"]')
    row = page.locator("tr:target")
    headings = row.locator("xpath=ancestor::table/thead").bounding_box()
    assert 0 <= headings["y"] < headings["y"] + headings["height"] <= row.bounding_box()["y"] < 400


def test_each_seed_is_a_dot(visit):
    row = visit().locator('[id="maxout.fgsm_error"]')
    claims = {claim.id: claim for claim in document.reference("mnist-maxout", "paper").claims}
    assert row.locator(".seed").count() == len(claims["maxout.fgsm_error"].values)


def test_a_link_to_a_finding_opens_its_evidence(visit):
    page = visit()
    finding = page.locator(".finding:has(> details:not([open]))").first.locator("h4")
    anchor = finding.get_attribute("id")
    page.evaluate("(anchor) => location.hash = anchor", anchor)
    playwright.expect(page.locator(".finding:has(:target) table")).to_be_visible()


def slider_state(page):
    """Return the slider's place, what it reads out, and the classes that it shows for each net."""
    slider = page.locator(".slider input").first
    strips = page.locator(".slider").first.locator(".strip").all()
    classes = [strip.locator("canvas + span").all_inner_texts() for strip in strips]
    classes = [[text.lstrip("✓✕") for text in strip] for strip in classes]
    return int(slider.input_value()), slider.get_attribute("aria-valuetext"), classes


def expected_state(at):
    samples = document.reference("mnist-eps-sweep", "paper").samples
    nets = [[each for each in samples if each["model"] == net] for net in ("maxout", "adversarial")]
    classes = [[each["predictions"][at] for each in net] for net in nets]
    return at, f"eps {samples[0]['eps'][at]:g}", [[each["label"] for each in nets[0]], *classes]


def test_the_slider_shows_both_nets_and_the_originals_from_the_keyboard(visit):
    page = visit()
    start, reading, _ = slider_state(page)
    assert reading == "eps 0.1"
    canvases = "[...document.querySelectorAll('canvas')].map((it) => it.toDataURL())"
    before = page.evaluate(canvases)
    for key in ("Tab", "Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert slider_state(page) == expected_state(start + 2)
    after = page.evaluate(canvases)
    assert before[:8] == after[:8]
    assert before[8] != after[8]


def test_the_slider_and_its_digits_agree_after_back(visit):
    page = visit()
    page.locator(".slider input").first.press("End")
    page.goto("about:blank")
    page.go_back()
    state = slider_state(page)
    assert state == expected_state(state[0])
