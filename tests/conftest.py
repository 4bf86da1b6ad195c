"""What pytest needs for every folder of tests: the shared helpers, and two marks."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parent / "cli"))


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "public: needs other people's files, which are not committed"
    )
    config.addinivalue_line("markers", "no_program: does not run inferlap, so a stand-in passes it")


def pytest_runtest_setup(item):
    from support import PUBLIC

    if item.get_closest_marker("public") and not PUBLIC.is_dir():
        pytest.skip("the public files are absent")
