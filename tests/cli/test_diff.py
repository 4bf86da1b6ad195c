"""`inferlap diff` on real captures and reports, with known regressions put in."""

import gzip
import json
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import jsonschema
import pytest
from support import CAPTURES, REPORTS, ROOT, TOOLS, run, validate

sys.path.append(str(TOOLS))
import slow_layer

NOISE = sorted((ROOT / "fixtures/noise").glob("*.bin.gz"))
BASE, NEW = NOISE[0::4], NOISE[1::4]
GATE = ROOT / "fixtures/gate"
MOBILE = CAPTURES / "mobile.bin"
SLOW = "block3/depthwise"


def slowed(source, target, layer, percent):
    data = gzip.decompress(source.read_bytes()) if source.suffix == ".gz" else source.read_bytes()
    target.write_bytes(slow_layer.slowed(data, layer, percent))
    return target


def diff(*arguments, status):
    return validate(json.loads(run("diff", *arguments, "--format", "json", status=status).stdout))


def every_format(*arguments, status):
    """The result in four formats, from one start of the program."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("result.json", "comment.md", "junit.xml")]
        table = run("diff", *(f"-o{path}" for path in paths), *arguments, status=status).stdout
        document, markdown, junit = (path.read_text() for path in paths)
    return SimpleNamespace(
        json=validate(json.loads(document)), table=table, markdown=markdown, junit=junit
    )


def named(result, verdict):
    return [layer["name"] for layer in result["layers"] if layer["verdict"] == verdict]


def copy_of(path, folder):
    return shutil.copy(path, folder / f"copy-{path.name}")


def sides(folder, base, new):
    return ["--base", *sorted(folder.glob(base)), "--new", *sorted(folder.glob(new))]


def codes(messages):
    return [message["code"] for message in messages]


@pytest.fixture(scope="module")
def regressed(tmp_path_factory):
    """The result of five runs a side, with one layer 20% slower in the new ones."""
    folder = tmp_path_factory.mktemp("slow")
    new = [slowed(path, folder / path.stem, SLOW, 20) for path in NEW]
    return every_format("--base", *BASE, "--new", *new, status=1)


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
    result = regressed.json
    assert named(result, "slower") == [SLOW]
    first = result["layers"][0]
    assert first["name"] == SLOW
    assert first["interval"][0] < 0.2 < first["interval"][1] < 0.25
    shares = [abs(layer["share"]) for layer in result["layers"]]
    assert shares[1:] == sorted(shares[1:], reverse=True)
    assert sum(shares) == pytest.approx(1)
    for layer in result["layers"]:
        before, after = layer["base"]["median_ns"], layer["new"]["median_ns"]
        assert layer["measured_change"] == pytest.approx(after / before - 1)
        assert layer["delta_ns"] == pytest.approx(after - before)


@pytest.mark.parametrize("form", ["table", "markdown", "junit"])
def test_the_measured_change_comes_before_a_labelled_correction(regressed, form):
    layer = regressed.json["layers"][0]
    text = getattr(regressed, form).replace("\\", "")
    measured, corrected = (re.escape(f"{layer[key]:+.1%}") for key in ("measured_change", "change"))
    assert measured != corrected
    if form == "junit":
        assert re.search(f"{measured}; corrected for the machine, {corrected}", text)
    else:
        assert re.search(r"change[ |]+corrected", text)
        assert re.search(f"{SLOW}.*s[ |]+{measured}[ |*]+{corrected}", text)


def test_the_table_gives_the_layer_the_power_and_the_verdict(regressed):
    text = regressed.table
    assert re.search(rf"{SLOW} +slower .* \+\d\d\.\d% to \+2\d\.\d%", text)
    assert "Smallest slowdown" in text and "With 10 runs a side" in text
    assert text.endswith("Verdict: regression\n")
    assert max(map(len, text.splitlines())) <= 100


def test_one_run_a_side_and_the_other_way_round(one_slow):
    result = diff(MOBILE, one_slow, status=1)
    assert result["layers"][0]["change"] == pytest.approx(0.6, abs=0.02)
    assert result["layers"][0]["interval"] is None
    assert "one-run" in codes(result["notes"])
    assert named(diff(one_slow, MOBILE, status=0), "faster") == [SLOW]


def test_a_doubling_of_everything_shows_in_the_layers_too(tmp_path):
    result = diff(NOISE[11], slowed(NOISE[11], tmp_path / "all.bin", "*", 100), status=1)
    assert "slower-inference" in codes(result["failures"])
    assert [layer["change"] for layer in result["layers"]] == [pytest.approx(1, abs=0.01)] * 41


def test_writes_several_formats_at_once(regressed):
    assert "Verdict" in regressed.table
    comment = regressed.markdown
    assert "regression" in comment.splitlines()[0]
    assert SLOW in comment.split("<details>")[0]
    suites = ElementTree.fromstring(regressed.junit)
    assert [case.get("name") for case in suites.findall(".//testcase[failure]")] == [SLOW]
    assert suites.get("failures") == "1"
    assert int(suites.get("tests")) == len(suites.findall(".//testcase"))


def test_awkward_names_stay_text(tmp_path):
    names = CAPTURES / "names.bin"
    script = "</script><b>bold</b>"
    pair = [names, slowed(names, tmp_path / "slow.bin", script, 200), "--top", "0"]
    result = every_format(*pair, status=1)
    assert named(result.json, "slower") == [script]
    assert "<b>" not in result.markdown.replace("\\<", "")
    suites = ElementTree.fromstring(result.junit)
    cases = [case.get("name") for case in suites.iter("testcase")]
    assert {script, "relu #1", "relu #2"} <= set(cases)
    assert len(cases) == len(set(cases))


def test_a_comment_on_very_many_networks_can_still_be_posted(tmp_path):
    many = tmp_path / "many.bin"
    many.write_bytes(MOBILE.read_bytes() * 20)
    comment = run(
        "diff", many, copy_of(many, tmp_path), "--format", "markdown", "--top", "0"
    ).stdout
    assert 40_000 < len(comment) < 65_536
    assert "did not fit" in comment


def test_a_renamed_layer_is_the_same_layer(tmp_path):
    renamed = tmp_path / "renamed.bin"
    renamed.write_bytes(MOBILE.read_bytes().replace(b"block2/add", b"block2/sum"))
    result = diff(MOBILE, renamed, status=0)
    changes = [change for layer in result["layers"] for change in layer["other_changes"]]
    assert changes == [{"what": "name", "base": "block2/add", "new": "block2/sum"}]
    assert len(result["layers"]) == 41


def test_a_move_to_cpuref_fails_and_a_move_away_does_not(tmp_path):
    accelerated = tmp_path / "acc.bin"
    accelerated.write_bytes(MOBILE.read_bytes().replace(b"CpuRef", b"CpuAcc"))
    assert set(codes(diff(accelerated, MOBILE, status=1)["failures"])) == {"fallback"}
    diff(accelerated, MOBILE, "--allow-fallback", status=0)
    assert all(layer["moved"] for layer in diff(MOBILE, accelerated, status=0)["layers"])


def test_two_networks_are_compared_apart(tmp_path):
    both = CAPTURES / "two-threads.bin"
    result = diff(both, copy_of(both, tmp_path), status=0)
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
    result = every_format(*pair, status=3)
    assert result.json["verdict"] == "inconclusive"
    assert code in codes(result.json["obstacles"])
    assert ElementTree.fromstring(result.junit).get("errors") == "1"


def test_a_file_on_both_sides_passes_as_released_but_not_quietly():
    result = every_format(MOBILE, MOBILE, status=0)
    assert "same-file" in codes(result.json["notes"])
    for text in (result.table, result.markdown, result.junit):
        assert "given on both sides" in text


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
    runs = ["--base", *BASE[:2], "--new", *NEW[:2]]
    result = diff(*runs, "--settings", tmp_path / "gate.json", status=0)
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


def test_a_network_on_one_side_only_does_not_pass(tmp_path):
    both = tmp_path / "both.bin"
    both.write_bytes(MOBILE.read_bytes() + (CAPTURES / "counters.bin").read_bytes())
    for pair in [(MOBILE, both), (both, MOBILE)]:
        assert codes(diff(*pair, status=3)["obstacles"]) == ["unmatched-network"]


def test_one_run_that_shared_its_core_does_not_fail():
    # The same network took twice as long, since a second thread ran it too.
    result = diff(MOBILE, CAPTURES / "two-threads.bin", status=3)
    assert result["networks"][0]["inference"]["measured_change"] > 1
    assert not result["failures"]


def test_a_copy_on_the_other_side_is_warned_of(tmp_path):
    assert "its own copy" in run("diff", MOBILE, copy_of(MOBILE, tmp_path)).stderr


def test_a_real_slowdown_in_onnx_runtime_names_its_one_layer_and_its_shapes():
    result = diff(*sides(GATE / "onnxruntime", "base-*", "slow-*"), status=1)
    (layer,) = [layer for layer in result["layers"] if layer["fails"]]
    assert "features.3/conv/conv.1" in layer["name"]
    assert layer["interval"][0] < 2.5 and layer["interval"][1] > 2.2  # It takes 3.3 times as long.
    (change,) = layer["other_changes"]
    assert change["what"] == "shapes" and "3,3]" in change["base"] and "7,7]" in change["new"]


def test_onnx_runtimes_counters_are_not_part_of_a_name(tmp_path):
    source = ROOT / "fixtures/onnxruntime/mobilenet-int8.json.gz"
    text = gzip.decompress(source.read_bytes()).decode()
    assert "_token_" in text
    (tmp_path / "new.json").write_text(text.replace("_token_", "_token_9"))
    result = diff(source, tmp_path / "new.json", status=0)
    assert {(layer["change"], *layer["other_changes"]) for layer in result["layers"]} == {(0,)}


@pytest.mark.parametrize("flags", [[], ["--paired"]])
def test_pairing_hides_no_change(flags):
    result = diff(*flags, *sides(GATE / "resnet8-pairs", "base-*", "new-*"), status=1)
    assert "Add:0:7" in named(result, "slower")
    assert "Conv2D:0:4" in named(result, "faster")
    assert result["networks"][0]["inference"]["verdict"] == "faster"


def test_the_largest_change_is_listed_though_nothing_can_be_confirmed():
    text = run("diff", *sides(GATE, "diff-share-base*", "diff-share-new*"), status=3).stdout
    assert re.search(r"Convolution2d_1 +cannot tell +10.0 ms +19.9 ms +\+99.0% +99.0%", text)
    assert re.search(r"Reshape_1 +added +100 µs +1.0%", text)


def test_back_ends_may_spell_an_operator_differently():
    pair = sides(GATE, "operator-alias-base*", "operator-alias-new*")
    result = every_format(*pair, status=1)
    assert len(result.json["layers"]) == 4
    text = result.table
    assert re.search(r"800 µs +24.0 ms +×30.0 .* CpuAcc → CpuRef", text)
    assert "which ran on CpuAcc, has fallen back to CpuRef" in text


def test_the_screen_tells_why_a_layer_does_not_fail(one_slow):
    def verdicts(*flags):
        text = run("diff", MOBILE, one_slow, "--top", "0", *flags).stdout
        return dict(re.findall(r"^  (\S+)  +([a-z ]+?)  +\d", text, re.M))

    ignoring = verdicts("--ignore", SLOW)
    assert (ignoring[SLOW], ignoring["stem"]) == ("ignored", "unchanged")
    assert verdicts("--min-impact", "20%")[SLOW] == "too small to matter"
    assert verdicts("--threshold", "55%")[SLOW] == "cannot tell"


def test_a_required_back_end_needs_no_base(tmp_path):
    diff(MOBILE, "--require-backend", "cpuref", status=0)
    new = GATE / "operator-alias-new.txt.gz"
    result = every_format(new, "--require-backend", "CpuAcc", status=1)
    assert codes(result.json["failures"]) == ["wrong-backend"]
    (layer,) = [layer for layer in result.json["layers"] if layer["wrong_backend"]]
    failed = ElementTree.fromstring(result.junit).find(".//testcase[failure]")
    assert failed.get("name") == layer["name"]
    diff(new, "--require-backend", "CpuAcc", "--ignore", layer["name"], status=0)
    (tmp_path / "gate.json").write_text('{"require_backend": ["CpuAcc", "CpuRef"]}')
    diff(new, "--settings", tmp_path / "gate.json", status=0)


@pytest.mark.parametrize(("name", "status"), [("CPU", 0), ("CPUExecutionProvider", 0), ("CP", 1)])
def test_a_required_back_end_may_be_named_as_tables_show_it(name, status):
    diff(ROOT / "fixtures/onnxruntime/names.json.gz", "--require-backend", name, status=status)


def test_the_flags_for_the_tail_and_the_first_inference(tmp_path):
    pair = [NOISE[11], slowed(NOISE[11], tmp_path / "all.bin", "*", 300)]
    without_flags = codes(diff(*pair, status=1)["failures"])
    for flag, code in [("--tail-threshold", "slower-tail"), ("--first-threshold", "slower-first")]:
        assert code not in without_flags
        assert code in codes(diff(*pair, flag, "20%", status=1)["failures"])


@pytest.mark.parametrize(("name", "start"), [("d.htm", "<!"), ("D.JSON", "{"), ("d.markdown", "#")])
def test_other_spellings_of_an_extension(name, start, tmp_path):
    run("diff", MOBILE, "--budget", "median=1s", "-o", tmp_path / name)
    assert (tmp_path / name).read_text().startswith(start)


def test_the_input_format_can_be_named():
    result = run("diff", *NOISE[:2], "--input-format", "onnxruntime", status=2)
    assert NOISE[0].name in result.stderr
