import re
from pathlib import Path

import poe_nb as poe

from .notebooks.runner import read, sources

DOCS = Path(__file__).parents[1] / "docs"


def test_the_reference_names_every_public_name_once():
    text = (DOCS / "reference.md").read_text("utf-8")
    assert sorted(re.findall(r"^\| \[`(\w+)`\]", text, re.MULTILINE)) == sorted(poe.__all__)


def test_every_section_in_the_table_of_slides_is_in_its_notebook():
    text = (DOCS / "slides.md").read_text("utf-8")
    rows = re.findall(r"\((\S+\.ipynb)\) \| (.+) \|$", text, re.MULTILINE)
    assert rows
    for path, sections in rows:
        lines = "\n".join(sources(read(DOCS / path), "markdown")).splitlines()
        for section in sections.split("; "):
            assert f"## {section}" in lines, path
