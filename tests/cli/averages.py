"""What the tests of LiteRT, TensorRT, OpenVINO, ExecuTorch and QNN share."""

import json

import pytest
from support import PUBLIC, ROOT, summary, validate

FIXTURES = ROOT / "fixtures"
PUBLIC_FILES = PUBLIC / "runtimes"


def near(value):
    return pytest.approx(value, rel=0.001)


def summary_of(content, *arguments):
    data = content.encode() if isinstance(content, str) else content
    return summary("-", *arguments, input=data)


def times(document, network=0):
    rows = document["networks"][network]["layers"]
    return [(row["name"], pytest.approx(row["per_inference_ns"], rel=0.001)) for row in rows]


def findings(document):
    return {finding["code"]: finding for finding in document["findings"]}


def diagnostics(document):
    return {diagnostic["code"]: diagnostic["message"] for diagnostic in document["diagnostics"]}


def warnings(document):
    return [row["code"] for row in document["diagnostics"] if row["severity"] == "warning"]


def recorded(runtime):
    """The runtime's fixtures with their facts, which a script of its own counted."""
    facts = json.loads((FIXTURES / runtime / "all.expected.json").read_text())
    return [pytest.param(FIXTURES / runtime / name, facts[name], id=name) for name in facts]


def check_facts(path, facts):
    document = validate(summary(path, "--warmup", "0"))
    (network,) = document["networks"]
    rows = network["layers"]
    outermost = [row for row in rows if row["parent"] is None]
    assert warnings(document) == []
    assert len(outermost) == facts["layers"]
    assert network["inferences"]["count"] == facts["runs"]
    latency = "median_ns" if path.name.endswith("report.csv") else "mean_ns"
    assert network["inferences"][latency] == near(facts["inference_ms"] * 1e6)
    if not rows:
        return
    slowest = max(rows, key=lambda row: row["per_inference_ns"])
    assert slowest["name"] == facts["slowest"]
    if facts["layers_ms"] is None:
        return
    inside = sum(row["per_inference_ns"] for row in rows if row["parent"] == slowest["id"])
    assert slowest["per_inference_ns"] + inside == near(facts["slowest_ms"] * 1e6)
    assert sum(row["per_inference_ns"] for row in rows) == near(facts["layers_ms"] * 1e6)
