"""`inferlap diff` on real captures and reports, with known regressions put in."""

import gzip
import json
import re
import statistics
import subprocess
import sys
from xml.etree import ElementTree

import jsonschema
import pytest
from support import CAPTURES, REPORTS, ROOT, TOOLS, run, validate

NOISE = sorted((ROOT / "fixtures/noise").glob("*.bin.gz"))
BASE, NEW = NOISE[0::4], NOISE[1::4]
MOBILE = CAPTURES / "mobile.bin"
SLOW = "block3/depthwise"


def slowed(source, target, layer, percent):
    command = [sys.executable, TOOLS / "slow_layer.py", source, target, layer, str(percent)]
    subprocess.run(command, check=True)
    return target


def diff(*arguments, status):
    return validate(json.loads(run("diff", *arguments, "--format", "json", status=status).stdout))


def named(result, verdict):
    return [layer["name"] for layer in result["layers"] if layer["verdict"] == verdict]


def codes(messages):
    return [message["code"] for message in messages]


@pytest.fixture(scope="module")
def regressed(tmp_path_factory):
    """Arguments for five runs a side, with one layer 20% slower in the new ones."""
    folder = tmp_path_factory.mktemp("slow")
    new = [slowed(path, folder / path.stem, SLOW, 20) for path in NEW]
    return ["--base", *BASE, "--new", *new]


@pytest.fixture(scope="module")
def one_slow(tmp_path_factory):
    return slowed(MOBILE, tmp_path_factory.mktemp("one") / "slow.bin", SLOW, 60)


def test_passes_a_build_against_itself_and_states_its_power():
    result = diff("--base", *BASE, "--new", *NEW, status=0)
    assert result["verdict"] == "pass"
    assert len(result["layers"]) == 41
    network = result["networks"][0]
    assert 0.05 < network["more_runs"][0]["layer"] < network["layer_detectable"] < 0.15


def test_names_the_slow_layer_first_and_no_other(regressed):
    result = diff(*regressed, status=1)
    assert named(result, "slower") == [SLOW]
    first = result["layers"][0]
    assert first["name"] == SLOW
    assert first["interval"][0] < 0.2 < first["interval"][1] < 0.25
    shares = [abs(layer["share"]) for layer in result["layers"]]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1)


@pytest.mark.parametrize("form", ["table", "markdown"])
def test_the_title_of_the_change_says_whether_it_is_corrected(regressed, form):
    text = run("diff", *regressed, "--format", form, status=1).stdout
    assert "corrected change" in text and "Medians are as measured" in text
    tiny = [CAPTURES / "simple.bin"] * 3
    text = run("diff", "--base", *tiny, "--new", *tiny, "--format", form, status=(0, 3)).stdout
    assert " change " in text and "corrected" not in text


def test_the_table_gives_the_layer_the_power_and_the_verdict(regressed):
    text = run("diff", *regressed, status=1).stdout
    assert re.search(rf"{SLOW} +slower .* \+\d\d\.\d% to \+2\d\.\d%", text)
    assert "Smallest slowdown" in text and "With 10 runs a side" in text
    assert text.endswith("Verdict: regression\n")
    assert max(map(len, text.splitlines())) <= 100


def test_one_run_a_side_and_the_other_way_round(one_slow):
    result = diff(MOBILE, one_slow, status=1)
    assert result["layers"][0]["change"] == pytest.approx(0.6, abs=0.02)
    assert named(diff(one_slow, MOBILE, status=0), "faster") == [SLOW]


def test_a_doubling_of_everything_shows_in_the_layers_too(tmp_path):
    result = diff(NOISE[11], slowed(NOISE[11], tmp_path / "all.bin", "*", 100), status=1)
    assert "slower-inference" in codes(result["failures"])
    assert [layer["change"] for layer in result["layers"]] == [pytest.approx(1, abs=0.01)] * 41


def test_writes_several_formats_at_once(regressed, tmp_path):
    outputs = ["-o", tmp_path / "comment.md", "-o", tmp_path / "junit.xml"]
    assert "Verdict" in run("diff", *outputs, *regressed, status=1).stdout
    comment = (tmp_path / "comment.md").read_text()
    assert "regression" in comment.splitlines()[0]
    assert SLOW in comment.split("<details>")[0]
    suites = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert [case.get("name") for case in suites.findall(".//testcase[failure]")] == [SLOW]
    assert suites.get("failures") == "1"
    assert int(suites.get("tests")) == len(suites.findall(".//testcase"))


def test_awkward_names_stay_text(tmp_path):
    names = CAPTURES / "names.bin"
    script = "</script><b>bold</b>"
    pair = [names, slowed(names, tmp_path / "slow.bin", script, 200), "--top", "0"]
    assert named(diff(*pair, status=1), "slower") == [script]
    assert "<b>" not in run("diff", *pair, "--format", "markdown", status=1).stdout.replace(
        "\\<", ""
    )
    suites = ElementTree.fromstring(run("diff", *pair, "--format", "junit", status=1).stdout)
    cases = [case.get("name") for case in suites.iter("testcase")]
    assert {script, "relu #1", "relu #2"} <= set(cases)
    assert len(cases) == len(set(cases))


def test_a_comment_on_very_many_networks_can_still_be_posted(tmp_path):
    many = tmp_path / "many.bin"
    many.write_bytes(MOBILE.read_bytes() * 20)
    comment = run("diff", many, many, "--format", "markdown", "--top", "0").stdout
    assert 40_000 < len(comment) < 65_536
    assert "did not fit" in comment


def test_a_renamed_layer_is_removed_and_added(tmp_path):
    renamed = tmp_path / "renamed.bin"
    renamed.write_bytes(MOBILE.read_bytes().replace(b"block2/add", b"block2/sum"))
    result = diff(MOBILE, renamed, status=0)
    assert (named(result, "removed"), named(result, "added")) == (["block2/add"], ["block2/sum"])


def test_a_move_to_cpuref_fails_and_a_move_away_does_not(tmp_path):
    accelerated = tmp_path / "acc.bin"
    accelerated.write_bytes(MOBILE.read_bytes().replace(b"CpuRef", b"CpuAcc"))
    assert set(codes(diff(accelerated, MOBILE, status=1)["failures"])) == {"fallback"}
    diff(accelerated, MOBILE, "--allow-fallback", status=0)
    assert all(layer["moved"] for layer in diff(MOBILE, accelerated, status=0)["layers"])


def test_two_networks_are_compared_apart():
    both = CAPTURES / "two-threads.bin"
    result = diff(both, both, status=0)
    assert [layer["network"] for layer in result["layers"]] == [0] * 41 + [1] * 41
    assert {layer["change"] for layer in result["layers"]} == {0}


@pytest.mark.parametrize(
    ("base", "new", "code"),
    [
        ("simple", "simple", "too-few-inferences"),
        ("counters", "dropped", "lost-data"),
        ("aborted", "aborted", "lost-data"),
        ("mobile", "counters", "nothing-in-common"),
    ],
)
def test_what_cannot_be_judged_is_inconclusive(base, new, code):
    pair = [CAPTURES / f"{base}.bin", CAPTURES / f"{new}.bin"]
    result = diff(*pair, status=3)
    assert result["verdict"] == "inconclusive"
    assert code in codes(result["obstacles"])
    suites = ElementTree.fromstring(run("diff", *pair, "--format", "junit", status=3).stdout)
    assert suites.get("errors") == "1"


def test_a_cut_run_among_good_ones_is_inconclusive(tmp_path):
    cut = tmp_path / "cut.bin"
    cut.write_bytes(gzip.decompress(NEW[0].read_bytes())[:300_001])
    result = diff("--base", *BASE[:2], "--new", NEW[1], cut, status=3)
    assert "cut.bin" in result["obstacles"][0]["message"]


@pytest.mark.parametrize(
    "flags",
    [["--threshold", "70"], ["--ignore", "*/depthwise"], ["--layer-threshold", "block3/*=70%"]],
)
def test_flags_can_tolerate_a_slowdown(one_slow, flags):
    diff(*flags, MOBILE, one_slow, status=0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_override_a_settings_file(one_slow, tmp_path, encoding):
    settings = tmp_path / "gate.json"
    settings.write_text('{\r\n"threshold": "70%"\r\n}\r\n', encoding=encoding)
    diff(MOBILE, one_slow, "--settings", settings, status=0)
    diff(MOBILE, one_slow, "--settings", settings, "--threshold", "5%", status=1)


def test_the_documented_settings_fit_their_schema_and_the_program(tmp_path):
    example = re.search(r"```json\n(.*?)```", (ROOT / "docs/gate.md").read_text(), re.S)[1]
    schema = json.loads((ROOT / "docs/schemas/gate-1.json").read_text())
    jsonschema.validate(json.loads(example), schema)
    (tmp_path / "gate.json").write_text(example)
    result = diff(MOBILE, MOBILE, "--settings", tmp_path / "gate.json", status=0)
    assert result["budgets"] and not result["notes"]


def test_a_pattern_that_matches_nothing_is_reported():
    assert "conv*" in run("diff", MOBILE, MOBILE, "--ignore", "conv*").stderr
    result = diff(MOBILE, "--budget", "conv*:median=1s", status=3)
    assert codes(result["obstacles"]) == ["unmatched-pattern"]


def test_budgets_need_no_base():
    network = json.loads((CAPTURES / "mobile.expected.json").read_text())["networks"][0]
    times = network["inference_durations_ns"][1:]
    p99 = statistics.quantiles(times, n=100, method="inclusive")[98]
    stem = statistics.median(network["layers"][1]["durations_ns"][1:])
    within = ["--budget", f"p99={p99 + 1}ns", "--budget", f"stem:median={stem}ns"]
    result = diff(MOBILE, *within, status=0)
    assert [budget["measured_ns"] for budget in result["budgets"]] == pytest.approx([p99, stem])
    diff("--new", MOBILE, "--budget", f"p99={p99 - 1}ns", status=1)
    over = run("diff", MOBILE, MOBILE, "--budget", f"stem:median={stem - 1}ns", status=1)
    assert "median of stem" in over.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([MOBILE], "give a base"),
        ([MOBILE, MOBILE, MOBILE], "--base"),
        (["--base", MOBILE], "no new build"),
        ([MOBILE, "missing.bin"], "missing.bin"),
        ([MOBILE, MOBILE, "--threshold", "0.05"], "could mean"),
        ([MOBILE, MOBILE, "--settings", "missing.json"], "missing.json"),
        ([MOBILE, MOBILE, "--settings", CAPTURES / "simple.expected.json"], "unknown key"),
        ([MOBILE, MOBILE, "-o", "result.png"], "--format"),
        (["--paired", "--base", MOBILE, "--new", MOBILE, MOBILE], "as many runs"),
    ],
)
def test_wrong_usage_says_why(arguments, message, tmp_path):
    result = run("diff", *arguments, status=2, cwd=tmp_path)
    assert message in result.stderr
    assert result.stdout == ""


def test_a_report_matches_the_capture_of_the_same_process():
    result = diff(MOBILE, REPORTS / "mobile.json", status=0)
    layer = next(layer for layer in result["layers"] if layer["name"] == SLOW)
    assert layer["operator"] == "DepthwiseConvolution2d"
    assert layer["change"] == pytest.approx(0, abs=0.05)
    assert not named(result, "added") + named(result, "removed")


def test_reports_match_by_operator_across_back_ends(tmp_path):
    report = REPORTS / "mobile.json"
    neon = report.read_text().replace('"Ref', '"Neon').replace("NeonMean", "RefMean")
    (tmp_path / "neon.json").write_text(neon)
    (tmp_path / "fell.json").write_text(neon.replace("NeonAddition", "RefAddition", 1))
    result = diff(tmp_path / "neon.json", tmp_path / "fell.json", status=1)
    assert [layer["operator"] for layer in result["layers"] if layer["fails"]] == ["Addition"]
    assert len(named(diff(report, tmp_path / "neon.json", status=0), "same")) == 41
