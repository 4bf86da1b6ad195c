"""inferlap run: the bundled runtime, from outside."""

import gzip
import json
import os
import re
import subprocess

import jsonschema
import pytest
from support import CAPTURES, INFERLAP, ROOT, run, summary, validate

BUNDLED = ["normalization", "mean", "batch-to-space", "mobilenet"]


@pytest.fixture
def capture(tmp_path):
    return tmp_path / "capture.bin"


def network(*layers):
    first = {"name": "in", "operator": "Input", "shape": [1, 4, 4, 2]}
    last = {"name": "out", "operator": "Output"}
    return {"schema": "inferlap.network/1", "layers": [first, *layers, last]}


def tree(path):
    return json.loads(run("export", path, "--format", "tree", "-o", "-").stdout)


def without_ids_and_times(value, ids):
    """Numbers ids by first appearance, so that what refers to what still counts."""
    if isinstance(value, list):
        return [without_ids_and_times(item, ids) for item in value]
    if isinstance(value, dict):
        return {
            key: type(item) if key.endswith(("_ns", "Id")) else without_ids_and_times(item, ids)
            for key, item in value.items()
        }
    return ids.setdefault(value, len(ids)) if isinstance(value, str) and value.isdigit() else value


def test_the_tree_is_that_of_arm_nn(capture):
    run("run", "normalization", "-o", capture, "--runs", 3)
    ours, theirs = tree(capture), tree(CAPTURES / "simple.bin")
    # The bundled runtime names its operators, which Arm NN's timeline does not.
    operators = [layer.pop("operator") for layer in ours["networks"][0]["layers"]]
    assert operators == ["Input", "Normalization", "Output"]
    assert [layer.pop("operator") for layer in theirs["networks"][0]["layers"]] == [None] * 3
    assert without_ids_and_times(ours, {}) == without_ids_and_times(theirs, {})


def test_lists_the_bundled_networks():
    assert [line.split()[0] for line in run("run", "--list").stdout.splitlines()] == BUNDLED


@pytest.mark.parametrize("name", BUNDLED[:3])
@pytest.mark.parametrize("threads", [1, 4])
def test_captures_are_whole(capture, name, threads):
    assert run("run", name, "-o", capture, "--runs", 25, "--threads", threads).stdout == ""
    run("check", capture)
    networks = tree(capture)["networks"]
    assert [len(each["inferences"]) for each in networks] == [25] * threads
    assert len({i["thread"] for each in networks for i in each["inferences"]}) == threads


def test_mobilenet_is_shaped_like_mobilenet_v2(capture):
    run("run", "mobilenet", "-o", capture, "--runs", 2)
    run("check", capture)
    layers = summary(capture, "--warmup", 0)["networks"][0]["layers"]
    operators = [layer["operator"] for layer in layers]
    counts = [operators.count(op) for op in ("Convolution2d", "DepthwiseConvolution2d", "Addition")]
    assert counts == [35, 17, 10]
    assert {(layer["backend"], layer["count"]) for layer in layers} == {("CpuRef", 2)}


@pytest.mark.parametrize("seed", [-1, 2**64, "1.5"])
def test_a_seed_out_of_range_is_refused_in_a_few_words(capture, seed):
    error = run("run", "mean", "-o", capture, "--seed", seed, status=2).stderr
    assert f"{seed} is not a whole number from 0 to {2**64 - 1}" in error


def test_layout_type_and_seed_reach_the_computation(capture):
    def result(*options):
        notes = run("run", "mean", "-o", capture, *options).stderr
        info, low, high = re.search(r'"output" is (.*), from (\S+) to (\S+)', notes).groups()
        return info, [float(low), float(high)]

    info, values = result()
    assert info == "[1,1,1,8] float32 NHWC"
    assert result("--layout", "NCHW") == ("[1,8,1,1] float32 NCHW", values)
    assert result("--seed", 2)[1] != values
    info, quantised = result("--type", "int16")
    assert info.startswith("[1,1,1,8] int16 NHWC")
    assert quantised == pytest.approx(values, abs=2**-12)


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_networks_follow_the_schema(name):
    validate(json.loads(run("run", name, "--print").stdout))


def test_the_documented_network_runs(capture):
    page = (ROOT / "docs/runtime.md").read_text()
    text = re.search(r"```json\n(.*?)```", page, re.DOTALL).group(1)
    written = validate(json.loads(text))["layers"]
    run("run", "-", "-o", capture, input=text.encode())
    layers = summary(capture)["networks"][0]["layers"]
    assert [(x["name"], x["operator"]) for x in layers] == [
        (x["name"], x["operator"]) for x in written
    ]


def test_the_schema_and_the_reader_know_the_same_keys(capture):
    definitions = json.loads((ROOT / "docs/schemas/network-1.json").read_text())["$defs"]
    common = definitions["layer"]["properties"]
    required = {"shape": [1], "inputs": ["in", "in"], "filters": 1, "units": 1}
    for operator in common["operator"]["enum"]:
        own = definitions[operator]
        layer = {key: required.get(key, 1) for key in own.get("required", [])}
        document = network({"name": "x", "operator": operator, **layer, "colour": "red"})
        with pytest.raises(jsonschema.ValidationError):
            validate(document)
        error = run("run", "-", "-o", capture, input=json.dumps(document).encode(), status=2).stderr
        known = error.split('unknown key "colour"; choose from ')[1].strip().split(", ")
        assert set(known) == {*common, *own["properties"]}, operator


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
def test_reads_a_file_as_editors_save_it(tmp_path, capture, encoding):
    text = json.dumps(network({"name": "größe", "operator": "Mean"}), indent=1, ensure_ascii=False)
    mark = "\ufeff" if "16" in encoding else ""
    path = tmp_path / "net.json"
    path.write_bytes(f"{mark}// a comment\n{text}".replace("\n", "\r\n").encode(encoding))
    run("run", path, "-o", capture)
    assert [x["name"] for x in summary(capture)["networks"][0]["layers"]] == ["in", "größe", "out"]


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        ({"operator": "Addition", "inputs": ["in", "out"]}, "cycle"),
        ({"operator": "Lstm\x1b"}, r'unknown operator "Lstm\x1b"'),
        ({"operator": "Softmax", "shape": [1, 4, 4, 3]}, "shape mismatch"),
        ({"operator": "FullyConnected", "units": 10**9}, "limit of 1073741824 bytes"),
    ],
)
def test_a_bad_network_names_the_layer_and_keeps_the_old_output(tmp_path, capture, layer, cause):
    path = tmp_path / "net.json"
    path.write_text(json.dumps(network({"name": "culprit", **layer})))
    capture.write_text("old")
    error = run("run", path, "-o", capture, status=2).stderr
    assert f'{path}: layer "culprit"' in error
    assert cause in error
    assert capture.read_text() == "old"
    assert sorted(tmp_path.iterdir()) == [capture, path]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["resnet"], "resnet: no such file or bundled network"),
        ([ROOT], "Is a directory"),
        ([CAPTURES / "simple.bin"], "not a network file"),
        (["/dev/zero"], "at most 16777216 bytes"),
        ([], "NETWORK is required"),
        (["mean", "--runs", 0], "--runs"),
        (["mean", "--threads", -1], "--threads"),
        (["mean", "--type", "float16"], "--type"),
        (["mean", "--max-memory", "1kB"], "limit of 1000 bytes (see --max-memory)"),
        (["mean", "--max-memory", "20kB", "--threads", 3], "3 threads"),
    ],
)
def test_wrong_usage(capture, arguments, cause):
    assert cause in run("run", *arguments, "-o", capture, status=2).stderr
    assert not capture.exists()


def test_needs_an_output_that_is_not_its_input(tmp_path):
    assert "-o OUT is required" in run("run", "mean", status=2).stderr
    path = tmp_path / "net.json"
    run("run", "mean", "--print", "-o", path)
    run("run", path, "-o", path, status=2)
    validate(json.loads(path.read_text()))


def test_writes_to_a_pipe_and_compressed(tmp_path):
    run("run", "mean", "-o", tmp_path / "capture.gz")
    piped = subprocess.run([INFERLAP, "run", "mean", "-o", "-"], capture_output=True, check=True)
    for data in (gzip.decompress((tmp_path / "capture.gz").read_bytes()), piped.stdout):
        assert summary("-", "--warmup", 0, input=data)["networks"][0]["inferences"]["count"] == 10


def test_stops_at_a_failed_write():
    full = os.open("/dev/full", os.O_WRONLY)
    command = [INFERLAP, "run", "mean", "--runs", "1000000000", "--threads", "2", "-o", "-"]
    result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, timeout=60, check=False)
    os.close(full)
    assert result.returncode == 2
    assert b"No space left" in result.stderr
