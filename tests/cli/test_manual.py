"""The README, the docs and --help say what the program does."""

import os
import re
import subprocess

import pytest
from support import BUILD, ROOT, run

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


def test_every_command_has_an_example_and_is_in_the_man_page():
    commands = re.findall(r"^  ([a-z]+) {2,}", run("--help").stdout, re.M)
    assert {"summary", "record", "manual"} <= set(commands)
    for command in commands:
        assert f"inferlap {command}" in run(command, "--help").stdout.split("Example")[1]
        assert f".SS inferlap {command}\n" in run("manual", "man").stdout
    assert ".SS inferlap history prune\n" in run("manual", "man").stdout
    assert re.fullmatch(r"inferlap \d+\.\d+\.\d+\n", run("--version").stdout)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("su", "summary"),
        ("summary --by k", "kernel"),
        ("export x.bin --fl", "--flows"),
        ("history pr", "prune"),
        ("history add h.db --bu", "--build"),
        ("history show h.db --format m", "markdown"),
    ],
)
def test_bash_completes(shell, typed, offered):
    script = f"""source <(inferlap manual bash); COMP_WORDS=(inferlap {typed})
        COMP_CWORD={len(typed.split())}
        _inferlap inferlap "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]}}" """
    assert shell(script) == offered + "\n"
