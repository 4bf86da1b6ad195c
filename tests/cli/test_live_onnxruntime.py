"""The live ONNX Runtime, which micromamba installs into the user's cache folder on first use."""

import gzip
import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from pages import WALK_THROUGH, blocks, run_script
from support import ROOT, SANITIZED, TOOLS, codes, layers, require_program, run, summary
from traces import ONNXRUNTIME

pytestmark = pytest.mark.skipif(SANITIZED, reason="the recorded profiles take the same paths")


@pytest.fixture(scope="module")
def python():
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    folder = cache / "inferlap/onnx"
    if not (folder / "installed").exists():
        require_program("micromamba")
        create = ["micromamba", "create", "-y", "-q", "-c", "conda-forge", "-p", folder]
        subprocess.run([*create, "onnxruntime=*=*cpu", "onnx"], check=True)
        (folder / "installed").touch()
    return folder / "bin/python"


@pytest.fixture(scope="module")
def client(python, tmp_path_factory):
    model = tmp_path_factory.mktemp("model") / "control-flow.onnx"
    model.write_bytes(gzip.decompress((ONNXRUNTIME / "models/control-flow.onnx.gz").read_bytes()))
    return [str(part) for part in (python, TOOLS / "ort_client.py", model)]


def test_a_fresh_profile_of_two_callers(client, tmp_path):
    path = tmp_path / "profile.json"
    subprocess.run([*client, path, "--runs", "4", "--callers", "2"], check=True)
    events = json.loads(path.read_text())
    document = summary(path, "--warmup", 0)
    assert codes(document) == []
    inferences = document["networks"][0]["inferences"]
    runs = [e["dur"] * 1000 for e in events if e["name"] == "model_run"]
    assert (inferences["count"], inferences["total_ns"]) == (8, sum(runs))
    assert ("keep", 6) in layers(document, "name", "calls_per_inference")
    nodes = [e["dur"] * 1000 for e in events if e["name"].endswith("_kernel_time")]
    assert sum(layers(document, "total_ns")) == sum(nodes)


def test_bench_finds_the_file_that_the_runtime_names_by_the_date(client):
    command = f"{shlex.join(client)} {{}} --keep-name"
    arguments = ["--base", command, "--new", command, "--rounds", 2, "--format", "json"]
    result = json.loads(run("bench", *arguments, status=(0, 1, 3)).stdout)
    assert "softmax" in [layer["name"] for layer in result["layers"]]


# The fixture's weights are zeros, with which any two models would agree.
WRITE_RANDOM_WEIGHTS = """
import gzip, sys, numpy, onnx
from onnx import numpy_helper
model = onnx.load_from_string(gzip.open(sys.argv[1]).read())
random = numpy.random.default_rng(1)
for tensor in model.graph.initializer:
    weights = random.normal(0, 0.25, tensor.dims).astype("f")
    tensor.CopyFrom(numpy_helper.from_array(weights, tensor.name))
onnx.save(model, "before.onnx")
"""
REQUIRE_THE_SAME_OUTPUTS = """
import numpy, onnxruntime
inputs = {"input": numpy.random.default_rng(1).random((1, 32, 64, 64), "f")}
(before,) = onnxruntime.InferenceSession("before.onnx").run(None, inputs)
(after,) = onnxruntime.InferenceSession("after.onnx").run(None, inputs)
assert before.std() > 0.01
numpy.testing.assert_allclose(after, before, atol=1e-4)
"""


def test_the_scripts_of_the_walk_through(python, tmp_path):
    model = ROOT / "fixtures/walk-through/before.onnx.gz"
    subprocess.run([python, "-c", WRITE_RANDOM_WEIGHTS, model], cwd=tmp_path, check=True)
    for script in blocks(WALK_THROUGH, "python"):
        (tmp_path / re.match(r"# (\w+\.py)", script)[1]).write_text(script)
    *steps, bench = blocks(WALK_THROUGH, "sh")
    run_script("".join(steps), tmp_path, python.parent)
    subprocess.run([python, "-c", REQUIRE_THE_SAME_OUTPUTS], cwd=tmp_path, check=True)

    for name, channels in ("before", 30), ("after", 32):
        document = summary(tmp_path / f"{name}.json", "--model", tmp_path / f"{name}.onnx")
        assert document["networks"][0]["inferences"]["count"] == 29
        work = [macs for n, macs in layers(document, "name", "macs") if "block2/depthwise" in n]
        assert work == [channels * 64 * 64 * 3 * 3]

    # One round shows that the command works. Its verdict depends on the machine.
    once = bench.replace("--rounds 5", "--rounds 1").rstrip()
    assert "Verdict: " in run_script(f"{once} || [[ $? == 1 ]]", tmp_path, python.parent)
    assert (tmp_path / "speed.md").is_file()
