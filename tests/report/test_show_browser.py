import base64
import json
import os
import shutil

import pypdfium2
import pytest
from reports import ROLES, ana, ben, flat, pair
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

import revtools

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SCREENS = {
    "laptop": {"width": 1300, "height": 760, "mobile": False},
    "phone": {"width": 390, "height": 700, "mobile": True},
}


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("chromium and chromedriver are not both on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS, f"--user-data-dir={tmp_path_factory.mktemp('profile')}", *["--no-sandbox"] * as_root]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def visit(chromium, tmp_path):
    def open_report(*records, screen="laptop", **options):
        revtools.show(records, html=tmp_path / "report.html", **options)
        chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", SCREENS[screen] | {"deviceScaleFactor": 1})
        chromium.get("about:blank")
        chromium.get((tmp_path / "report.html").as_uri())
        if options.get("edit"):
            WebDriverWait(chromium, 30, 0.01).until(lambda _: visible(chromium, "#progress") != [""])
        return chromium

    yield open_report
    assert chromium.execute_script("return performance.getEntriesByType('resource')") == []
    assert chromium.get_log("browser") == []


def find(page, selector):
    return page.find_elements("css selector", selector)


def visible(page, selector):
    return [element.text for element in find(page, selector) if element.is_displayed()]


def tab_to(page, text):
    for _ in range(60):
        ActionChains(page).send_keys(Keys.TAB).perform()
        if page.switch_to.active_element.accessible_name.startswith(text):
            return
    pytest.fail(f"the Tab key never reaches {text!r}")


def press(page, text, key=Keys.ENTER):
    tab_to(page, text)
    ActionChains(page).send_keys(key).perform()


def in_view(page, element):
    box = page.execute_script("return arguments[0].getBoundingClientRect()", element)
    return 0 <= box["top"] < box["bottom"] <= page.execute_script("return innerHeight")


def long_essay(**fields):
    """Its one verdict of each kind lies far down, amid other changes, and far from its note."""

    def filler(name):
        fixes = [(f"Line {name}{n} iz here for a while.", f"Line {name}{n} is here for a while.") for n in range(14)]
        return [(*fix, {"purpose": "grammar"}) for fix in fixes]

    def failed(reason):
        return {"purpose": "evidence", "verdict": "did-not-help", "reason": reason}

    stray, lost = ("", "Penguins cost ten dollars.", failed("unrelated")), ("Condors came back.", "", failed("weakens"))
    moved = ("It went.", "It went.", {"purpose": "organization", "moved": True})
    return pair(*filler("a"), "", *filler("b"), stray, *filler("c"), "", lost, moved, *filler("d"), **fields)


@pytest.mark.parametrize("screen", SCREENS)
def test_a_next_step_leads_to_its_sentence_which_stays_lit(visit, screen):
    page = visit(long_essay(), screen=screen)
    for link, words in zip(find(page, ".steps a"), ("Penguins cost", "Condors came"), strict=True):
        page.execute_script("scrollTo(0, 0)")
        ActionChains(page).move_to_element(link).click().move_by_offset(2, 2).perform()
        [lit] = [each for each in find(page, ".change.lit") if each.is_displayed()]
        assert words in lit.text and in_view(page, lit)
    ActionChains(page).move_to_element(lit.find_element("css selector", "a")).click().perform()
    assert "weaker without it" in find(page, ".note.lit")[0].text and in_view(page, find(page, ".note.lit")[0])


@pytest.mark.parametrize("screen", SCREENS)
def test_a_page_fits_the_screen_and_its_links_can_be_tapped(visit, screen):
    sizes = "return [...document.querySelectorAll('a, button, summary')].map(each => each.getBoundingClientRect())"
    for records in ([long_essay()], [ana(), ben()]):
        page = visit(*records, screen=screen)
        assert page.execute_script("return document.documentElement.scrollWidth") <= SCREENS[screen]["width"]
        assert min(min(box["width"], box["height"]) for box in page.execute_script(sizes) if box["width"]) >= 24


@pytest.mark.parametrize("screen", SCREENS)
def test_a_filter_brings_its_matches_into_view_and_counts_under_the_other(visit, screen):
    page = visit(long_essay(), screen=screen)
    assert "moved here" in visible(page, ".new .moved")[0]
    press(page, "✗ did not help")
    assert in_view(page, find(page, ".new .change:not(.muted)")[0])
    assert visible(page, "[data-filter]") == ["grammar 0", "organization 0", "evidence 2", "✗ did not help 2"]
    assert visible(page, "[role=status]") == ["Showing 2 of 59 changes"]


def test_filters_combine_and_work_by_keyboard(visit):
    page = visit(ana())
    assert visible(page, ".note .number") == ["1", "2", "3", "4", "5"]
    press(page, "evidence", Keys.SPACE)
    assert visible(page, ".note .number") == ["2", "4"]
    press(page, "✓ helped")
    assert visible(page, ".note") == [] and visible(page, "[role=status]") == ["Showing 0 of 5 changes"]
    press(page, "Show all")
    press(page, "reasoning")
    find(page, ".steps a")[0].click()
    assert "Fifty people" in page.switch_to.active_element.text and len(visible(page, ".note")) == 5


def test_a_change_is_linked_across_the_drafts_and_marked_without_colour(visit):
    page = visit(ana())
    old, new = find(page, ".old .change")[0], find(page, ".new .change")[0]
    assert old.rect["y"] == new.rect["y"] and old.rect["x"] + old.rect["width"] < new.rect["x"]
    press(page, "Change 1")
    note = "1 Edited: grammar (spelling, punctuation or grammar)"
    assert flat(page.switch_to.active_element.text) == note
    assert list(map(flat, visible(page, ".lit"))) == ["1 Buses are usefull.", "1 Buses are useful.", note]
    lines = [find(page, f".change {tag}")[0].value_of_css_property("text-decoration-line") for tag in ("del", "ins")]
    assert lines == ["line-through", "underline"]


def test_the_overview_sorts_by_what_it_shows_and_leads_to_a_students_page(visit):
    fixes = [(f"Line {n} iz here.", f"Line {n} is here.", {"purpose": "grammar"}) for n in range(10)]
    page = visit(ben(), ana(roles=ROLES), pair(*fixes, writer="Cy", old_score=90, new_score=88))
    assert len(find(page, ".bars")) == 2
    press(page, "Changes")
    assert visible(page, ".grid tbody th") == ["Cy", "Ana Ruiz", "Ben Okoye"]
    ActionChains(page).send_keys(Keys.ENTER).perform()
    assert visible(page, ".grid tbody th") == ["Ben Okoye", "Ana Ruiz", "Cy"]
    assert visible(page, "[aria-sort=ascending]") == ["Changes"]
    press(page, "Score")
    assert visible(page, ".grid tbody th") == ["Cy", "Ana Ruiz", "Ben Okoye"]
    press(page, "Gain")
    assert visible(page, ".grid tbody th") == ["Ana Ruiz", "Cy", "Ben Okoye"]
    press(page, "Cy")
    assert visible(page, "h1") == ["Cy"]


def test_the_printed_class_table_has_its_headings_on_every_sheet(visit):
    page = visit(*(ana(writer=f"Pupil {number}") for number in range(70)))
    printed = pypdfium2.PdfDocument(base64.b64decode(page.execute_cdp_cmd("Page.printToPDF", {})["data"]))
    sheets = [text for sheet in printed if "62 to 71" in (text := sheet.get_textpage().get_text_range())]
    assert len(sheets) > 1 and all("Changes" in text and "Gain" in text for text in sheets)


def test_with_three_drafts_the_next_steps_name_their_round_and_lead_to_it(visit):
    page = visit(ana(drafts="1-2"), ben(writer="Ana Ruiz", drafts="2-3"))
    assert visible(page, "h2") == ["The course of revising", "Draft 1 to draft 2", "Draft 2 to draft 3"]
    assert visible(page, ".steps h3") == ["Next steps Draft 2 to draft 3"]
    press(page, "Show in the essay")
    assert page.switch_to.active_element.text == "I like trains."


def test_a_teachers_corrections_outlive_the_tab_and_reach_the_student(visit, tmp_path):
    def form_of(selector):
        find(page, f"{selector} .correct")[0].send_keys(Keys.ENTER)
        return {field.get_attribute("name"): field for field in find(page, f"{selector} [name]")}

    def saved():
        (file := tmp_path / "corrections.json").unlink(missing_ok=True)
        page.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
        find(page, "#save")[0].click()
        WebDriverWait(page, 30, 0.05).until(lambda _: file.exists() and file.stat().st_size)
        return file

    page = visit(ana(), ben(), edit=True)
    page.find_element("link text", "Ana Ruiz").click()
    note = form_of("#s1p1-2")
    Select(note["reason"]).select_by_value("supports")
    note["note"].send_keys("A good figure!")
    form_of("#s1p1-3")["hidden"].send_keys(Keys.SPACE)
    form_of("#s1 .steps li:nth-child(2)")["advice"].send_keys("Bring the price back.")
    page.find_element("link text", "Next").click()
    find(page, "#s2 .letter [name=note]")[0].send_keys("See me, Ben.")
    page = visit(ana(), ben(), edit=True)
    assert visible(page, "#progress") == ["4 corrections, kept in this browser, not yet saved to a file"]
    first = json.loads(saved().read_text())
    records = list(revtools.import_("review", tmp_path / "corrections.json", onto=[ana(), ben()], unused=pytest.fail))
    for_ana, for_ben = (flat(revtools.show([record])) for record in records)
    assert "Helped, says your teacher. It backs up your point" in for_ana and "Your teacher: A good figure!" in for_ana
    assert "1. Your teacher: Bring the price back." in for_ana and "It explains why" not in for_ana
    assert "Your teacher: See me, Ben." in for_ben and "See me" not in for_ana
    # On another computer, the page that is made with the corrections saves them all again.
    page.execute_script("localStorage.clear()")
    page = visit(*records, edit=True)
    assert json.loads(saved().read_text()) == first


def test_corrections_are_there_however_often_the_page_is_reopened(visit):
    """Chromium loses a race on some loads of a page that opens its storage at once."""
    find(visit(ben(), edit=True), ".letter [name=note]")[0].send_keys("See me.")
    for _ in range(40):
        page = visit(ben(), edit=True)
        assert find(page, ".letter [name=note]")[0].get_property("value") == "See me."
    page.execute_script("localStorage.clear()")


def test_printing_drops_the_controls_and_keeps_every_note(visit):
    page = visit(ana())
    press(page, "grammar")
    page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    try:
        assert visible(page, "button") == [] and len(visible(page, ".note")) == 5
    finally:
        page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})


def test_a_script_in_an_essay_does_not_run(visit):
    attack = "<script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
    page = visit(pair("Hello.", ("", attack, {"purpose": "general"}), writer="Eve"))
    assert page.title == "Revision report: Eve" and visible(page, ".new ins") == [attack]


def test_a_page_works_inside_a_notebook(chromium, tmp_path):
    (tmp_path / "notebook.html").write_text(revtools.show([ana()], html=True)._repr_html_(), encoding="utf-8-sig")
    chromium.get((tmp_path / "notebook.html").as_uri())
    chromium.switch_to.frame(0)
    link = next(each for each in find(chromium, "a.jump, a.number") if each.is_displayed())
    chromium.execute_script("arguments[0].click()", link)
    assert chromium.execute_script("return location.href").startswith("about:srcdoc#")
    assert chromium.execute_script("return document.activeElement !== document.body")
    chromium.switch_to.default_content()
    assert chromium.get_log("browser") == []
