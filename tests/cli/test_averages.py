"""What holds for every runtime whose profile is a small table."""

import csv
import io
import json

import pytest
from averages import (
    FIXTURES,
    PUBLIC_FILES,
    check_facts,
    diagnostics,
    near,
    summary_of,
    times,
    warnings,
)
from support import PUBLIC, layers, needs_public, run, summary, validate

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


LITERT_CSV = [
    ["node type", "first", "avg_ms", "%", "cdf%", "mem KB", "times called", "name"],
    ["CONV_2D", "9", "3", "75%", "75%", "0", "1", "[a]:0"],
    ["Copy (NC, X8)", "9", "1", "25%", "100%", "0", "1", "[b]:1"],
]
QNN_CSV = [
    "Msg Timestamp,Message,Time,Unit of Measurement,Timing Source,Event Level".split(",")
    + ["Event Identifier"],
    ["0", "NODE", "3000", "US", "BACKEND", "SUB-EVENT", "a"],
    ["0", "NODE", "1000", "US", "BACKEND", "SUB-EVENT", "b, c"],
    ["0", "EXECUTE", "5000", "US", "BACKEND", "ROOT", "QNN (execute) time"],
]
OPENVINO_CSV = [
    ["layerName", "execStatus", "layerType", "execType", "realTime (ms)", "cpuTime (ms)"],
    ["a", "EXECUTED", "Conv", "jit", "3", "7"],
    ["b;c", "EXECUTED", "Add", "jit", "1", "7"],
    ["Total", "", "", "", "4", "14"],
]
LITERT_END = "Timings (microseconds): count=3 curr=4000(all same)\n"
# The rows, the runtime's separator, the text after the table, and the layers that it holds.
CSV_TABLES = {
    "litert": (LITERT_CSV, ",", LITERT_END, [("[a]:0", "CONV_2D"), ("[b]:1", "Copy (NC, X8)")]),
    "qnn": (QNN_CSV, ",", "", [("a", None), ("b, c", None)]),
    "openvino": (OPENVINO_CSV, ";", "", [("a", "Conv"), ("b;c", "Add")]),
}


def as_csv(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def with_remarks(rows, column):
    return [
        [*row[:column], "checked" if i else "Remarks", *row[column:]] for i, row in enumerate(rows)
    ]


@pytest.mark.parametrize("runtime", CSV_TABLES)
def test_csv_columns_are_found_by_their_titles(runtime):
    rows, separator, end, expected = CSV_TABLES[runtime]
    moved = with_remarks([row[::-1] for row in rows], 1)
    # A spreadsheet splits the unquoted name, and pads the other rows to the same width.
    split = [separator.join(row).split(separator) for row in rows]
    padded = [row + [""] * (len(rows[0]) + 1 - len(row)) for row in split]
    for table in (as_csv(moved, separator), as_csv(with_remarks(padded, 99), "\t")):
        document = summary_of(table + end)
        assert layers(document, "name", "operator") == expected
        assert ([time for _, time in times(document)], warnings(document)) == ([3e6, 1e6], [])


@pytest.mark.parametrize("runtime", CSV_TABLES)
def test_an_unquoted_name_among_changed_columns_is_not_guessed(runtime):
    rows, separator, end, expected = CSV_TABLES[runtime]
    split = [separator.join(row).split(separator) for row in rows]
    changed = with_remarks(split, 7 if runtime == "qnn" else 1)
    document = summary_of(as_csv(changed, separator) + end)
    assert layers(document, "name", "operator") == expected[:1]
    assert "line 3 has more cells" in diagnostics(document)["damaged-profile"]


@pytest.mark.parametrize(
    ("runtime", "title"),
    [("litert", "times called"), ("qnn", "Unit of Measurement"), ("openvino", "layerName")],
)
def test_a_missing_csv_column_is_named(runtime, title):
    rows, separator, end, _ = CSV_TABLES[runtime]
    column = rows[0].index(title)
    table = as_csv([row[:column] + row[column + 1 :] for row in rows], separator) + end
    error = run("summary", "-", input=table.encode(), status=2).stderr
    assert f'line 1 has no column "{title}"' in error


def test_a_printed_table_with_another_column_is_read_by_its_titles_or_refused():
    log = (FIXTURES / "litert/2.14-resnet8-cpu.log").read_text()
    added = log.replace("[Name]", "[threads]\t[Name]").replace("        1\t", "1\t4\t")
    assert times(summary_of(added)) == times(summary_of(log))
    trtexec = (FIXTURES / "tensorrt/8.6.log").read_text()
    for changed, cause in [
        (log.replace("[Name]", "[Name]\t[threads]"), 'has a column after "[Name]"'),
        (trtexec.replace("Time(%)", "Time(%)   Max(ms)"), "line 11 has other columns"),
    ]:
        assert cause in run("summary", "-", input=changed.encode(), status=2).stderr
