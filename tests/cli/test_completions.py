"""The completions, as real bash, zsh and fish give them."""

import contextlib
import functools
import os
import pty
import re
import select
import subprocess
import termios

import pytest
from support import require_program, run

FILES = {"a.json", "b c.json", "mean.json", "folder"}
# Ctrl-X puts all completions on the line. A function then prints the line's words.
FUNCTION = """inferlap() { printf '<%s>' "$@"; printf '%s\\n' DONE; }"""
BASH_START = f"""source ../bash; bind '"\\C-x": insert-completions'; {FUNCTION}"""
ZSH_START = f"""bindkey -e; unsetopt flow_control; LISTMAX=1000
    all() {{ compstate[insert]=all }}
    insert() {{ local -a comppostfuncs=(all); _main_complete }}
    zle -C insert complete-word insert; bindkey '^X' insert; KEYTIMEOUT=1; bindkey -rp '^X'
    {FUNCTION}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A folder that holds FILES, inside one that holds the three scripts."""
    root = tmp_path_factory.mktemp("completions")
    for shell, name in (("bash", "bash"), ("zsh", "_inferlap"), ("fish", "fish")):
        run("manual", shell, "-o", root / name)
    (root / "bin").mkdir()
    for program in ("inferlap", "my-application"):
        (root / "bin" / program).touch(mode=0o755)
    (root / "work/folder").mkdir(parents=True)
    for name in FILES - {"folder"}:
        (root / "work" / name).touch()
    return root / "work"


def environment(folder):
    path = f"{folder.parent / 'bin'}:{os.environ['PATH']}"
    return {"PATH": path, "HOME": str(folder.parent), "TERM": "vt100", "LANG": "C.UTF-8"}


class Terminal:
    """An interactive shell. Keys are sent only once it has shown its prompt."""

    def __init__(self, leader):
        self.leader = leader

    def type(self, keys, until="DONE.*READY"):
        os.write(self.leader, keys.encode())
        screen = b""
        while not re.search(until.encode(), screen, re.S):
            assert select.select([self.leader], [], [], 120)[0], screen
            screen += os.read(self.leader, 65536)
        return screen.decode()

    def complete(self, typed):
        """All that the last word could become."""
        screen = self.type(f"inferlap {typed}\x18\r")
        words = re.findall("<(.*?)>", re.search(r"(<[^\n]*>)DONE", screen)[1])
        *before, last = typed.split(" ")
        assert words[: len(before)] == [word.strip("'") for word in before]
        return set(words[len(before) :]) - {last}


@contextlib.contextmanager
def terminal(command, folder, start):
    require_program(command[0])
    leader, follower = pty.openpty()
    termios.tcsetwinsize(follower, (200, 400))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), follower)
    variables = environment(folder) | {"PS1": "READY "}
    (folder.parent / "start").write_text(start)
    with subprocess.Popen(
        command, cwd=folder, env=variables, start_new_session=True, **streams
    ) as shell:
        try:
            session = Terminal(leader)
            session.type("", until="READY")
            session.type("source ../start; inferlap\r")
            yield session
        finally:
            shell.kill()
            os.close(leader)
            os.close(follower)


def zsh_terminal(folder, *, sourced=False):
    load = "fpath=(~ $fpath); compinit -u" if not sourced else "compinit -u; source ../_inferlap"
    return terminal(["zsh", "-f", "-i"], folder, f"autoload -U compinit; {load}; {ZSH_START}")


def fish_lines(folder, *lines):
    """For each line, fish's completions with their descriptions."""
    require_program("fish")
    script = "source ../fish; for line in $argv; complete -C $line; echo DONE; end"
    command = ["fish", "--no-config", "-c", script, *(f"inferlap {line}" for line in lines)]
    result = subprocess.run(
        command, cwd=folder, env=environment(folder), capture_output=True, text=True, check=True
    )
    assert result.stderr == ""
    return [
        dict(row.partition("\t")[::2] for row in rows.splitlines())
        for rows in result.stdout.split("DONE\n")[:-1]
    ]


@pytest.fixture(scope="module", params=["bash", "zsh", "fish"])
def complete(request, folder):
    """Gives a set of completions for each line."""
    if request.param == "fish":

        def in_fish(*lines):
            # Fish also offers words that only hold the letters, where none begins with them.
            return [
                {word for word in words if word.startswith(line.split(" ")[-1])}
                for line, words in zip(lines, fish_lines(folder, *lines), strict=True)
            ]

        yield in_fish
        return
    bash = functools.partial(terminal, ["bash", "--norc", "-i"], start=BASH_START)
    with (bash if request.param == "bash" else zsh_terminal)(folder) as session:
        yield lambda *lines: [session.complete(line) for line in lines]


def check(complete, cases):
    offered = [{word.rstrip("/") for word in words} for words in complete(*cases)]
    assert dict(zip(cases, offered, strict=True)) == cases


def test_commands_at_each_level(complete):
    check(
        complete,
        {
            "r": {"run", "record"},
            "--v": {"--version"},
            "history ": {"add", "show", "list", "remove", "prune"},
            "history -q pr": {"prune"},
            "history add h.db --bu": {"--build"},
            "history show h.db --format m": {"markdown"},
        },
    )


def test_a_value_is_not_taken_for_a_command(complete):
    check(
        complete,
        {
            "record -o run --th": set(),
            "record -o run --du": {"--duration"},
            "summary diff --b": {"--by"},
            "history add show --la": {"--label"},
            "history show --series add --la": {"--last"},
        },
    )


def test_the_choices_of_a_positional_argument(complete):
    kinds = {"man", "bash", "zsh", "fish"}
    check(
        complete,
        {
            "manual ": kinds,
            "manual -o a.json ": kinds,
            "manual --output=a.json -q z": {"zsh"},
            "manual zsh b": set(),
            "run mob": {"mobilenet"},
            "run mea": {"mean", "mean.json"},
        },
    )


def test_a_value_after_a_space_or_an_equals_sign(complete):
    check(
        complete,
        {
            "summary --by k": {"kernel"},
            "summary --by=k": {"--by=kernel"},
            "summary --format=json --by m": {"module"},
            "summary --model=a": {"--model=a.json"},
            "check --format ": {"text", "json"},
        },
    )


def test_an_option_that_repeats(complete):
    check(
        complete,
        {
            "diff --budget stem:p99=1s --bud": {"--budget"},
            "diff --budget=p99=1s --format j": {"json", "junit"},
            "diff -o a.md --outp": {"--output"},
            "history add h.db --label a=b --lab": {"--label"},
        },
    )


def test_files_folders_and_programs_only_where_they_are_meant(complete):
    check(
        complete,
        {
            "summary ": FILES,
            "summary a.json b": {"b c.json"},
            "diff --base a.json m": {"mean.json"},
            "history add h.db a": {"a.json"},
            "export -o a": {"a.json"},
            "summary --top ": set(),
            "check a.json m": set(),
            "bench --keep ": {"folder"},
            "record -o x -- my-app": {"my-application"},
            "record -o x -- my-application a": {"a.json"},
            "record -o x -- my-application --du": set(),
        },
    )


def test_every_command_offers_the_options_of_its_man_page(complete):
    sections = run("manual", "man").stdout.replace("\\-", "-").split(".SS inferlap ")[1:]
    cases = {}
    for section in sections:
        flags = re.findall(r"--[a-z-]+", " ".join(re.findall(r"^\\fB\\&-.*", section, re.M)))
        cases[section.split("\n")[0] + " --"] = set(flags)
    assert len(cases) == 17 and "--budget" in cases["diff --"]
    check(complete, cases)


# These hold apostrophes and backticks, and the value of --budget has brackets and a colon.
DESCRIPTIONS = {
    "--history": "Take the base from a store that `inferlap history add` wrote",
    "--min-impact": "Overlook a layer's change if it is less than this part of all layers' time",
    "--budget": "Fail if an inference, or a matching layer, takes longer than this",
}


def test_fish_shows_descriptions_as_they_are(folder):
    (offered,) = fish_lines(folder, "diff --")
    assert DESCRIPTIONS.items() <= offered.items()


def test_zsh_can_source_the_script_and_shows_descriptions_as_they_are(folder):
    with zsh_terminal(folder, sourced=True) as session:
        session.type("zstyle ':completion:*' format '%d'; inferlap\r")
        for typed, shown in [
            ("diff --", DESCRIPTIONS.values()),
            ("diff --budget ", ["[PATTERN:]median|p99=TIME"]),
            ("h", ["Follow each layer's time over many builds"]),
        ]:
            screen = session.type(f"inferlap {typed}\x04\r")
            assert all(text in screen for text in shown), screen
