"""`inferlap view`: where the page goes and how it is opened. tests/browser/ tests the page."""

import gzip
import os
import stat
from pathlib import Path

import pytest
from support import CAPTURES, run

SIMPLE = CAPTURES / "simple.bin"


@pytest.fixture
def headless(tmp_path):
    """An environment with no browser and no display, whose PATH holds nothing."""
    return {"TMPDIR": str(tmp_path), "PATH": str(tmp_path)} | {
        key: value for key, value in os.environ.items() if key.endswith("SAN_OPTIONS")
    }


def fake_browser(path, status=0):
    """Makes a program that records its arguments, and returns the file that gets them."""
    path.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > "$0.arguments"\nexit {status}\n')
    path.chmod(0o755)
    return Path(f"{path}.arguments")


def test_without_a_browser_it_prints_the_path_of_a_private_page(headless, tmp_path):
    page = Path(run("view", SIMPLE, env=headless).stdout.removesuffix("\n"))
    assert page.parent.parent == tmp_path
    assert stat.S_IMODE(page.parent.stat().st_mode) == 0o700
    assert page.read_text().startswith("<!doctype html>")


def test_view_and_export_write_the_same_page(headless, tmp_path):
    run("export", SIMPLE, "-o", tmp_path / "exported.html")
    run("view", SIMPLE, "-o", tmp_path / "viewed.html", env=headless)
    run("view", SIMPLE, "-o", tmp_path / "viewed.html.gz", env=headless)
    exported = (tmp_path / "exported.html").read_bytes()
    assert (tmp_path / "viewed.html").read_bytes() == exported
    assert gzip.decompress((tmp_path / "viewed.html.gz").read_bytes()) == exported
    assert run("view", SIMPLE, "-o", "-", env=headless).out_bytes == exported


def test_the_browser_gets_the_whole_path_as_one_word(headless, tmp_path):
    arguments = fake_browser(tmp_path / "browser")
    env = headless | {"BROWSER": "absent:browser"}
    result = run("view", SIMPLE, "--output=-a $b; 'c'.html", env=env, cwd=tmp_path)
    assert arguments.read_text() == f"{tmp_path}/-a $b; 'c'.html\n"
    assert result.stdout == ""


def test_xdg_open_is_used_only_with_a_display(headless, tmp_path):
    arguments = fake_browser(tmp_path / "xdg-open")
    run("view", SIMPLE, env=headless)
    run("view", SIMPLE, "--no-open", env=headless | {"DISPLAY": ":0"})
    assert not arguments.exists()
    run("view", SIMPLE, env=headless | {"DISPLAY": ":0"})
    assert arguments.read_text().endswith("/page.html\n")


def test_a_browser_that_fails_leaves_the_path(headless, tmp_path):
    fake_browser(tmp_path / "browser", status=3)
    page = tmp_path / "page.html"
    result = run("view", SIMPLE, "-o", page, env=headless | {"BROWSER": "browser"})
    assert result.stdout == f"{page}\n"


def test_damage_gives_a_page_and_fails_only_when_strict(headless):
    result = run("view", CAPTURES / "dropped.bin", "--strict", env=headless, status=1)
    assert Path(result.stdout.strip()).is_file()
    run("view", CAPTURES / "dropped.bin", env=headless)


def test_an_unreadable_input_leaves_nothing_behind(headless, tmp_path):
    assert "absent.bin" in run("view", tmp_path / "absent.bin", env=headless, status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_missing_temporary_folder_is_named(headless, tmp_path):
    env = headless | {"TMPDIR": str(tmp_path / "gone")}
    assert "gone" in run("view", SIMPLE, env=env, status=2).stderr
