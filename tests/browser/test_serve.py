"""Does the main work of each screen of `parlor serve` in headless Chromium.

PARLOR names the binary, and AXE the file `axe.min.js` of axe-core. With SCREENSHOTS naming a folder,
each screen is saved there at both widths.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

PARLOR = Path(os.environ["PARLOR"]).resolve()
AXE = Path(os.environ["AXE"]).read_text()
DATA = Path(__file__).resolve().parent.parent / "data"
WIDTHS = {"narrow": 375, "wide": 1200}
MARKUP = "<img src=x onerror=document.title=1>"
PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture
def page(browser):
    """The first screen of a fresh server. An error in the script, or a request elsewhere, fails."""
    command = [PARLOR, "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        address, faults = server.stdout.readline().strip(), []
        context = browser.new_context(base_url=address, viewport={"width": 1200, "height": 800})
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda it: faults.append(it.error))
        # A refusal is logged too, and is no fault.
        context.on(
            "console",
            lambda it: it.type == "error" and "status of" not in it.text and faults.append(it.text),
        )
        context.on("request", lambda it: it.url.startswith(address) or faults.append(it.url))
        try:
            page = context.new_page()
            page.goto("/")
            yield page
        finally:
            context.close()
            server.terminate()
    assert faults == []


def look(page, name):
    """Checks the screen as it stands at both widths, for overflow and with axe-core."""
    page.evaluate(AXE)
    for label, width in WIDTHS.items():
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("Promise.all(document.getAnimations().map(it => it.finished))")
        violations = page.evaluate("axe.run({preload: false}).then(it => it.violations)")
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{label}.png", full_page=True)
        assert [(it["id"], it["nodes"][0]["html"][:200]) for it in violations] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def downloaded(page, name):
    with page.expect_download() as waiting:
        press(page, name)
    return waiting.value.path().read_bytes()


def run_shown(page, folder, *more, which=-1):
    """The output of the command that the screen shows."""
    _, *words = shlex.split(page.locator(".command code").nth(which).inner_text())
    done = subprocess.run([PARLOR, *words, *more], cwd=folder, capture_output=True, check=False)
    assert done.stdout, done.stderr
    return done.stdout


def fact(page, name):
    return page.locator(f"dt:text-is('{name}') + dd")


def test_the_first_screen_leads_to_each_game(page):
    look(page, "home")
    for game, heading in [("Spoof", "Play Spoof"), ("Tangram", "tangram"), ("Life", "Life")]:
        page.locator(".door", has=page.get_by_role("heading", name=game)).click()
        expect(page.locator("h1")).to_contain_text(heading)
        look(page, f"{game.lower()}-start")
        page.go_back()


def test_a_game_is_played_by_keyboard_kept_over_a_reload_and_reviewed(page):
    page.goto("/#/play")
    page.get_by_label("Players").fill("3")
    page.get_by_label("Tokens each").fill("2")
    page.get_by_label("Rival").select_option("honest")
    page.get_by_label("Players").press("Enter")
    prompt = page.locator(".prompt")
    expect(prompt).to_have_text("How many tokens do you hide?")
    page.keyboard.press("1")
    expect(prompt).to_contain_text("You hold 1.")
    page.get_by_label("Show hints").check()
    expect(page.get_by_role("columnheader", name="Worth")).to_be_visible()
    look(page, "play-call")
    table = page.locator(".felt").inner_text()
    page.reload()
    expect(prompt).to_contain_text("You hold 1.")
    assert page.locator(".felt").inner_text() == table
    expect(page.get_by_role("img", name="a closed fist")).to_have_count(2)
    page.keyboard.press("Enter")
    expect(page.locator(".fist.open")).to_have_count(3)
    look(page, "play-opened")
    while (focused := page.locator(".moves button:focus")).inner_text() != "Play again":
        focused.press("Enter")
    expect(page.get_by_role("heading", name="Your habits")).to_be_visible()
    # The lowest call was below the fist, so it could not be right.
    expect(page.get_by_role("row", name="called 0, holding 1")).to_contain_text("%")
    look(page, "play-review")
    press(page, "Play again")
    expect(page.locator(".score")).to_contain_text("Game 2")
    press(page, "Leave the table")
    expect(page.locator("h1")).to_have_text("Play Spoof")


def test_an_error_stands_by_its_form_in_the_words_of_the_command(page):
    page.goto("/#/play")
    page.get_by_label("Players").fill("3")
    page.get_by_label("Tokens each").fill("3,2")
    press(page, "Sit down")
    words = [PARLOR, "spoof", "play", "--players", "3", "--tokens", "3,2"]
    said = subprocess.run(words, capture_output=True, text=True, check=False).stderr
    expect(page.locator("form .error")).to_have_text(said.removeprefix("error: "))
    look(page, "error")


def test_a_strategy_is_explored_as_the_commands_give_it(page, tmp_path):
    page.goto("/#/strategy")
    look(page, "strategy-start")
    press(page, "Explore")
    expect(fact(page, "Each seat\\'s value, opener first")).to_have_text("53.4%, 46.6%")
    page.get_by_label("You call").select_option("second")
    page.get_by_label("The first called").select_option("4")
    page.get_by_label("Your fist").select_option("2")
    expect(page.locator(".command code").first).to_contain_text("--hand 2 --heard 4")
    look(page, "strategy")
    run_shown(page, tmp_path)
    advice = json.loads(run_shown(page, tmp_path, "--format", "json", which=0))
    worths = page.get_by_role("table").first.locator("td:nth-child(3)").all_inner_texts()
    assert worths == [f"{it['worth']:.1%}" for it in advice["actions"]]
    with page.expect_popup() as opened:
        follow(page, "Open the crib sheet")
    expect(opened.value.locator("table").first).to_be_visible()


def test_a_tournament_takes_a_policy_table_and_equals_its_command(page, tmp_path):
    shutil.copy(DATA / "stall.csv", tmp_path)
    page.goto("/#/tournament")
    look(page, "tournament-start")
    page.get_by_role("checkbox", name=re.compile("^champion")).uncheck()
    page.get_by_label("Policy tables").set_input_files(tmp_path / "stall.csv")
    page.get_by_label("Games at each table").fill("200")
    press(page, "Start the tournament")
    expect(page.get_by_role("heading", name="Final standings")).to_be_visible()
    expect(page.get_by_role("cell", name="stall")).to_be_visible()
    look(page, "tournament")
    assert downloaded(page, "Download the table") == run_shown(page, tmp_path, "--format", "csv")


def test_a_long_job_shows_its_standings_blocks_nothing_and_is_cancelled(page):
    page.goto("/#/tournament")
    page.get_by_label("Games at each table").fill("1000000")
    press(page, "Start the tournament")
    expect(page.locator(".bar").first).to_be_visible()
    expect(page.get_by_role("progressbar")).to_be_visible()
    look(page, "tournament-running")
    running = page.url
    follow(page, "Life")
    press(page, "glider")
    expect(fact(page, "Period")).to_have_text("4")
    page.goto(running)
    press(page, "Cancel")
    expect(page.get_by_text("stopped before its end")).to_be_visible()


def test_a_folder_fills_a_gallery_that_gives_a_table_and_a_workbook(page, tmp_path):
    folder = shutil.copytree(DATA / "tangram-drawings", tmp_path / "figures")
    (folder / "broken.svg").write_text("<svg")
    (folder / "notes.docx").write_text("not a figure")
    (folder / f"{MARKUP}.wkt").write_text("POLYGON((0 0,8 0,8 1,0 1,0 0))")
    page.goto("/#/tangram")
    page.locator("input[webkitdirectory]").set_input_files(folder)
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(page.get_by_text("passed over")).to_contain_text("notes.docx")
    look(page, "gallery")
    assert downloaded(page, "Download the table") == run_shown(page, tmp_path, "--format", "csv")
    press(page, "Choose none")
    page.get_by_label("Choose hole-1").first.check()
    page.reload()
    expect(page.get_by_text(re.compile("^1 of .* chosen"))).to_be_visible()
    assert downloaded(page, "Download the table").count(b"\n") == 2
    assert downloaded(page, "Download the workbook").startswith(b"%PDF")
    run_shown(page, tmp_path, which=0)
    assert (tmp_path / "workbook.pdf").read_bytes().startswith(b"%PDF")
    follow(page, "hole-1")
    expect(page.locator("figure")).to_have_count(2)
    look(page, "figure")
    page.go_back()
    follow(page, "broken")
    expect(page.locator(".lead")).to_contain_text("figures/broken.svg")
    assert page.title() == "Tangram · parlor"


def test_a_dropped_figure_is_tried_again_at_another_tolerance(page):
    page.goto("/#/tangram")
    dropped = page.evaluate_handle("""() => {
        const held = new DataTransfer();
        held.items.add(new File(["POLYGON((0 0,4.4 0,4 2,0 2,0 0))"], "bent.wkt"));
        return held;
    }""")
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    follow(page, "bent")
    expect(page.locator(".lead")).to_contain_text("infeasible")
    look(page, "figure-refused")
    page.get_by_label("Tolerance").fill("lots")
    press(page, "Try again")
    expect(page.locator("form .error")).to_contain_text("lots")
    page.get_by_label("Tolerance").fill("0.12")
    press(page, "Try again")
    expect(page.locator(".badge")).to_have_text("✓ feasible")
    expect(page.locator(".command code")).to_contain_text("--tolerance 0.12")
    follow(page, "The gallery")
    expect(page.locator(".gallery .badge")).to_have_text("✓ feasible")


def test_a_pattern_is_run_stepped_and_played_with_draughts(page, tmp_path):
    page.goto("/#/life")
    page.get_by_label("Pick one by name").fill("pulsar")
    press(page, "Show it")
    counts = page.locator(".counts")
    expect(counts).to_have_text("Generation 0, 72 alive")
    expect(fact(page, "Period")).to_have_text("3")
    press(page, "Step")
    expect(counts).to_have_text("Generation 1, 48 alive")
    press(page, "Set up the generation above")
    press(page, "Next step")
    expect(page.locator(".prompt")).to_contain_text("Generation 1, step 2 of 4")
    look(page, "pattern")
    assert json.loads(run_shown(page, tmp_path, "--format", "json"))["period"] == 3
    page.get_by_label("Go to generation").fill("2^40")
    press(page, "Go")
    expect(counts).to_have_text("Generation 1,099,511,627,776, 48 alive")
    press(page, "Reset")
    press(page, "Run")
    expect(counts).to_contain_text(re.compile(r"Generation \d\d"))
    press(page, "Pause")
    plane, pictures = page.locator("canvas"), set()
    for key in ["+", "ArrowLeft", "-"]:
        plane.press(key)
        pictures.add(plane.evaluate("it => it.toDataURL()"))
    assert len(pictures) == 3


def test_a_pattern_is_drawn_and_run_on_a_board(page):
    page.goto("/#/life")
    follow(page, "Draw one")
    plane = page.locator("canvas")
    for x, y in [(1, 0), (2, 1), (0, 2), (1, 2)]:
        plane.click(position={"x": 400 + 20 * x, "y": 150 + 20 * y})
    plane.click(position={"x": 440, "y": 190})
    page.get_by_label("Rule").fill("B3/S23:T8,8")
    page.get_by_label("Rule").blur()
    page.reload()
    expect(page.locator(".counts")).to_have_text("5 live cells")
    look(page, "draw")
    press(page, "Show what it becomes")
    expect(fact(page, "Period")).to_have_text("32")
    look(page, "board")
    assert b"rule = B3/S23:T8,8" in downloaded(page, "Save as RLE")
    press(page, "Edit")
    expect(page.locator(".counts")).to_have_text("5 live cells")
    plane.press("ArrowLeft")
    plane.press("ArrowLeft")
    plane.press(" ")
    expect(page.locator(".counts")).to_have_text("6 live cells")


def test_a_collection_is_a_table_that_sorts(page, tmp_path):
    rows = ["name,rle", "long,10o!", f"{MARKUP},3o!", "bad,3?!", "still,2o$2o!"]
    (tmp_path / "mine.csv").write_text("\n".join(rows))
    page.goto("/#/life")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "mine.csv")
    expect(page.get_by_text("4 patterns")).to_be_visible()
    assert downloaded(page, "Download the table") == run_shown(page, tmp_path, "--format", "csv")
    press(page, "Period")
    periods = page.locator("td:nth-child(3)")
    expect(periods).to_have_text(["1", "2", "15", ""])
    look(page, "collection")
    follow(page, "<img")
    expect(page.locator("h1")).to_have_text(MARKUP)
    page.go_back()
    expect(periods).to_have_text(["1", "2", "15", ""])
