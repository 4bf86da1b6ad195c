"""Files as users have stored them. Each must keep opening, unchanged, in every release."""

import json

import jsonschema
from support import CAPTURES, ROOT, run, summary

NETWORK = ROOT / "fixtures/networks/every-operator.json"
SETTINGS = ROOT / "fixtures/settings/gate.json"


def load_valid(path, schema):
    document = json.loads(path.read_text())
    jsonschema.validate(document, json.loads((ROOT / "docs/schemas" / schema).read_text()))
    return document


def test_network_file_version_1(tmp_path):
    declared = load_valid(NETWORK, "network-1.json")["layers"]
    run("run", NETWORK, "-o", tmp_path / "capture.bin")
    layers = summary(tmp_path / "capture.bin")["networks"][0]["layers"]
    assert {x["name"]: x["operator"] for x in layers} == {
        x["name"]: x["operator"] for x in declared
    }


def test_gate_settings_version_1():
    load_valid(SETTINGS, "gate-1.json")
    capture = CAPTURES / "counters.bin"
    result = run("diff", capture, capture, "--settings", SETTINGS, "--format", "json")
    assert [budget["limit_ns"] for budget in json.loads(result.stdout)["budgets"]] == [60e6, 5e6]
