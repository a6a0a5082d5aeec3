"""Opens every kind of page that parlor writes in headless Chromium, at two widths.

PARLOR names the binary.
"""

import os
import shlex
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

PARLOR = Path(os.environ["PARLOR"]).resolve()
WIDTHS = {"desktop": 1280, "phone": 375}
COMMANDS = {
    "report": "report",
    "solve": "spoof solve --players 3 --tokens 2 --target 1e-3",
    "chart": "spoof chart nash",
    "pub-chart": "spoof chart nash --rules british --players 4",
    "contest": "spoof contest "
    + shlex.quote(str(Path(__file__).parent.parent / "data/contest-1/class"))
    + " --players 3 --tokens 1 --games 12 --bot a-bot-with-a-very-very-very-long-name=honest",
    "advise": "spoof advise --hand 1 --heard 3",
    "tournament": "spoof tournament --bot a-bot-with-a-very-long-name=honest --bot zoo --games 4",
    "strength": "spoof strength --samples 1,10 --games 50",
    "silhouettes": "tangram solve cat square frame --count",
    "puzzles": "tangram generate --figures 8",
    "convex": "tangram enumerate convex",
    "classify": "life classify pulsar glider acorn gosper-gun",
    "run": "life run acorn --generations 100",
    "census": "life census --soups 300",
    "explain": "life explain glider",
}

# Chart labels that reach outside their picture.
CLIPPED = """() => [...document.querySelectorAll('svg text')].filter(text => {
    const [inner, outer] = [text, text.ownerSVGElement].map(it => it.getBoundingClientRect());
    return inner.width > 0 && (inner.left < outer.left - 1 || inner.right > outer.right + 1
        || inner.top < outer.top - 2 || inner.bottom > outer.bottom + 2);
}).map(text => text.textContent.trim())"""
BROKEN_IMAGES = """() => Promise.all([...document.images].map(image => {
    image.loading = 'eager';
    return image.decode().then(() => [], () => [image.src]);
})).then(lists => lists.flat())"""


def write(name, folder):
    command = [PARLOR, *shlex.split(COMMANDS[name]), "--out", folder]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def faults(browser, file, width):
    found = []

    def keep_offline(route):
        found.append(f"request for {route.request.url}")
        route.abort()

    page = browser.new_page(viewport={"width": width, "height": 800})
    page.route(lambda url: not url.startswith(("file:", "data:")), keep_offline)
    page.on("console", lambda message: found.append(f"console: {message.text}"))
    page.on("pageerror", lambda error: found.append(f"script: {error}"))
    page.goto(file.as_uri())
    found += [f"clipped label {text}" for text in page.evaluate(CLIPPED)]
    found += [f"broken image {source}" for source in page.evaluate(BROKEN_IMAGES)]
    if page.evaluate("document.documentElement.scrollWidth") > width:
        found.append("wider than the screen")
    for link in page.evaluate("[...document.links].map(link => link.href)"):
        address = urlsplit(link)
        target = Path(unquote(address.path))
        is_file = address.scheme == "file" and target.is_file()
        if not is_file or (address.fragment and f'"{address.fragment}"' not in target.read_text()):
            found.append(f"broken link {link}")
    page.close()
    return found


@pytest.mark.parametrize("name", COMMANDS)
def test_pages_are_whole_and_offline(browser, name, tmp_path):
    write(name, tmp_path)
    assert (tmp_path / "index.html").is_file()
    for file in sorted(tmp_path.glob("*.html")):
        for screen, width in WIDTHS.items():
            assert faults(browser, file, width) == [], f"{file.name} on a {screen}"


def test_each_kind_of_fault_is_noticed(browser, tmp_path):
    file = tmp_path / "bad.html"
    file.write_text(
        '<svg width="2000" height="20"><text x="1990" y="15">cut off</text></svg>'
        '<a href="gone.csv">data</a><img src="gone.gif">'
    )
    found = " ".join(faults(browser, file, WIDTHS["phone"]))
    for kind in ("console", "clipped label", "broken image", "wider", "broken link"):
        assert kind in found


def test_the_gallery_filters_by_verdict(browser, tmp_path):
    write("silhouettes", tmp_path)
    page = browser.new_page()
    page.goto((tmp_path / "index.html").as_uri())
    shown = page.locator(".album figure:visible")
    assert shown.count() == 3
    page.click("label[for=infeasible]")
    assert shown.count() == 1
