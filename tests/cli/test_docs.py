"""The README and the docs say what the program does."""

import os
import re
import subprocess

import pytest
from support import BUILD, ROOT

README = (ROOT / "README.md").read_text()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(text, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
    assert found
    return found


@pytest.fixture
def shell(tmp_path):
    """Runs a script as a reader would, beside fixtures/ and with no display."""
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    environment = {"PATH": f"{BUILD}:{os.environ['PATH']}"}

    def run_script(script):
        command = ["bash", "-e", "-o", "pipefail", "-c", script]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, encoding="utf-8")

    return run_script


def test_the_readme_shows_real_output(shell):
    for block in blocks(README, "console"):
        command, shown = block.removeprefix("$ ").split("\n", 1)
        assert shell(command) == shown


def test_the_commands_in_the_readme_run(shell, tmp_path):
    output = "".join(map(shell, blocks(README, "sh")))
    assert "Verdict: pass" in output and "mobilenet.bin: whole" in output
    assert (tmp_path / "page.html").is_file() and (tmp_path / "trace.json").is_file()


@pytest.mark.parametrize("page", ["compare", "history", "models"])
def test_the_docs_show_real_output(shell, page):
    for block in blocks((ROOT / f"docs/{page}.md").read_text(), "console"):
        *commands, shown = re.split(r"^[$>] (.*\n)", block, flags=re.M)
        assert shell("".join(commands)) == shown


@pytest.mark.no_program
def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        for target in re.findall(r"\]\((?!\w+:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
    assert all(f"({page.relative_to(ROOT)})" in README for page in PAGES[1:])
