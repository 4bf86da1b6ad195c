"""What the tests of ONNX Runtime's, PyTorch's and other Chrome traces share."""

import gzip
import json

from support import ROOT, summary

ONNXRUNTIME = ROOT / "fixtures/onnxruntime"
PYTORCH = ROOT / "fixtures/pytorch"


def names_in(folder):
    return sorted(
        path.name.removesuffix(".expected.json") for path in folder.glob("*.expected.json")
    )


def text_of(folder, name):
    return gzip.decompress((folder / f"{name}.json.gz").read_bytes())


def expected_of(folder, name):
    return json.loads((folder / f"{name}.expected.json").read_text())


def read(trace, *arguments):
    """Summarises bytes, or events that are first written as JSON, with no warm-up."""
    data = trace if isinstance(trace, bytes) else json.dumps(trace).encode()
    return summary("-", "--warmup", 0, *arguments, input=data)


def findings(document):
    return {finding["code"]: finding for finding in document["findings"]}


def event(category, name, start, duration, tid=1, **arguments):
    fields = {"cat": category, "name": name, "ph": "X", "pid": 1, "tid": tid}
    return {**fields, "ts": start, "dur": duration, "args": arguments}
