"""What holds for every runtime whose profile is a small table."""

import json

import pytest
from averages import FIXTURES, PUBLIC_FILES, check_facts, near, summary_of, times, warnings
from support import PUBLIC, needs_public, run, summary, validate

LOGS = ["litert/2.14-resnet8-cpu.log", "tensorrt/8.6.log", "openvino/cpp-console.txt"]
OTHERS = [
    "litert/2024-while-subgraphs.csv",
    "litert/2024-while-subgraphs.pb",
    "litert/2.1.5-kws-use-profiler.txt",
    "tensorrt/profile.json",
    "openvino/cpp-detailed.csv",
    "openvino/cpp-average.json",
    "executorch/delegated.etdp",
    "qnn/three-runs.csv",
]


@needs_public
def test_every_public_file_gives_its_facts():
    facts = json.loads((PUBLIC.parent / "runtimes/facts.json").read_text())
    runtimes = ("litert", "tensorrt", "openvino", "executorch", "ort-qnn")
    paths = [path for path in PUBLIC_FILES.iterdir() if path.name.startswith(runtimes)]
    assert len(paths) >= 18
    for path in paths:
        if path.name.endswith("graph.json"):
            assert f"{facts[path.name]['layers']} layers" in run("summary", path, status=2).stderr
        else:
            check_facts(path, facts[path.name])


@pytest.mark.parametrize("name", LOGS)
def test_a_log_reads_the_same_through_a_logger_and_among_other_lines(name):
    lines = (FIXTURES / name).read_text().split("\n")
    stamped = "".join(
        f"03-01 10:00:{i % 60:02}.123  {4000 + i}  4001 I bench   : {line}\r\n"
        f"03-01 10:00:00.124   812   812 W health  : battery at 50% 4.2 V\r\n"
        for i, line in enumerate(lines)
    )
    document = summary_of(stamped)
    assert document["networks"] == summary(FIXTURES / name)["networks"]
    assert warnings(document) == []


@pytest.mark.parametrize("name", [*LOGS, "openvino/cpp-average.json", "qnn/three-runs.csv"])
def test_text_that_was_pasted_from_a_page_reads_the_same(name):
    text = (FIXTURES / name).read_text()
    pasted = text.replace(" ", "\N{NO-BREAK SPACE}") if name in LOGS else text
    document = summary_of(f"```\n{pasted}\n```\n")
    assert (document["networks"], warnings(document)) == (summary(FIXTURES / name)["networks"], [])


@pytest.mark.parametrize("name", LOGS)
def test_each_benchmark_of_a_log_is_a_network(name):
    document = summary_of((FIXTURES / name).read_text() * 3)
    assert [times(document, i) for i in range(3)] == [times(summary(FIXTURES / name))] * 3
    assert len(document["networks"]) == 3


@pytest.mark.parametrize("name", LOGS + OTHERS)
def test_a_cut_file_is_never_misread_in_silence(name):
    content = (FIXTURES / name).read_bytes()
    whole = summary_of(content, "--warmup", "0")
    for size in range(len(content) // 13, len(content), len(content) // 13):
        result = run("summary", "-", "--format", "json", input=content[:size], status=(0, 2))
        if result.returncode == 2:
            assert "standard input" in result.stderr
        elif "cut-off" not in warnings(document := json.loads(result.stdout)):
            # The cut fell between two parts, so what came before it is whole.
            names = [name for name, _ in times(whole)]
            assert all(name in names for name, _ in times(document)), size
            assert size > len(content) / 3


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("litert/2.14-resnet8-cpu.log", "AVERAGE_POOL_2D"),
        ("tensorrt/8.6.log", "3 1.5"),
        ("tensorrt/profile.json", "say"),
        ("openvino/cpp-console.txt", "TopK_19 "),
        ("openvino/cpp-detailed.csv", "TopK_19;"),
        ("qnn/three-runs.csv", "head:"),
    ],
)
def test_a_lost_row_is_noticed(name, row):
    lines = (FIXTURES / name).read_text().splitlines(keepends=True)
    del lines[next(i for i, line in enumerate(lines) if row in line)]
    assert warnings(summary_of("".join(lines))) == ["damaged-profile"]


@pytest.mark.parametrize("name", LOGS + OTHERS)
def test_exports_and_dumps(name):
    path = FIXTURES / name
    validate(json.loads(run("export", path, "--format", "tree", "-o", "-").stdout))
    validate(json.loads(run("check", path, "--format", "json").stdout))
    first = summary(path)["networks"][0]["layers"][0]["name"]
    assert (
        json.dumps(first)[1:-1].split(",")[0].removeprefix("instruction 0: ")
        in run("dump", path).stdout
    )
    events = json.loads(run("export", path, "--format", "chrome", "-o", "-").stdout)["traceEvents"]
    assert first in [event["name"] for event in events]


def test_nothing_is_made_up_from_a_mean():
    (network,) = summary(FIXTURES / "openvino/cpp-average.json")["networks"]
    for row in [network["inferences"], *network["layers"]]:
        unknown = ("count", "min_ns", "median_ns", "p90_ns", "max_ns", "stddev_ns")
        assert [row[key] for key in unknown] == [None] * len(unknown)


def test_five_files_a_side_show_a_slower_layer_whose_suffix_changed(tmp_path):
    def side(name, slowness, suffix):
        for i in range(5):
            totals = {"stem": 100, "block": 80, "pool": 20, "head": 50, "tail": 40}
            totals = {
                f"{layer}_{suffix}": total * (1 + 0.002 * ((i + total) % 5))
                for layer, total in totals.items()
            }
            totals[f"block_{suffix}"] *= slowness
            rows = [{"name": layer, "timeMs": total} for layer, total in totals.items()]
            (tmp_path / f"{name}{i}.json").write_text(json.dumps([{"count": 100}, *rows]))
        return sorted(tmp_path.glob(f"{name}*"))

    base = side("base", 1, "myl0_1")
    run("diff", "--base", *base, "--new", *side("same", 1, "myl3_7"))
    slow = side("slow", 1.5, "myl3_7")
    result = run("diff", "--base", *base, "--new", *slow, "--format", "json", status=1)
    rows = json.loads(result.stdout)["layers"]
    assert len(rows) == 5
    (slower,) = [row for row in rows if row["verdict"] == "slower"]
    assert slower["name"].startswith("block")
    assert slower["measured_change"] == near(0.5)
