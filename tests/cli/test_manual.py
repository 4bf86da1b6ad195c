"""--help and the man page say what the program does."""

import re

from support import run


def test_every_command_has_an_example_and_is_in_the_man_page():
    commands = re.findall(r"^  ([a-z]+) {2,}", run("--help").stdout, re.M)
    assert {"summary", "record", "manual"} <= set(commands)
    man_page = run("manual", "man").stdout
    for command in [*commands, "history prune"]:
        text = run(*command.split(), "--help").stdout
        assert f"inferlap {command}" in text.split("\nExample")[1]
        assert max(map(len, text.splitlines())) <= 100
        assert f".SS inferlap {command}\n" in man_page
    assert re.fullmatch(r"inferlap \d+\.\d+\.\d+\n", run("--version").stdout)


def test_a_wrong_command_line_names_the_slip_and_the_help():
    for words, slip, command in [
        ("sumary x", 'no command "sumary"', "inferlap"),
        ("history ad", 'no command "ad"', "inferlap history"),
        ("history show h.db --top -1", '--top: "-1" is not a whole number', "history show"),
        ("check x --format xml", "which are text, json", "inferlap check"),
    ]:
        error = run(*words.split(), status=2).stderr
        assert slip in error and f"{command} --help`" in error
    assert "inferlap history [OPTIONS]" in run("history", status=2).stderr
