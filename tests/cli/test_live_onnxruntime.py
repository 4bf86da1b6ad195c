"""The live ONNX Runtime, which micromamba installs into the user's cache folder on first use."""

import gzip
import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
from support import SANITIZED, TOOLS, codes, layers, require_program, run, summary
from traces import ONNXRUNTIME

pytestmark = pytest.mark.skipif(SANITIZED, reason="the recorded profiles take the same paths")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    folder = cache / "inferlap/onnxruntime"
    if not (folder / "installed").exists():
        require_program("micromamba")
        create = ["micromamba", "create", "-y", "-q", "-c", "conda-forge", "-p", folder]
        subprocess.run([*create, "onnxruntime=*=*cpu"], check=True)
        (folder / "installed").touch()
    model = tmp_path_factory.mktemp("model") / "control-flow.onnx"
    model.write_bytes(gzip.decompress((ONNXRUNTIME / "models/control-flow.onnx.gz").read_bytes()))
    return [str(part) for part in (folder / "bin/python", TOOLS / "ort_client.py", model)]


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
