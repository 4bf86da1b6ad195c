"""What the tests of the program share: where things are, and how to run it."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("INFERLAP_BUILD", ROOT / "build")).resolve()
INFERLAP = BUILD / "inferlap"
CAPTURES = ROOT / "fixtures/captures"
REPORTS = ROOT / "fixtures/reports"
TOOLS = ROOT / "tests/tools"
# Other people's files. They are never committed, so tests of them run only where they exist.
PUBLIC = ROOT.parent / "shared/public"

SANITIZED = "INFERLAP_SANITIZED" in os.environ
# A sanitizer would otherwise exit with 1, which is also the program's status for damage.
for variable in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
    os.environ[variable] = f"{os.environ.get(variable, '')}:abort_on_error=1"

needs_public = pytest.mark.public


def run(*arguments, status=0, **options):
    """Runs inferlap and requires the exit status, or one of a tuple. Output is strict UTF-8."""
    allowed = status if isinstance(status, tuple) else (status,)
    assert all(isinstance(each, int) and each >= 0 for each in allowed), "name the statuses"
    result = subprocess.run(
        [INFERLAP, *map(str, arguments)], capture_output=True, timeout=120, check=False, **options
    )
    assert result.returncode in allowed, (result.stdout + result.stderr).decode(errors="replace")
    result.out_bytes = result.stdout
    result.stdout = result.stdout.decode()
    result.stderr = result.stderr.decode()
    return result


@functools.cache
def validator(name):
    import jsonschema  # It is slow to load, and most test files do not need it.

    schema = json.loads((ROOT / f"docs/schemas/{name}.json").read_text())
    kind = jsonschema.validators.validator_for(schema)
    kind.check_schema(schema)
    return kind(schema)


def validate(document):
    """Checks a document against the shipped schema that it names."""
    validator(document["schema"].removeprefix("inferlap.").replace("/", "-")).validate(document)
    return document


def summary(path, *arguments, **options):
    return json.loads(run("summary", path, "--format", "json", *arguments, **options).stdout)


def expected(name):
    return json.loads((CAPTURES / f"{name}.expected.json").read_text())


def layers(document, *keys, network=0):
    rows = document["networks"][network]["layers"]
    return [tuple(row[key] for key in keys) if len(keys) > 1 else row[keys[0]] for row in rows]


def codes(document):
    return [diagnostic["code"] for diagnostic in document["diagnostics"]]


def require_program(name):
    """Skips the test without the program, except in CI, which must have everything."""
    if shutil.which(name) is None:
        assert not os.environ.get("CI"), f"{name} is missing"
        pytest.skip(f"{name} is not installed")


def perfetto(trace, *queries):
    """Loads a trace into real Perfetto, requires it to be sound, and gives each query's rows."""
    require_program("micromamba")
    require_program("node")
    errors = """SELECT name, value FROM stats
        WHERE value > 0 AND (severity IN ('error', 'data_loss')
        OR name IN ('track_event_tokenizer_errors', 'track_event_parser_errors',
        'tokenizer_skipped_packets', 'interned_data_tokenizer_errors', 'flow_end_without_start',
        'flow_step_without_start'))"""
    misnested = """SELECT c.name FROM slice c LEFT JOIN slice p ON p.id = c.parent_id
        WHERE c.ts < 0 OR (p.dur >= 0 AND c.ts + c.dur > p.ts + p.dur)"""
    command = [TOOLS / "perfetto-query", trace, errors, misnested, *queries]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True, text=True).stdout
    rows = [json.loads(line) for line in output.split("\n") if line]
    assert rows[:2] == [[], []]
    return rows[2:]
