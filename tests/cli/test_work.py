"""Work and rates, slow-for-its-size, one layer, modules, and several runs in one summary."""

import functools
import gzip
import json
import statistics

import pytest
import support
from support import CAPTURES, REPORTS, ROOT, layers, run, validate

ORT = ROOT / "fixtures/onnxruntime"
PYTORCH = ROOT / "fixtures/pytorch"
RUNS = sorted((ROOT / "fixtures/gate/onnxruntime").glob("base-quiet-*"))
ODD = ORT / "odd-channels.json.gz"
DYNAMO = (ORT / "encoder-dynamo.json.gz", "--model", ORT / "models/encoder-dynamo.onnx.gz")

# Several tests read the same summary, and none changes a file after it was summarised.
summary = functools.cache(support.summary)


def events_of(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def layer_named(document, name):
    return next(row for row in document["networks"][0]["layers"] if row["name"] == name)


def slow_for_size(document):
    names = dict(layers(document, "id", "name"))
    found = [each for each in document["findings"] if each["code"] == "slow-for-its-size"]
    return [each | {"layers": [names[layer] for layer in each["layers"]]} for each in found]


def test_work_and_rates_come_from_the_profile_alone():
    layer = layer_named(validate(summary(ODD)), "block2/depthwise")
    assert layer["macs"] == 30 * 64 * 64 * 9
    assert layer["bytes"] == 4 * (2 * 30 * 64 * 64 + 30 * 9)
    assert layer["macs_per_second"] == pytest.approx(
        layer["macs"] / layer["per_inference_ns"] * 1e9
    )
    row = next(line for line in run("summary", ODD).stdout.split("\n") if "depthwise" in line)
    assert f"{layer['macs_per_second'] / 1e9:.2f}" in row
    assert f"{layer['bytes_per_second'] / 1e9:.2f}" in row


def test_the_model_takes_the_runtimes_padding_out_of_the_work():
    name = "block2/pointwise.out_nchwc"
    assert layer_named(summary(ODD), name)["macs"] == 64 * 64 * 32 * 32
    with_model = summary(ODD, "--model", ORT / "models/odd-channels.onnx.gz")
    assert layer_named(with_model, name)["macs"] == 64 * 64 * 32 * 30


def test_packed_weights_count_among_the_bytes():
    layer = layer_named(summary(ORT / "mobilenet.json.gz"), "/classifier/classifier.1/Gemm")
    assert (layer["macs"], layer["bytes"]) == (1280, 4 * (128 + 1280 + 10 + 10))


def test_unknown_work_stays_null():
    quantised = summary(ORT / "mobilenet-int8.json.gz")
    assert quantised["networks"][0]["macs"] is None
    rows = layers(quantised, "operator", "macs", "bytes")
    assert {row[1:] for row in rows if row[0] == "QLinearConv"} == {(None, None)}
    varying = layer_named(summary(ORT / "encoder-lengths.json.gz"), "/blocks/blocks.0/key/MatMul")
    assert varying["macs"] is None
    assert set(layers(summary(CAPTURES / "mobile.bin"), "macs", "bytes")) == {(None, None)}
    assert "GMAC/s" not in run("summary", CAPTURES / "mobile.bin").stdout


def test_pytorch_has_the_published_work_of_resnet18():
    assert summary(PYTORCH / "cuda-launch-bound.json.gz")["networks"][0]["macs"] == 1_814_073_344


@pytest.mark.parametrize("release", ["21.08", "23.02"])
def test_arm_nn_details_give_work(release):
    layer = layer_named(summary(REPORTS / f"armnn-{release}.json"), "Convolution2d_2")
    assert (layer["macs"], layer["bytes"]) == (144 * 8 * 16, 4 * (144 * (8 + 16) + 8 * 16))


def test_the_layer_with_odd_channels_is_slow_for_its_size():
    document = summary(ODD)
    [finding] = slow_for_size(document)
    assert finding["layers"] == ["block2/depthwise"]
    assert "layout (NCHW against NCHWc)" in finding["message"]
    assert "30 channels against 32" in finding["message"]
    own, like = (
        layer_named(document, f"block{name}")["per_inference_ns"]
        for name in ("2/depthwise", "1/depthwise.out_nchwc")
    )
    assert finding["evidence"]["at_stake_ns"] == pytest.approx(own - like, rel=0.1)


@pytest.mark.parametrize(
    "path",
    [
        *sorted((ROOT / "fixtures/gate/onnxruntime").glob("*-0[256].json.gz")),
        *(ORT / f"{name}.json.gz" for name in ("mobilenet-int8", "encoder-dynamo", "parallel")),
        *(PYTORCH / f"{name}.json.gz" for name in ("cpu-modules", "cuda-steps")),
    ],
    ids=lambda path: path.name,
)
def test_a_healthy_network_has_no_layer_slow_for_its_size(path):
    document = summary(path)
    assert any(layers(document, "macs"))
    assert slow_for_size(document) == []


@pytest.mark.parametrize(("slowed_in_ten", "is_named"), [(10, True), (7, False)])
def test_a_layer_that_is_quick_now_and_then_is_not_blamed(tmp_path, slowed_in_ten, is_named):
    events = []
    shapes = {"input_type_shape": [{"float": [64, 64]}], "output_type_shape": [{"float": [64, 64]}]}
    for inference in range(20):
        start = inference * 10_000
        for layer in range(4):
            time = 800 if layer == 2 and inference % 10 < slowed_in_ten else 100
            events.append(
                {
                    "cat": "Node",
                    "name": f"m{layer}_kernel_time",
                    "ts": start + 1000 * layer,
                    "dur": time,
                    "args": {"op_name": "MatMul", "provider": "CPUExecutionProvider", **shapes},
                }
            )
        events.append({"cat": "Session", "name": "model_run", "ts": start, "dur": 4000})
    (tmp_path / "p.json").write_text(
        json.dumps([{"ph": "X", "pid": 1, "tid": 1} | each for each in events])
    )
    found = slow_for_size(summary(tmp_path / "p.json"))
    assert [(each["layers"], each["evidence"]["at_stake_ns"]) for each in found] == [
        (["m2"], pytest.approx(700_000))
    ] * is_named


def test_one_layer_shows_all_that_is_known():
    text = run(
        "summary",
        ODD,
        "--model",
        ORT / "models/odd-channels.onnx.gz",
        "--layer",
        "block2/depthwise",
    ).stdout
    for wanted in (
        "p99",
        "1,105,920 multiply",
        "GMAC/s",
        "[30,1,3,3]",
        "group 30",
        "block2/depthwise (Conv)",
        "slow-for-its-size",
    ):
        assert wanted in text
    assert "block3/pointwise" in text.split("read by")[1].split("\n")[0]
    assert "block5" not in text


def test_one_layer_lists_its_kernels():
    text = run(
        "summary", ROOT / "fixtures/armnn/cpuacc/resnet8-int8.json.gz", "--layer", "Convolution2d_4"
    ).stdout
    assert "NEIm2ColKernel" in text


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("ReorderInput", ["ReorderInput"]),
        ("Reorder*put", ["ReorderInput", "ReorderOutput"]),
        ("ck3/", ["block3/pointwise", "block3/depthwise.out_nchwc"]),
        ("block5/depthwise", ["output_nchwc"]),  # By its node.
    ],
)
def test_a_pattern_is_a_name_a_glob_or_a_part(pattern, names):
    document = summary(ODD, "--model", ORT / "models/odd-channels.onnx.gz", "--layer", pattern)
    assert layers(document, "name") == names


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--layer", "nothing"], 'no layer like "nothing"'),
        (["--layer", "block", "--by", "operator"], "--layer"),
        (["--depth", "2"], "--by module"),
        (["--by", "module", "--depth", "0"], "--depth"),
        ([ODD, "--report", ODD], "one for each"),
        ([ORT / "mobilenet.json.gz"], "inferlap compare"),
    ],
)
def test_wrong_usage_is_explained(arguments, cause):
    assert cause in run("summary", ODD, *arguments, status=2).stderr


def test_an_exported_transformer_reads_by_block():
    document = validate(summary(*DYNAMO, "--by", "module"))
    paths = ["blocks", "blocks/blocks.0", "blocks/blocks.1", "blocks/blocks.2", "head", None]
    assert [module["path"] for module in document["modules"]] == paths
    blocks, *each = document["modules"][:4]
    assert blocks["share"] > 0.95
    assert blocks["per_inference_ns"] == pytest.approx(
        sum(block["per_inference_ns"] for block in each)
    )
    assert sum(group["total_ns"] for group in document["groups"]) == sum(
        layers(document, "self_ns")
    )
    assert "└ blocks.1" in run("summary", *DYNAMO, "--by", "module").stdout
    assert "add --model" in run("summary", DYNAMO[0], "--by", "module").stdout


def test_modules_come_from_names_to_any_depth():
    path = ORT / "mobilenet-unoptimised.json.gz"
    groups = summary(path, "--by=module", "--depth=3", "--warmup=0")["groups"]
    prefix = "/features/features.7/conv/"
    wanted = sum(event["dur"] for event in events_of(path) if event["name"].startswith(prefix))
    assert {group["name"]: group["total_ns"] for group in groups}[
        prefix.strip("/")
    ] == 1000 * wanted
    assert {group["name"] for group in summary(path, "--by=module", "--depth=1")["groups"]} == {
        "features",
        "classifier",
        None,
    }


def test_the_flame_graph_has_the_same_tree():
    lines = run("export", *DYNAMO, "--format=folded", "--warmup=1", "-o-").stdout.splitlines()
    in_block = sum(int(line.split()[-1]) for line in lines if ";blocks;blocks.1;" in line)
    groups = summary(*DYNAMO, "--by", "module")["groups"]
    assert in_block == {group["name"]: group["total_ns"] for group in groups}["blocks/blocks.1"]


def test_runs_are_pooled_without_the_warm_up_of_any():
    def steady(name):
        runs = [
            [event["dur"] for event in events_of(path) if event["name"] == name] for path in RUNS
        ]
        return [1000 * time for times in runs for time in times[1:]]

    document = validate(summary(*RUNS))
    inferences = document["networks"][0]["inferences"]
    assert document["runs"] == len(RUNS) == 3
    assert (inferences["count"], inferences["median_ns"]) == (
        len(steady("model_run")),
        statistics.median(steady("model_run")),
    )
    name = "/features/features.1/conv/conv.1/Conv_output_0_nchwc"
    assert layer_named(document, name)["total_ns"] == sum(steady(name + "_kernel_time"))


def test_runs_of_one_inference_keep_it():
    document = summary(*RUNS, "--inferences", "0:1")
    assert document["networks"][0]["inferences"]["count"] == 3
    assert "only-first-inference" in [finding["code"] for finding in document["findings"]]


def test_a_run_pooled_with_itself_keeps_its_kernels_and_medians():
    path = ROOT / "fixtures/armnn/cpuacc/resnet8-int8.json.gz"
    keys = "per_inference_ns", "mean_ns"
    once, twice = summary(path, "--by=kernel"), summary(path, path, "--by=kernel")
    assert layers(once, *keys) == layers(twice, *keys)
    assert [2 * group["total_ns"] for group in once["groups"]] == [
        group["total_ns"] for group in twice["groups"]
    ]


def test_averages_are_pooled_by_their_counts(tmp_path):
    for count, mean in (10, 1), (30, 2):
        row = {
            "name": "conv",
            "timeMs": count * mean,
            "averageMs": mean,
            "medianMs": mean,
            "percentage": 100,
        }
        (tmp_path / f"{count}.json").write_text(json.dumps([{"count": count}, row]))
    document = summary(tmp_path / "10.json", tmp_path / "30.json")
    assert layers(document, "per_inference_ns", "count", "median_ns") == [(1_750_000, 40, None)]


def test_another_build_is_not_pooled():
    slow = ROOT / "fixtures/gate/onnxruntime/slow-quiet-02.json.gz"
    assert "other shapes" in run("summary", RUNS[0], slow, status=2).stderr


def control_flow_with(path, name, **arguments):
    """Writes control-flow.json with a layer changed. A `name` of "old>new" renames it too."""
    old, _, new = name.partition(">")
    events = events_of(ORT / "control-flow.json.gz")
    for event in events:
        if event["name"] == f"{old}_kernel_time":
            event["name"] = f"{new or old}_kernel_time"
            event["args"].update(arguments)
    path.write_text(json.dumps(events))
    return path, events


def test_runs_that_took_other_branches_are_pooled(tmp_path):
    only_else = control_flow_with(tmp_path / "e.json", "then_act>else_act", op_name="Sigmoid")
    only_then = control_flow_with(tmp_path / "t.json", "else_act>then_act", op_name="Tanh")
    both = control_flow_with(tmp_path / "b.json", "nothing")
    for pair in (both, only_else), (only_else, both), (only_then, only_else):
        paths = [path for path, _ in pair]
        document = validate(summary(*paths, "--warmup", "0"))
        assert len(set(layers(document, "id"))) == 9
        for name in "then_act", "else_act":
            times = [
                event["dur"]
                for _, events in pair
                for event in events
                if event["name"] == f"{name}_kernel_time"
            ]
            row = layer_named(document, name)
            assert (row["count"], row["total_ns"]) == (len(times), 1000 * sum(times))
        table = run("summary", *paths).stdout
        assert "· └ then_act" in table and "runs in only some" in table


def test_an_inner_layers_average_is_over_the_runs_without_it_too(tmp_path):
    whole, less = ROOT / "fixtures/litert/2024-while-subgraphs.csv", tmp_path / "less.csv"
    lines = whole.read_text().splitlines(keepends=True)
    less.write_text("".join(line for line in lines if not line.startswith("MUL,")))
    for paths in (whole, less), (less, whole):
        # Two calls of 290 ns, in half of the inferences.
        assert layer_named(summary(*paths), "[Unknown]:1")["per_inference_ns"] == pytest.approx(
            290, abs=0.5
        )


def test_runs_with_other_outer_layers_or_back_ends_are_not_pooled(tmp_path):
    for name, arguments, cause in [
        ("softmax>other", {}, '"other" differs'),
        ("then_act", {"provider": "CUDAExecutionProvider"}, '"then_act" differs'),
    ]:
        path, _ = control_flow_with(tmp_path / "other.json", name, **arguments)
        assert cause in run("summary", ORT / "control-flow.json.gz", path, status=2).stderr
    assert "top-level layers, not 3" in run("summary", path, ODD, status=2).stderr
