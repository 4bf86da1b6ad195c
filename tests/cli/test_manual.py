"""--help and the man page say what the program does."""

import os
import re
import subprocess

import pytest
from support import BUILD, run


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
def test_bash_completes(typed, offered):
    script = f"""source <(inferlap manual bash); COMP_WORDS=(inferlap {typed})
        COMP_CWORD={len(typed.split())}
        _inferlap inferlap "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]}}" """
    path = {"PATH": f"{BUILD}:{os.environ['PATH']}"}
    assert subprocess.check_output(["bash", "-c", script], env=path, text=True) == offered + "\n"
