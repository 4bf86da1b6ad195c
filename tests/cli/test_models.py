"""--model: reading model files, and joining their nodes to a profile's layers."""

import functools
import gzip
import json
import re
import sys

import pytest
from support import PUBLIC, ROOT, TOOLS, layers, needs_public, run, summary, validate

sys.path.append(str(TOOLS))
from model_writer import Tflite, field, onnx_model, onnx_node, resnet8

ORT = ROOT / "fixtures/onnxruntime"
RESNET8_CAPTURE = ROOT / "fixtures/gate/resnet8-pairs/base-001.bin.gz"
# Both as their authors publish them.
MOBILENET_MACS = 26_370_480
RESNET8_MACS = 12_501_632


def onnx(name):
    return ORT / f"models/{name}.onnx.gz"


@functools.cache
def joined(profile, model, *arguments):
    return summary(ORT / f"{profile}.json.gz", "--model", onnx(model), *arguments)


def by_name(document):
    return {layer["name"]: layer for layer in document["networks"][0]["layers"]}


def operators(layer):
    return [node["operator"] for node in layer["nodes"]]


def edges(document):
    names = dict(layers(document, "id", "name"))
    rows = document["networks"][0]["layers"]
    return {(names[source], row["name"]) for row in rows for source in row.get("inputs", [])}


def total_macs(document):
    return sum(macs or 0 for macs in layers(document, "macs"))


def write_ort_profile(path, nodes):
    """One inference of nodes, each a name and an operator, as a release without shapes has it."""
    events = [
        {"cat": "Node", "name": f"{name}_kernel_time", "ts": 10 * i, "dur": 5}
        | {"args": {"op_name": op, "provider": "CPUExecutionProvider"}}
        for i, (name, op) in enumerate(nodes)
    ]
    events.append({"cat": "Session", "name": "model_run", "ts": 0, "dur": 10 * len(nodes)})
    path.write_text(json.dumps([{"ph": "X", "pid": 1, "tid": 1} | event for event in events]))
    return path


def write_litert_log(path, rows):
    lines = [
        "=" * 30 + " Run Order " + "=" * 30,
        "\t[node type]\t[first]\t[avg ms]\t[%]\t[cdf%]\t[mem KB]\t[times called]\t[Name]",
        *(
            f"\t{op}\t0.100\t0.100\t{100 / len(rows):.3f}%\t{100 * (i + 1) / len(rows):.3f}%"
            f"\t0.000\t1\t{name}"
            for i, (op, name) in enumerate(rows)
        ),
        "",
        f"Timings (microseconds): count=50 curr={100 * len(rows)}(all same)",
        f"{len(rows)} nodes observed",
    ]
    path.write_text("\n".join(lines) + "\n")
    return path


def litert_rows(model):
    names = list(Tflite.CODES)
    return [(names[op[0]], f"[t{i}]:{i}") for i, op in enumerate(model.operators)]


@pytest.mark.parametrize(
    ("profile", "model"),
    [
        ("mobilenet", "mobilenet"),
        ("mobilenet", "mobilenet-optimised"),
        ("mobilenet-unoptimised", "mobilenet"),
        ("mobilenet-int8", "mobilenet-int8"),
        ("ort-1.7", "mobilenet"),  # Neither this profile nor the model has inner shapes.
    ],
)
def test_mobilenet_has_its_published_work_however_it_was_optimised(profile, model):
    document = joined(profile, model)
    assert total_macs(document) == document["networks"][0]["macs"] == MOBILENET_MACS
    assert document["networks"][0]["model"]["layers_not_found"] == 0


def test_a_fused_layer_lists_its_nodes_and_an_added_one_is_marked():
    document = validate(joined("mobilenet", "mobilenet"))
    found = by_name(document)
    first = found["/features/features.0/features.0.2/Clip_output_0_nchwc"]
    assert [node["name"] for node in first["nodes"]] == [
        "/features/features.0/features.0.0/Conv",
        "/features/features.0/features.0.2/Clip",
    ]
    assert first["parameters"]["strides"] == "[2,2]"
    assert operators(found["/features/features.3/conv/conv.2/Conv_output_0_nchwc"]) == [
        "Conv",
        "Add",
    ]
    assert (found["ReorderOutput"]["origin"], found["ReorderOutput"]["nodes"]) == ("added", [])
    assert sum(map(len, layers(document, "nodes"))) == 100


def test_edges_are_those_of_the_graph_that_the_runtime_saved():
    inferred = edges(joined("mobilenet", "mobilenet"))
    assert inferred == edges(joined("mobilenet", "mobilenet-optimised"))
    assert len(inferred) == 55 + 10  # A chain, and ten residual connections.


def test_dot_draws_the_true_edges():
    text = run(
        "export", ORT / "parallel.json.gz", "--model", onnx("branches"), "--format=dot", "-o-"
    ).stdout
    labels = dict(re.findall(r'(layer\d+) \[.*?label="([^\\]*)', text))
    into_join = [
        labels[a] for a, b in re.findall(r"(layer\d+) -> (layer\d+)", text) if labels[b] == "join"
    ]
    assert len(into_join) == 4
    assert "no connections" not in text


def test_a_layer_whose_name_tells_nothing_is_matched_by_order_and_says_so():
    result = run("summary", ORT / "encoder-dynamo.json.gz", "--model", onnx("encoder-dynamo"))
    assert "6 matched by order" in result.stdout
    fused = by_name(joined("encoder-dynamo", "encoder-dynamo"))["SkipLayerNormalization"]
    assert fused["origin"] == "order"
    assert [node["name"] for node in fused["nodes"]] == ["node_add", "node_layer_norm"]
    gelu = by_name(joined("encoder-lengths", "encoder"))["BiasGelu"]
    assert operators(gelu) == ["Add", "Div", "Erf", "Add", "Mul", "Mul"]


def test_nodes_of_one_name_are_told_apart_by_their_loop():
    document = joined("control-flow", "control-flow")
    assert set(layers(document, "origin")) == {"name"}
    assert document["networks"][0]["macs"] == (1 + 6) * 256 * 128 * 128


def test_awkward_and_missing_names_match():
    assert set(layers(joined("names", "names"), "origin")) == {"name"}


@pytest.mark.parametrize(
    ("profile", "model", "cause"),
    [
        ("mobilenet", "encoder", "none of its layers"),
        ("mobilenet", "mobilenet-slow", "[48,1,7,7]"),
        ("mobilenet", "mobilenet-int8", "the model lacks"),
        ("mobilenet-int8", "mobilenet", "the model lacks"),
        ("encoder-dynamo", "encoder", "the model lacks"),
    ],
)
def test_another_model_is_refused(profile, model, cause):
    result = run("summary", ORT / f"{profile}.json.gz", "--model", onnx(model), status=2)
    assert "was not made from" in result.stderr
    assert cause in result.stderr
    assert result.stdout == ""


def chain(count):
    nodes = [onnx_node("MatMul", [f"t{i}", "w"], f"t{i + 1}", f"m{i}") for i in range(count)]
    return onnx_model(nodes, {"t0": [2, 8]}, {"w": [8, 8]})


def test_nodes_that_an_older_release_left_nameless_are_matched_by_order(tmp_path):
    nodes = [
        ("fused gemm", "FusedGemm"),
        ("m1_FusedMatMulAndScale", "FusedMatMul"),
        ("QLinearMatMul_token_4", "QLinearMatMul"),
    ]
    document = summary(write_ort_profile(tmp_path / "p.json", nodes), "--model=-", input=chain(3))
    assert layers(document, "origin") == ["order", "name", "order"]
    assert [nodes[0]["name"] for nodes in layers(document, "nodes")] == ["m0", "m1", "m2"]


def test_of_nameless_branches_the_last_runs_first(tmp_path):
    nodes = [onnx_node("Conv", ["x", name], f"{name}.out", name) for name in ("narrow", "wide")]
    nodes.append(onnx_node("Add", ["narrow.out", "wide.out"], "y", "add"))
    model = onnx_model(nodes, {"x": [1, 4, 3, 3]}, {"narrow": [4, 4, 1, 1], "wide": [4, 4, 3, 3]})
    rows = [("QLinearConv", "QLinearConv"), ("QLinearConv_token_3", "QLinearConv"), ("add", "Add")]
    document = summary(write_ort_profile(tmp_path / "p.json", rows), "--model=-", input=model)
    assert [nodes[0]["name"] for nodes in layers(document, "nodes")] == ["wide", "narrow", "add"]


def test_a_larger_model_with_the_same_names_is_refused(tmp_path):
    profile = write_ort_profile(tmp_path / "p.json", [(f"m{i}", "MatMul") for i in range(6)])
    assert (
        "only 6 of the model's 12"
        in run("summary", profile, "--model=-", input=chain(12), status=2).stderr
    )


def test_a_layer_that_is_not_found_is_warned_of(tmp_path):
    profile = write_ort_profile(
        tmp_path / "p.json", [("m0", "MatMul"), ("m1", "MatMul"), ("odd", "Mish")]
    )
    result = run("summary", profile, "--model=-", "--format=json", input=chain(2))
    assert "warning" in result.stderr
    assert "1 not found" in result.stderr
    assert layers(json.loads(result.stdout), "origin", "macs") == [
        ("name", 128),
        ("name", 128),
        ("unknown", None),
    ]


@pytest.mark.parametrize(
    ("op", "shape", "weights", "attributes", "macs"),
    [
        ("Conv", [2, 8, 9, 9], [6, 4, 3, 3], {"group": 2, "strides": [2, 2]}, 2 * 6 * 4 * 4 * 36),
        (
            "Conv",
            [1, 4, 9, 9],
            [6, 4, 3, 3],
            {"dilations": [2, 2], "pads": [1, 0, 0, 0]},
            6 * 6 * 5 * 36,
        ),
        ("Conv", [1, 4, 9], [6, 4, 3], {"auto_pad": "SAME_UPPER", "strides": [2]}, 6 * 5 * 12),
        ("ConvTranspose", [1, 4, 5, 5], [4, 3, 2, 2], {"strides": [2, 2]}, 4 * 25 * 12),
        ("Gemm", [7, 5], [3, 7], {"transA": 1, "transB": 1}, 5 * 7 * 3),
        ("MatMul", [2, 1, 5, 7], [4, 7, 3], {}, 2 * 4 * 5 * 7 * 3),
        ("Conv", [-1, 4, 9, 9], [6, 4, 3, 3], {}, None),
        ("MatMul", [2**19, 2**19, 2**19], [2**19, 2**19], {}, None),
    ],
)
def test_the_work_of_an_onnx_node(tmp_path, op, shape, weights, attributes, macs):
    model = onnx_model(
        [onnx_node(op, ["x", "w"], "y", "it", **attributes)], {"x": shape}, {"w": weights}
    )
    profile = write_ort_profile(tmp_path / "p.json", [("it", op)])
    assert layers(summary(profile, "--model=-", input=model), "macs") == [macs]


def test_arm_nn_layers_are_found_by_their_numbers(tmp_path):
    document = summary(RESNET8_CAPTURE, "--model", resnet8().write(tmp_path / "m.tflite"))
    found = by_name(document)
    assert total_macs(document) == RESNET8_MACS
    assert found["Conv2D:0:6"]["macs"] == 16 * 16 * 32 * 16
    assert found["Conv2D:0:0"]["bytes"] == 4 * (32 * 32 * (3 + 16) + 16 * 27 + 16)
    assert found["Conv2D:0:0:RELU"]["macs"] is None
    assert document["networks"][0]["model"]["layers_not_found"] == 0


def test_a_report_without_names_is_matched_by_order(tmp_path):
    """The capture of the same process tells which operator each layer is."""
    model = resnet8().write(tmp_path / "m.tflite")
    report = summary(ROOT / "fixtures/armnn/cpuacc/resnet8-int8.json.gz", "--model", model)
    capture = summary(RESNET8_CAPTURE, "--model", model)
    assert layers(report, "nodes", "macs") == layers(capture, "nodes", "macs")
    assert set(layers(report, "origin")) == {"order", "added"}
    assert len(edges(report)) == len(edges(capture))


def test_litert_rows_are_found_by_their_numbers(tmp_path):
    model = resnet8()
    log = write_litert_log(tmp_path / "run.log", litert_rows(model))
    document = summary(log, "--model", model.write(tmp_path / "m.tflite"))
    assert total_macs(document) == RESNET8_MACS
    assert {("[t3]:3", "[t6]:6"), ("[t5]:5", "[t7]:7"), ("[t6]:6", "[t7]:7")} < edges(document)
    renamed = resnet8([f"other{i}" for i in range(16)]).write(tmp_path / "other.tflite")
    run("summary", log, "--model", renamed, status=2)


def test_a_delegate_stands_for_the_operators_before_its_outputs(tmp_path):
    model = resnet8()
    rows = [("TfLiteXNNPackDelegate", "[t11]:16"), *litert_rows(model)[12:]]
    document = summary(
        write_litert_log(tmp_path / "run.log", rows), "--model", model.write(tmp_path / "m.tflite")
    )
    assert len(layers(document, "nodes")[0]) == 12
    assert layers(document, "macs")[0] == RESNET8_MACS - 640


def test_the_work_of_other_tflite_operators(tmp_path):
    model = Tflite([1, 6, 6, 4])
    last = model.add("DEPTHWISE_CONV_2D", [0, model.weights(1, 3, 3, 8), -1], [1, 6, 6, 8])
    last = model.add(
        "TRANSPOSE_CONV", [model.weights(4), model.weights(5, 2, 2, 8), last], [1, 12, 12, 5]
    )
    last = model.add("BATCH_MATMUL", [last, model.weights(5, 7)], [1, 12, 12, 7])
    model.add("GELU", [last], [1, 12, 12, 7])
    log = write_litert_log(tmp_path / "run.log", litert_rows(model))
    document = summary(log, "--model", model.write(tmp_path / "m.tflite"))
    assert layers(document, "macs") == [36 * 8 * 9, 36 * 8 * 5 * 4, 144 * 5 * 7, None]


def write_engine_profile(path, names):
    rows = [
        {"name": name, "timeMs": 10, "averageMs": 1, "percentage": 100 / len(names)}
        for name in names
    ]
    path.write_text(json.dumps([{"count": 10}, *rows]))
    return path


def test_layer_information_gives_edges_sources_and_work(tmp_path):
    engine = ROOT / "fixtures/graphs/engine.json"
    names = [layer["Name"] for layer in json.loads(engine.read_text())["Layers"]]
    copy, left, right, product = names
    document = summary(write_engine_profile(tmp_path / "p.json", names), "--model", engine)
    assert edges(document) == {(copy, left), (copy, right), (left, product), (right, product)}
    assert layers(document, "macs") == [None, 8 * 64 * 4 * 9, 4 * 64 * 9, 768 * 10]
    assert layers(document, "origin") == ["added", "name", "name", "name"]
    assert [node["name"] for node in by_name(document)[left]["nodes"]] == ["/a/Conv", "/a/Relu"]
    other = write_engine_profile(tmp_path / "other.json", [*names[:3], "another"])
    assert "Each build" in run("summary", other, "--model", engine, status=2).stderr


def test_an_engine_joins_the_onnx_model_that_it_was_built_from(tmp_path):
    profile = write_engine_profile(
        tmp_path / "p.json", ["m0 + PWN(m1)", "m2_myl3_1", "{ForeignNode[m3...m5]}"]
    )
    document = summary(profile, "--model=-", input=chain(6))
    assert layers(document, "macs") == [2 * 128, 128, 3 * 128]


def test_plain_compressed_and_piped_models_are_the_same(tmp_path):
    tflite = resnet8().write(tmp_path / "m.tflite", weight_bytes=400_000).read_bytes()
    for profile, content in (
        (RESNET8_CAPTURE, tflite),
        (ORT / "mobilenet.json.gz", gzip.decompress(onnx("mobilenet").read_bytes())),
    ):
        (tmp_path / "plain").write_bytes(content)
        plain = layers(summary(profile, "--model", tmp_path / "plain"), "nodes", "macs", "bytes")
        for piped in content, gzip.compress(content, 1):
            assert (
                layers(summary(profile, "--model=-", input=piped), "nodes", "macs", "bytes")
                == plain
            )


def nested(depth):
    graph = b""
    for _ in range(depth):
        graph = field(1, field(4, "Loop") + field(5, field(1, "body") + field(6, graph)))
    return field(1, 8) + field(7, graph)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b'[{"count": 3}]', "not a model file"),
        (chain(3)[:-9], "cut off at offset"),
        (gzip.compress(chain(3), mtime=0)[:-3], "cut off"),
        (chain(3)[:4] + b"\x0f" + chain(3)[5:], "damaged at offset"),
        (field(1, 8) + field(2, "producer"), "no graph"),
        (nested(40), "nest deeper"),
        (b"\xff\xff\0\0TFL3" + bytes(20), "outside the file"),
        (b'{"Layers": ["conv", "relu"]}', "--profilingVerbosity=detailed"),
        (b'{"Layers": [{"Name": "conv"', "damaged or cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_model_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    (tmp_path / "bad.model").write_bytes(content)
    result = run("summary", ORT / "names.json.gz", "--model", tmp_path / "bad.model", status=2)
    assert "bad.model" in result.stderr
    assert cause in result.stderr


def test_a_tflite_file_that_was_cut_within_its_weights_is_refused(tmp_path):
    content = resnet8().write(tmp_path / "m.tflite", weight_bytes=40_000).read_bytes()
    assert (
        "cut off"
        in run("summary", RESNET8_CAPTURE, "--model=-", input=content[:-100], status=2).stderr
    )


def test_the_model_file_is_never_overwritten(tmp_path):
    model = resnet8().write(tmp_path / "m.tflite")
    run("summary", RESNET8_CAPTURE, "--model", model, "-o", model, status=2)
    assert model.read_bytes()[4:8] == b"TFL3"


@needs_public
@pytest.mark.parametrize(
    "profile",
    [
        "cpuacc/resnet8-float.bin",
        "cpuacc/resnet8-float.json",
        "runtimes/litert-2.14-resnet8-cpu.log",
    ],
)
def test_the_real_resnet8_has_its_published_work(profile):
    model = PUBLIC / "tflite/resnet8-float.tflite.gz"
    assert total_macs(summary(PUBLIC.parent / profile, "--model", model)) == RESNET8_MACS
    run(
        "summary",
        PUBLIC.parent / profile,
        "--model",
        PUBLIC / "tflite/vww-int8.tflite.gz",
        status=2,
    )


@needs_public
@pytest.mark.parametrize("name", ["tensorrt-8-mobilenet-titanrtx", "tensorrt-8-resnet50-rtx3090"])
def test_real_engines_have_an_edge_for_each_tensor(name):
    engine = PUBLIC / f"runtimes/{name}.graph.json"
    described = json.loads(engine.read_text())["Layers"]
    makers = {tensor["Name"]: layer["Name"] for layer in described for tensor in layer["Outputs"]}
    wanted = {
        (makers[tensor["Name"]], layer["Name"])
        for layer in described
        for tensor in layer["Inputs"]
        if tensor["Name"] in makers
    }
    assert edges(summary(PUBLIC / f"runtimes/{name}.profile.json", "--model", engine)) == wanted
