"""The README and the docs say what the program does.

With INFERLAP_UPDATE_DOCS=1, a page whose example is out of date fails once and is rewritten.
"""

import os
import re

import pytest
from pages import PAGES, README, WALK_THROUGH, blocks, replay, run_script
from support import ROOT, run


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    return tmp_path


def headings(page):
    """The anchors that GitHub gives to them."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    titles = re.findall(r"^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.stem
)
def test_a_page_shows_real_output(folder, page):
    shown = blocks(page, "console")
    real = [replay(session, folder) for session in shown]
    if "INFERLAP_UPDATE_DOCS" in os.environ:
        for old, new in zip(shown, real, strict=True):
            page.write_text(page.read_text().replace(f"\n{old}```", f"\n{new}```"))
    assert "".join(real) == "".join(shown)
    if page == WALK_THROUGH:
        assert "block2/depthwise" in (folder / "speed.md").read_text()


def test_the_commands_in_the_readme_run(folder):
    output = run_script("".join(blocks(README, "sh")), folder)
    assert "Verdict: pass" in output
    assert (folder / "page.html").is_file() and (folder / "trace.json").is_file()


@pytest.mark.no_program
def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in headings(target), f"{page.name}: {path}#{anchor}"


@pytest.mark.no_program
def test_the_readme_lists_every_page():
    unlisted = [
        page for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in README.read_text()
    ]
    assert unlisted == []


def test_every_option_is_in_the_docs():
    options = set(re.findall(r"--[a-z][a-z-]+", run("manual", "man").stdout.replace("\\-", "-")))
    text = "".join(page.read_text() for page in PAGES)
    assert len(options) > 50
    assert options - set(re.findall(r"--[a-z][a-z-]+", text)) == set()
