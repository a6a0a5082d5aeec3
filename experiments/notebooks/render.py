"""Runs the notebooks, and writes each as a page that needs no network.

    python experiments/notebooks/render.py notebooks-out/notebooks

It needs the package's `notebooks` extra, nbconvert and ipykernel.
"""

import sys
from pathlib import Path

import nbclient
import nbformat
from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter

FOLDER = Path(__file__).resolve().parent
STYLE = """
body { max-width: 62rem; margin: 0 auto; padding: 1rem; color: #22252a; font: 1.05rem/1.55 system-ui, sans-serif; }
h1 { font-family: Georgia, serif; line-height: 1.2; }
pre { margin: 0; padding: 0.7rem; overflow-x: auto; font-size: 0.85rem; }
.highlight { margin: 0.8rem 0; border-radius: 6px; }
.output_subarea { overflow-x: auto; }
.output_png img { max-width: 100%; height: auto; }
.dataframe { border: 0; border-collapse: collapse; }
.dataframe th, .dataframe td { padding: 0.2rem 0.7rem; border: 0; border-bottom: 1px solid #e4e0d5; }
.prompt, .anchor-link { display: none; }
"""


def render(notebook: Path) -> str:
    exporter = HTMLExporter(template_name="basic", exclude_anchor_links=True)
    content = nbformat.read(notebook, as_version=4)
    nbclient.execute(content, cwd=str(FOLDER), timeout=900)
    for cell in content.cells:
        if cell.cell_type == "code":
            # A progress bar rewrites its line, which a page cannot do.
            cell.outputs = [it for it in cell.outputs if "\r" not in it.get("text", "")]
    body, _ = exporter.from_notebook_node(content)
    colours = HtmlFormatter().get_style_defs(".highlight")
    return (
        '<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{notebook.stem}</title><link rel="icon" href="data:,">'
        f"<style>{colours}{STYLE}</style>\n{body}</html>\n"
    )


def main() -> None:
    out = Path(sys.argv[1])
    out.mkdir(parents=True, exist_ok=True)
    for notebook in sorted(FOLDER.glob("*.ipynb")):
        (out / f"{notebook.stem}.html").write_text(render(notebook), encoding="utf-8")


if __name__ == "__main__":
    main()
