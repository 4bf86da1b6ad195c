"""compare, and a report for each run of diff."""

import csv
import io
import json
import sys

import pytest
from support import CAPTURES, REPORTS, ROOT, TOOLS, layers, run, summary, validate

sys.path.append(str(TOOLS))
from model_writer import resnet8

ORT = ROOT / "fixtures/onnxruntime"
PLAIN, OPTIMISED, QUANTISED = (
    ORT / f"mobilenet{kind}.json.gz" for kind in ("-unoptimised", "", "-int8")
)
REFERENCE, TUNED = (
    ROOT / f"fixtures/armnn/cpuacc/{name}.json.gz" for name in ("float-cpuref", "float")
)
RESNET8 = ROOT / "fixtures/gate/resnet8-pairs/base-001.bin.gz"
RESNET8_REPORT = ROOT / "fixtures/armnn/cpuacc/resnet8-int8.json.gz"


def compare(*arguments):
    return json.loads(run("compare", *arguments, "--format=json").stdout)


def times(document):
    return {row["name"]: row["per_inference_ns"] for row in document["rows"]}


def write_engine(path, means):
    rows = [
        {
            "name": name,
            "timeMs": mean,
            "averageMs": mean,
            "percentage": 100 * mean / sum(means.values()),
        }
        for name, mean in means.items()
    ]
    path.write_text(json.dumps([{"count": 1}, *rows]))
    return path


def test_two_back_ends_match_every_layer_with_the_times_of_their_summaries():
    document = validate(compare(REFERENCE, TUNED))
    own = [layers(summary(path), "per_inference_ns") for path in (REFERENCE, TUNED)]
    assert document["inputs"] == [str(REFERENCE), str(TUNED)]
    assert [row["per_inference_ns"] for row in document["rows"]] == [
        list(pair) for pair in zip(*own, strict=True)
    ]
    assert [row["ratios"] for row in document["rows"]] == [
        [1, b / a] for a, b in zip(*own, strict=True)
    ]
    assert document["changes"][0]["matched"] == 22


def test_it_gives_no_verdict():
    assert "22 of the 22 layers" in run("compare", TUNED, REFERENCE, status=0).stdout


def test_the_model_tells_what_was_fused():
    document = compare(PLAIN, OPTIMISED, "--model", ORT / "models/mobilenet.onnx.gz")
    [changes] = document["changes"]
    assert (changes["matched"], changes["matched_by_order"]) == (55, 0)
    assert (len(changes["fused"]), changes["added"], changes["removed"]) == (
        35 + 10,
        ["ReorderOutput"],
        [],
    )
    clip = next(row for row in document["rows"] if row["name"].endswith("features.0.2/Clip"))
    assert clip["statuses"] == ["present", "fused"]
    assert clip["names"][1] == "/features/features.0/features.0.2/Clip_output_0_nchwc"
    [backwards] = compare(OPTIMISED, PLAIN, "--model", ORT / "models/mobilenet.onnx.gz")["changes"]
    assert len(backwards["unfused"]) == 45


def test_without_a_model_fusing_is_only_probable():
    document = compare(PLAIN, OPTIMISED, QUANTISED)
    assert len(document["changes"][0]["fused"]) == 45
    assert {row["statuses"][1] for row in document["rows"]} == {
        "present",
        "absent",
        "probably-fused",
    }
    assert "B probably fused 45 layers" in run("compare", PLAIN, OPTIMISED).stdout


def test_a_joined_name_tells_what_was_fused(tmp_path):
    a = write_engine(tmp_path / "a.json", {"stem": 1, "conv": 2, "relu": 1, "gone": 1, "head": 1})
    b = write_engine(tmp_path / "b.json", {"stem": 1, "conv + relu": 2, "head": 1, "extra": 1})
    [changes] = compare(a, b)["changes"]
    assert "relu" in changes["fused"]
    assert (changes["removed"], changes["added"][-1]) == (["gone"], "extra")


def test_layers_without_names_take_those_of_their_match(tmp_path):
    document = compare(RESNET8_REPORT, RESNET8, "--model", resnet8().write(tmp_path / "m.tflite"))
    names = {row["name"]: row["names"][0] for row in document["rows"]}
    assert (names["Conv2D:0:6"], names["Conv2D:0:4:RELU"]) == ("Convolution2d_5", "Activation_4")


def test_runtimes_share_one_vocabulary_of_operators():
    inputs = TUNED, OPTIMISED, ROOT / "fixtures/pytorch/cpu-steps.json.gz"
    rows = times(compare(*inputs, "--by=operator"))
    assert all(rows["Convolution"]) and all(rows["Pooling"])
    assert [time is not None for time in rows["DepthwiseConvolution"]] == [True, True, False]
    for i, path in enumerate(inputs):
        total = sum(layers(summary(path), "per_inference_ns"))
        assert sum(row[i] or 0 for row in rows.values()) == pytest.approx(total)


def test_by_module_and_by_back_end():
    rows = times(compare(PLAIN, OPTIMISED, "--by=module"))
    assert list(rows)[:19] == [f"features/features.{i}" for i in range(19)]
    assert set(times(compare(PLAIN, OPTIMISED, "--by=module", "--depth=1"))) == {
        "features",
        "classifier",
        None,
    }
    backends = times(compare(REFERENCE, TUNED, "--by=backend"))
    assert (backends["CpuRef"][1], backends["CpuAcc"][0]) == (None, None)


def test_each_network_finds_its_like():
    [changes] = compare(CAPTURES / "two-threads.bin", CAPTURES / "mobile.bin")["changes"]
    assert (changes["matched"], len(changes["removed"])) == (41, 41)


def test_names_stay_text_in_every_format(tmp_path):
    names = ORT / "names.json.gz", ORT / "names-1.7.json.gz"
    table = list(csv.DictReader(io.StringIO(run("compare", *names, "--format=csv").stdout)))
    assert len(table) == 10
    assert "'=1+1" in [row["name"] for row in table]
    for extension in "html", "md":
        run("compare", *names, "-o", tmp_path / f"out.{extension}")
        assert "<b>x</b>" not in (tmp_path / f"out.{extension}").read_text()
    page = (tmp_path / "out.html").read_text()
    assert "&lt;b&gt;x" in page
    assert str(ORT) not in page


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([PLAIN], "two profiles"),
        ([PLAIN, OPTIMISED, "--report", PLAIN], "one for each"),
        ([PLAIN, QUANTISED, "--model", ORT / "models/mobilenet.onnx.gz"], "was not made from"),
        ([PLAIN, OPTIMISED, "--by=kernel"], "--by"),
    ],
)
def test_wrong_usage_is_explained(arguments, cause):
    assert cause in run("compare", *arguments, status=2).stderr


def test_diff_joins_a_report_to_each_run(tmp_path):
    base, report = CAPTURES / "mobile.bin", REPORTS / "mobile.json"
    new = tmp_path / "new.bin"
    new.write_bytes(base.read_bytes())

    def operators(*reports):
        result = run("diff", base, new, *reports, "--format=json", status=(0, 3))
        return {layer["operator"] for layer in json.loads(result.stdout)["layers"]}

    assert operators() == {None}
    assert "Convolution2d" in operators("--base-report", report, "--new-report", report)
    assert "one for each" in run("diff", base, new, "--new-report", report, report, status=2).stderr
