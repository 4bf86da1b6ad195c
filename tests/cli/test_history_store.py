"""The history's store: what is added stays, whatever happens, and nothing else is touched."""

import csv
import functools
import gzip
import io
import os
import re
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from histories import MICROSECONDS, add, add_builds, ids, listed, make_runs, show
from support import BUILD, CAPTURES, INFERLAP, ROOT, require_program, run, summary, validate

MOBILE = CAPTURES / "mobile.bin"
SMALL = CAPTURES / "simple.bin"  # For the tests in which any profile will do.
COMMANDS = [
    ["add", "--build", "b", SMALL],
    ["show"],
    ["list"],
    ["remove", "--build", "b0"],
    ["prune", "--keep", "1"],
]


@pytest.fixture
def store(tmp_path):
    return add_builds(tmp_path / "history.db", MICROSECONDS)


def query(store, sql):
    with closing(sqlite3.connect(store, isolation_level=None)) as db:
        return db.execute(sql).fetchall()


def start_add(store, build, runs):
    return subprocess.Popen([INFERLAP, "history", "add", "-q", store, "--build", build, *runs])


def test_builds_keep_the_order_of_their_first_add(store):
    runs = make_runs(store.parent, "x")
    add(store, "z", "--time", "2026-03-01T10:30:00+01:00", runs[0])
    add(store, "a", "--time", "1600000000", "--label", "k=a=b", "--label", "os=linux", runs[1])
    add(store, "z", "--link", "https://example.com/z", runs[2])
    add(store, "z", "--series", "other", runs[0])
    assert ids(store) == {"default": ["b0", "z", "a"], "other": ["z"]}
    _, z, a = listed(store)["default"]
    assert (z["runs"], z["time"], z["link"]) == (2, "2026-03-01T09:30:00Z", "https://example.com/z")
    assert (a["time"], a["labels"]) == ("2020-09-13T12:26:40Z", {"k": "a=b", "os": "linux"})
    assert "k=a=b os=linux" in run("history", "list", store, "--series", "default").stdout


def test_adding_the_same_run_again_changes_nothing(tmp_path):
    store, copy = tmp_path / "history.db", tmp_path / "copy.gz"
    copy.write_bytes(gzip.compress(MOBILE.read_bytes()))
    details = ["--label", "k=v", "--time", "2026-03-01", "--link", "https://example.com"]
    add(store, "b", *details, MOBILE, copy)
    before = store.read_bytes()
    assert "has this run already" in add(store, "b", *details, MOBILE).stderr
    add(store, "b", "--warmup", "3", "-", input=MOBILE.read_bytes())
    assert store.read_bytes() == before and listed(store)["default"][0]["runs"] == 1
    assert "build b has the very same run" in add(store, "c", copy).stderr


def test_the_stored_figures_are_the_summarys(tmp_path):
    add(tmp_path / "h.db", "b", MOBILE)
    keys = ["count", "min_ns", "median_ns", "p90_ns", "p99_ns", "max_ns"]
    sql = f"SELECT layer, {', '.join(keys)} FROM layer_history ORDER BY position"
    layers = summary(MOBILE)["networks"][0]["layers"]
    for (name, *stored), layer in zip(query(tmp_path / "h.db", sql), layers, strict=True):
        assert name == layer["name"]
        assert stored == pytest.approx([layer[key] for key in keys], abs=0.501)
    assert query(tmp_path / "h.db", "SELECT run FROM inference_history") == [("mobile.bin",)]


def test_an_average_is_not_stored_as_a_median(tmp_path):
    profile = ROOT / "fixtures/history/averages.log.gz"
    add(tmp_path / "h.db", "b", profile)
    rows = query(tmp_path / "h.db", "SELECT average_ns, median_ns, min_ns FROM layer_history")
    layers = summary(profile)["networks"][0]["layers"]
    assert rows == [(round(layer["per_inference_ns"]), None, None) for layer in layers]


def test_a_report_is_joined(tmp_path):
    add(tmp_path / "h.db", "b", "--report", ROOT / "fixtures/reports/mobile.json", MOBILE)
    sql = "SELECT operator FROM layer_history WHERE layer = 'stem'"
    assert query(tmp_path / "h.db", sql) == [("Convolution2d",)]


def test_remove_and_prune(store):
    for i, series in enumerate(["default"] * 3 + ["other"] * 2):
        add(store, f"n{i}", "--series", series, "--time", f"2026-0{i + 1}-01", MOBILE)
    result = run("history", "remove", store, "--build", "n1", "--build", "typo", status=2)
    assert 'no build "typo"' in result.stderr and "n1" in ids(store)["default"]
    run("history", "remove", store, "--build", "n1")
    assert ids(store)["default"] == ["b0", "n0", "n2"]
    run("history", "prune", store, "--before", "2026-03-01")
    assert ids(store) == {"default": ["b0", "n2"], "other": ["n3", "n4"]}
    run("history", "prune", store, "--keep", "1")
    assert ids(store) == {"default": ["n2"], "other": ["n4"]}
    for wrong in ([], ["--keep", "0"], ["--keep", "-1"], ["--keep", "1", "--series", "typo"]):
        run("history", "prune", store, *wrong, status=2)
    run("history", "prune", store, "--keep", "0", "--series", "default")
    assert show(store)["series"] == "other"
    counts = "SELECT (SELECT count(*) FROM graphs), (SELECT count(*) FROM layer_times)"
    assert query(store, counts) == [(1, 41)]


def test_pruning_gives_the_room_back(store):
    size = store.stat().st_size
    many = {f"layer{i}": 10 for i in range(500)}
    add(store, "large", "--series", "large", *make_runs(store.parent, "large", many))
    assert store.stat().st_size > 1.5 * size
    run("history", "prune", store, "--keep", "0", "--series", "large")
    assert store.stat().st_size <= size


def test_a_series_is_not_guessed(tmp_path):
    for series in ("pi", "phone"):
        add(tmp_path / "h.db", "b", "--series", series, SMALL)
    for wrong in ([], ["--series", "typo"]):
        assert '"pi", "phone"' in run("history", "show", tmp_path / "h.db", *wrong, status=2).stderr


def test_jobs_add_at_once_to_a_store_that_none_has_made(tmp_path):
    store = tmp_path / "history.db"
    runs = [make_runs(tmp_path, job, count=2) for job in range(6)]
    jobs = [start_add(store, f"b{job // 2}", runs[job]) for job in range(6)]
    assert [job.wait() for job in jobs] == [0] * 6
    builds = {build["id"]: build["runs"] for build in listed(store)["default"]}
    assert builds == {"b0": 4, "b1": 4, "b2": 4}
    assert query(store, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("killed", [False, True])
def test_an_add_waits_for_a_reader_and_may_be_killed_meanwhile(store, killed):
    with closing(sqlite3.connect(store, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM builds").fetchall()
        job = start_add(store, "b1", [SMALL])
        # The journal shows that it is inside its transaction, which the reader will not let it end.
        while not store.with_name(store.name + "-journal").exists():
            assert job.poll() is None
            time.sleep(0.005)
        if killed:
            job.kill()
            job.wait()
    assert job.wait() == (-9 if killed else 0)
    assert ids(store)["default"] == (["b0"] if killed else ["b0", "b1"])
    add(store, "b2", SMALL)


def test_a_reader_undoes_what_a_killed_writer_left_half_written(store):
    before, expected = store.read_bytes(), show(store)
    writer = """import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.execute("PRAGMA cache_size = 1")
db.execute("DELETE FROM layer_times")
db.execute("UPDATE layers SET name = hex(randomblob(50000))")
os.kill(os.getpid(), 9)"""
    subprocess.run([sys.executable, "-c", writer, store], check=False)
    assert store.read_bytes() != before
    assert show(store) == expected


@pytest.mark.parametrize("room", [0, 5000, "as large as the store"])
def test_a_full_disk_loses_nothing(store, room):
    expected = show(store)
    limit = room if isinstance(room, int) else store.stat().st_size

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    runs = make_runs(store.parent, "large", {f"layer{i}": 10 for i in range(100)}, count=1)
    for path in (store, store.with_name("new.db")):
        result = add(path, "b1", *runs, status=2, preexec_fn=fill_the_disk)
        assert f"{path}: " in result.stderr and "Nothing was changed" in result.stderr
    assert show(store) == expected and ids(store.with_name("new.db")) == {}
    for path in (store, store.with_name("new.db")):
        add(path, "b1", *runs)


def test_one_bad_run_stores_none(store, tmp_path):
    before = store.read_bytes()
    (tmp_path / "notes.txt").write_text("no profile\n")
    for path in (store, tmp_path / "new.db"):
        assert "notes.txt" in add(path, "b1", SMALL, tmp_path / "notes.txt", status=2).stderr
    assert "nothing to store" in add(store, "b1", "--warmup", "99", MOBILE, status=2).stderr
    assert store.read_bytes() == before and not (tmp_path / "new.db").exists()


@pytest.mark.parametrize("kind", ["profile", "byte", "gzip", "other database", "newer", "cut"])
def test_what_is_not_a_store_is_refused_and_untouched(store, kind):
    cause = "not a history store"
    if kind == "other database":
        store.unlink()
        query(store, "PRAGMA journal_mode = WAL")
        query(store, "CREATE TABLE builds (name)")
    elif kind == "newer":
        query(store, "PRAGMA user_version = 2")
        cause = "version 2, from a newer inferlap"
    else:
        whole = store.read_bytes()
        contents = {"profile": MOBILE.read_bytes(), "byte": b"\n", "gzip": gzip.compress(whole)}
        store.write_bytes(contents.get(kind, whole[: len(whole) // 2]))
        cause = "the store is damaged" if kind == "cut" else cause
    before = {path: path.read_bytes() for path in store.parent.iterdir()}
    for command, *arguments in COMMANDS:
        assert cause in run("history", command, store, *arguments, status=2).stderr
    assert cause in run("diff", "--history", store, "--new", SMALL, status=2).stderr
    assert {path: path.read_bytes() for path in store.parent.iterdir()} == before


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE layer_times SET position = position + 100",
        "UPDATE layer_times SET usual_ns = 'fast'",
        "UPDATE layers SET inputs = '[99]'",
        "DELETE FROM layers WHERE position = 3",
        "DELETE FROM networks",
        "DELETE FROM runs",
        "DROP TABLE labels",
    ],
)
def test_an_edited_store_is_not_misread(store, edit):
    query(store, edit)
    assert "the store is damaged" in run("history", "show", store, status=2).stderr


def test_only_add_makes_a_store(tmp_path):
    for command, *arguments in COMMANDS[1:]:
        result = run("history", command, tmp_path / "h.db", *arguments, status=2)
        assert "there is no such store" in result.stderr
    for path in (tmp_path, "-", tmp_path / "no folder/h.db"):
        add(path, "b", SMALL, status=2, cwd=tmp_path)
    assert not list(tmp_path.iterdir())
    # SQLite has meanings of its own for the first two, and mktemp leaves an empty file.
    (tmp_path / "empty").touch()
    for name in (":memory:", "file:h?mode=memory", "empty"):
        add(name, "b", SMALL, cwd=tmp_path)
        assert ids(tmp_path / name) == {"default": ["b"]}


@pytest.mark.parametrize(
    "option",
    [
        *(("--time", text) for text in ("now", "12:00", "2026-02-31", "20260301", "")),
        *(("--link", text) for text in ("javascript:alert(1)", "https://a b", "example.com")),
        ("--label", "no value"),
        ("--series", ""),
    ],
)
def test_wrong_details_of_a_build_are_refused(tmp_path, option):
    assert option[1] in add(tmp_path / "h.db", "b", *option, SMALL, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_the_output_cannot_replace_the_store(store):
    before = store.read_bytes()
    run("history", "show", store, "--format", "json", "-o", store, status=2)
    assert store.read_bytes() == before


def test_text_stays_text(tmp_path):
    store, text = tmp_path / "h.db", "='); DROP TABLE builds;-- </script><b>|\x1b[2J,\""
    link = "https://example.com/a)[b](javascript:c)|<d>"
    for i, layers in enumerate([MICROSECONDS | {text: 1000}] * 2 + [MICROSECONDS | {text: 3000}]):
        details = [f"--series={text}", f"--label=k={text}", "--link", link]
        add(store, f"{text}{i}", *details, *make_runs(tmp_path, i, layers))
    change = validate(show(store))["changes"][-1]
    assert (change["build"], change["layer"]) == (f"{text}2", text)

    @functools.cache
    def shown(name):
        return run("history", "show", store, "--format", name).stdout

    assert "\x1b" not in shown("table") + shown("markdown") + run("history", "list", store).stdout
    assert "<b>" not in shown("html") + shown("markdown")
    assert "(https://example.com/a%29%5Bb%5D%28javascript:c%29%7C%3Cd%3E)" in shown("markdown")
    rows = list(csv.reader(io.StringIO(shown("csv"))))
    assert {len(row) for row in rows} == {12}
    assert not any(cell.startswith("=") for row in rows for cell in row)
    query(store, "UPDATE builds SET link = 'javascript:alert(1)'")
    assert "alert(1)" not in shown("html") + shown("markdown") + shown("json")


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


def test_the_ci_recipe_runs(tmp_path):
    (script,) = [block for block in blocks("history.md", "sh") if "ci/speed.sh" in block]
    (tmp_path / "ci").mkdir()
    (tmp_path / "ci/profile.sh").write_text('#!/bin/sh\ncp "$COMMIT-$(($1 - 1)).json" "$2"\n')
    (tmp_path / "ci/profile.sh").chmod(0o755)

    def job(branch, commit, layers):
        make_runs(tmp_path, commit, layers, count=5)
        path = f"{BUILD}:{os.environ['PATH']}"
        variables = {
            "PATH": path,
            "BRANCH": branch,
            "COMMIT": commit,
            "LINK": "https://example.com",
        }
        result = subprocess.run(["sh", "-c", script], cwd=tmp_path, env=os.environ | variables)
        return result.returncode

    slow = MICROSECONDS | {"layer3": 2000}
    assert job("first", "p0", MICROSECONDS) == 0
    assert job("main", "c1", MICROSECONDS) == 0
    assert job("harmless", "p1", MICROSECONDS) == 0
    assert job("harmful", "p2", slow) == 1
    assert "Slower: layer3" in (tmp_path / "comment.md").read_text()
    assert job("main", "c2", slow) == 0
    assert "| c2 | layer3 |" in (tmp_path / "history.md").read_text()
    assert (tmp_path / "history.html").exists()
    assert job("later", "p3", slow) == 0
    assert ids(tmp_path / "history.db") == {"default": ["c1", "c2"]}


def test_the_documented_queries_run(tmp_path):
    require_program("sqlite3")
    store = add_builds(tmp_path / "h.db", MICROSECONDS, MICROSECONDS | {"layer3": 3900})
    add(store, "b1", "--label", "compiler=gcc-13", MOBILE)
    results = [
        subprocess.check_output(["sqlite3", "-bail", store], input=sql, text=True).splitlines()
        for sql in blocks("history-store.md", "sql")
    ]
    assert [row.split("|")[0] for row in results[0]] == ["b1"]
    assert results[1][0].startswith("layer3|")
    assert len(results) == 3 and results[2][0].startswith("gcc-13|")


def test_every_column_is_documented(store):
    text = (ROOT / "docs/history-store.md").read_text()
    sql = """SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
        WHERE t.type IN ('table', 'view')"""
    assert [name for row in query(store, sql) for name in row if f"`{name}`" not in text] == []
