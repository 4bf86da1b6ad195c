"""The pages of the manual, and how to run their examples as a reader would."""

import os
import re
import shlex
import subprocess

from support import BUILD, ROOT

README = ROOT / "README.md"
WALK_THROUGH = ROOT / "docs/walk-through.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def run_script(script, folder, *programs):
    """Runs bash with no display, and with inferlap and the folders of `programs` on the path."""
    path = ":".join(map(str, [BUILD, *programs, os.environ["PATH"]]))
    result = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=folder,
        env={"PATH": path, "CHECKOUT": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stdout
    return result.stdout


def replay(session, folder):
    """Types a console block's commands again, and returns all that the terminal then shows.

    A command may fail only if the next one is `echo $?`, so that the page shows its status.
    """
    typed = re.findall(r"^\$ .*\n(?:> .*\n)*", session, re.M)
    script = ""
    for lines, following in zip(typed, [*typed[1:], ""], strict=True):
        command = re.sub(r"^[$>] ", "", lines, flags=re.M)
        if command == "echo $?\n":
            command = "echo $status\n"
        elif following == "$ echo $?\n":
            command = f"status=0; {{ {command}}} || status=$?\n"
        script += f"printf %s {shlex.quote(lines)}\n{command}"
    return run_script(script, folder)
