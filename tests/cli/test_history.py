"""`history show` and `diff --history`: the right build and layer, and no other."""

import csv
import gzip
import io
import json
import random
import re
import sys

import pytest
from histories import BUILDS, MICROSECONDS, add, add_builds, make_runs, show
from support import CAPTURES, INFERLAP, ROOT, TOOLS, run, summary, validate

sys.path.append(str(TOOLS))
from history_series import SeriesMaker

SAME = MICROSECONDS
NOISE = sorted((ROOT / "fixtures/noise").glob("*.bin.gz"))


def scaled(factor, names=SAME):
    return {name: time * (factor if name in names else 1) for name, time in SAME.items()}


def found(document):
    return [(change["build"], change["layer"]) for change in document["changes"]]


def of_layers(document):
    return [place for place in found(document) if place[1] is not None]


def events(document):
    return [(event["build"], event["kind"], event["layer"]) for event in document["events"]]


def diff(store, *arguments, status):
    result = run("diff", "--history", store, "--format", "json", *arguments, status=status)
    return validate(json.loads(result.stdout))


@pytest.fixture(scope="module")
def real_builds(tmp_path_factory):
    """From b07 on, block1/depthwise has a 5x5 kernel."""
    store = tmp_path_factory.mktemp("real") / "history.db"
    for build in ("b01", "b03", "b05", "b07", "b09"):
        link = f"https://example.com/{build}"
        add(store, build, "--link", link, *sorted(BUILDS.glob(f"{build}-*")))
    return store


@pytest.fixture(scope="module")
def real_history(real_builds):
    return validate(show(real_builds))


@pytest.fixture(scope="module")
def newest_runs():
    """What `summary` says of each run of the newest real build."""
    return [summary(path)["networks"][0] for path in BUILDS.glob("b09-*")]


@pytest.fixture(scope="module")
def noise(tmp_path_factory):
    store = tmp_path_factory.mktemp("noise") / "history.db"
    return store, SeriesMaker(INFERLAP, store, NOISE[::2])


def test_real_builds_name_the_build_and_the_layer(real_history):
    document = real_history
    assert [(build["id"], build["runs"]) for build in document["builds"]] == [
        (f"b0{i}", 5) for i in (1, 3, 5, 7, 9)
    ]
    assert of_layers(document) == [("b07", "block1/depthwise")]
    assert {build for build, _ in found(document)} == {"b07"}
    change = document["changes"][-1]
    assert 25 / 9 * 0.7 < 1 + change["change"] < 25 / 9 * 1.3
    assert (change["kind"], change["share"]) == ("step", 1)
    assert document["events"] == document["machine_changes"] == []


def test_every_format_tells_the_same_change(real_builds, real_history, tmp_path):
    change = real_history["changes"][-1]
    size = f"+{change['change'] * 100:.0f}%"
    table = run("history", "show", real_builds).stdout
    rows = [line.split() for line in table.splitlines()]
    assert ["b07", "block1/depthwise", size] in [row[:3] for row in rows]
    (trend,) = [row[3] for row in rows if row[:1] == ["block1/depthwise"]]
    assert set(trend[:3]) <= set("▁▂") and set(trend[3:]) <= set("▇█") and len(trend) == 5

    for name in ("out.md", "out.csv", "out.html"):
        run("history", "show", real_builds, "-o", tmp_path / name)
    markdown = (tmp_path / "out.md").read_text()
    assert f"| b07 | block1/depthwise | {size} |" in markdown
    assert "[b07](https://example.com/b07)" in markdown
    records = list(csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text())))
    assert len(records) == 5 * (22 + 1)
    (record,) = [each for each in records if each["kind"] and each["layer"]]
    assert (record["build"], record["layer"]) == ("b07", "block1/depthwise")
    assert float(record["change"]) == pytest.approx(change["change"])
    assert '"kind":"history"' in (tmp_path / "out.html").read_text()


def test_measured_times_are_the_summaries(real_history, newest_runs):
    (layer,) = [each for each in real_history["layers"] if each["name"] == "stem"]
    medians = sorted(
        row["per_inference_ns"]
        for network in newest_runs
        for row in network["layers"]
        if row["name"] == "stem"
    )
    assert layer["measured_ns"][-1] == pytest.approx(medians[2], rel=1e-6)


@pytest.mark.parametrize("name", ["two-callers", "control-flow"])
def test_one_run_shows_the_medians_of_its_summary(tmp_path, name):
    path, store = ROOT / f"fixtures/onnxruntime/{name}.json.gz", tmp_path / "h.db"
    add(store, "b0", path)
    (network,) = summary(path)["networks"]
    medians = [network["inferences"]["median_ns"]]
    medians += [row["per_inference_ns"] for row in network["layers"]]
    document = show(store)
    courses = [document["networks"][0]["inference"], *document["layers"]]
    assert [course["usual_ns"][0] for course in courses] == pytest.approx(medians, abs=1)
    (shown,) = re.findall(r"^inference +median (\S+ \S+)", run("summary", path).stdout, re.M)
    for form in ("table", "markdown"):
        text = run("history", "show", store, "--format", form).stdout
        assert re.search(rf"whole inference\W+{shown}", text)


def test_a_change_ends_at_the_newest_builds_median(real_history, newest_runs):
    rows = [
        row for each in newest_runs for row in each["layers"] if row["name"] == "block1/depthwise"
    ]
    whole, layer = real_history["changes"]
    for change, medians in [
        (whole, [each["inferences"]["median_ns"] for each in newest_runs]),
        (layer, [row["per_inference_ns"] for row in rows]),
    ]:
        assert change["after_ns"] == pytest.approx(sorted(medians)[2], rel=1e-6)
        assert change["after_ns"] / change["before_ns"] == pytest.approx(1 + change["change"])


def test_the_version_1_store_still_opens(tmp_path):
    """Its ONNX Runtime series is loaded, then quiet, then has a 7x7 kernel in one layer."""
    store = tmp_path / "history.db"
    store.write_bytes(gzip.decompress((ROOT / "fixtures/history/version-1.db.gz").read_bytes()))
    document = validate(show(store, "--series", "onnxruntime"))
    slow = "/features/features.3/conv/conv.1/conv.1.2/Clip_output_0_nchwc"
    assert of_layers(document) == [("slow-1", slow)]
    assert {build for build, _ in found(document)} == {"slow-1"}
    assert document["changes"][-1]["change"] == pytest.approx(2.3, abs=0.3)
    assert document["builds"][0] == {
        "id": "loaded-1",
        "runs": 3,
        "time": "2026-03-01T00:00:00Z",
        "link": "https://example.com/loaded-1",
        "labels": {"machine": "loaded"},
    }
    assert all(show(store, "--series", name)["layers"] for name in ("averages", "damaged"))

    new = sorted((ROOT / "fixtures/gate/onnxruntime").glob("base-*"))
    comparison = diff(store, "--series", "onnxruntime", "--new", *new, status=0)
    assert (comparison["layers"][0]["name"], comparison["layers"][0]["verdict"]) == (slow, "faster")
    add(store, "next", "--series", "onnxruntime", *new)
    assert of_layers(show(store, "--series", "onnxruntime"))[-1] == ("next", slow)


def test_real_noise_is_no_change(noise):
    store, maker = noise
    generator = random.Random(1)
    for i in range(12):
        maker.make(f"same{i}", maker.draw(generator, 10, (1, 2, 3, 5)[i % 4]))
        assert found(show(store, "--series", f"same{i}")) == []


def test_creep_is_found_in_real_noise(noise):
    store, maker = noise
    large, builds = maker.ranked[1], maker.draw(random.Random(1), 15, 5)
    maker.make("creep", builds, lambda build, layer: 1.02**build if layer == large else 1)
    (change,) = [each for each in show(store, "--series", "creep")["changes"] if each["layer"]]
    assert (change["layer"], change["kind"], change["last_build"]) == (large, "creep", "14")
    assert change["change"] == pytest.approx(1.02**14 - 1, abs=0.04)


def test_a_long_series_has_its_steps_and_its_slow_creep(noise):
    store, maker = noise
    first, second, third = maker.ranked[:3]

    def factor(build, layer):
        creep = 1.002 ** max(build - 50, 0)
        return {
            first: 1.3 if build >= 90 else 1,
            second: 2 if build == 33 else 1,
            third: creep,
        }.get(layer, 1)

    maker.make("long", maker.draw(random.Random(1), 150, 2), factor)
    changes = [each for each in show(store, "--series", "long")["changes"] if each["layer"]]
    steps = [(each["build"], each["layer"]) for each in changes if each["kind"] == "step"]
    assert steps == [("33", second), ("34", second), ("90", first)]
    (creep,) = [each for each in changes if each["kind"] == "creep"]
    assert creep["layer"] == third and creep["change"] == pytest.approx(1.002**99 - 1, abs=0.03)
    assert of_layers(show(store, "--series", "long", "--last", "40"))[0][1] == third


def test_sizes_and_shares(tmp_path):
    changed = SAME | {"layer0": 4000, "layer10": 1000}
    store = add_builds(tmp_path / "h.db", SAME, SAME, changed)
    whole, slower, faster = show(store)["changes"]
    assert [each["layer"] for each in (whole, slower, faster)] == [None, "layer0", "layer10"]
    total = sum(SAME.values()) + 100
    keys = ("change", "share", "of_inference", "before_ns", "after_ns")
    for change, values in [
        (slower, (3, 0.75, 3000 / total, 1e6, 4e6)),
        (faster, (-0.5, 0.25, -1000 / total, 2e6, 1e6)),
    ]:
        assert [change[key] for key in keys] == pytest.approx(values, rel=0.02)
    assert whole["change"] == pytest.approx(2000 / total, rel=0.05)

    assert of_layers(show(store, "--threshold", "150%")) == [("b2", "layer0")]
    assert of_layers(show(store, "--min-impact", "10%")) == [("b2", "layer0")]
    assert of_layers(show(store, "--ignore", "layer?")) == [("b2", "layer10")]
    settings = tmp_path / "gate.json"
    settings.write_text('{"layers": [{"match": "layer0", "threshold": "400%"}]}')
    assert of_layers(show(store, "--settings", settings)) == [("b2", "layer10")]
    assert "matches no layer" in run("history", "show", store, "--ignore", "typo").stderr


def test_a_faster_runner_is_a_change_of_machine(tmp_path):
    faster = (scaled(0.5), {"between": 50})
    slower_layer = (scaled(0.5) | {"layer3": SAME["layer3"]}, {"between": 50})
    document = show(add_builds(tmp_path / "h.db", SAME, SAME, faster, faster, slower_layer))
    (machine,) = document["machine_changes"]
    assert machine["build"] == "b2" and machine["change"] == pytest.approx(-0.5, abs=0.01)
    assert of_layers(document) == [("b4", "layer3")]
    assert {build for build, _ in found(document)} == {"b4"}
    # Times are those of the newest machine.
    assert document["changes"][-1]["before_ns"] == pytest.approx(650e3, rel=0.02)


def test_a_change_in_most_layers_is_not_blamed_on_the_others(tmp_path):
    most = list(SAME)[4:]
    document = show(add_builds(tmp_path / "h.db", SAME, SAME, *[scaled(1.5, most)] * 2))
    assert sorted(of_layers(document)) == sorted(("b2", name) for name in most)
    assert all(change["change"] > 0 for change in document["changes"])
    assert document["machine_changes"] == []


def test_new_shapes_in_every_layer_are_no_change_of_machine(tmp_path):
    larger = (scaled(2), {"shapes": dict.fromkeys(SAME, [2, 8])})
    document = show(add_builds(tmp_path / "h.db", SAME, SAME, larger))
    assert len(of_layers(document)) == len(SAME) and document["machine_changes"] == []
    assert [each["what"] for each in document["changes"][-1]["differences"]] == ["shapes"]


def test_time_between_the_layers_changes_the_whole_inference_alone(tmp_path):
    document = show(add_builds(tmp_path / "h.db", SAME, SAME, (SAME, {"between": 5000})))
    assert found(document) == [("b2", None)]


def test_changes_at_most_builds_are_not_taken_for_noise(tmp_path):
    builds = [scaled(factor, ["layer5"]) for factor in (1, 2, 1.4, 3, 1, 1.8)]
    document = show(add_builds(tmp_path / "h.db", *builds))
    assert of_layers(document) == [(f"b{i}", "layer5") for i in range(1, 6)]


def test_small_steps_add_up(tmp_path):
    builds = [scaled(1.03**i, ["layer5"]) for i in range(6)]
    (change,) = show(add_builds(tmp_path / "h.db", *builds))["changes"]
    assert (change["layer"], change["kind"]) == ("layer5", "creep")
    assert change["change"] == pytest.approx(1.03**5 - 1, abs=0.015)


def test_layers_are_followed_through_changes_of_the_network(tmp_path):
    renamed = {("new4" if name == "layer4" else name): time for name, time in SAME.items()}
    grown = renamed | {"extra": 3000}
    moved = (grown | {"new4": 2800}, {"backends": {"new4": "Xnnpack"}})
    store = add_builds(tmp_path / "h.db", SAME, renamed, grown, moved, SAME)
    document = validate(show(store))
    assert events(document) == [
        ("b1", "renamed", "layer4"),
        ("b2", "added", "extra"),
        ("b3", "moved", "layer4"),
        ("b4", "renamed", "layer4"),
        ("b4", "moved", "layer4"),
        ("b4", "removed", "extra"),
    ]
    assert (document["events"][0]["from"], document["events"][0]["to"]) == ("layer4", "new4")
    assert of_layers(document) == [("b3", "layer4"), ("b4", "layer4")]
    assert ("b2", None) in found(document)
    assert document["changes"][-1]["share"] == pytest.approx(1400 / 4400, rel=0.03)
    (extra,) = [layer for layer in document["layers"] if layer["name"] == "extra"]
    assert extra["removed"] and extra["builds"] == [2, 3]
    table = run("history", "show", store, "--top", "0").stdout
    assert "··▁▁·" in table and "layer4 was renamed to new4." in table


def test_few_layers_are_judged_as_measured(tmp_path):
    small = {"a": 1000, "b": 2000}
    store = add_builds(tmp_path / "h.db", small, small, small | {"b": 4000})
    document = show(store)
    assert of_layers(document) == [("b2", "b")] and document["networks"][0]["machine"] is None
    assert "too few layers" in run("history", "show", store).stdout


def test_another_model_in_the_series_is_another_network(tmp_path):
    store = add_builds(tmp_path / "h.db", SAME)
    add(store, "other", CAPTURES / "two-threads.bin")
    document = validate(show(store))
    assert sorted(events(document)) == [("other", "added", None)] * 2 + [("other", "removed", None)]
    assert found(document) == []


def test_diff_takes_the_builds_since_the_last_change(tmp_path):
    slow = scaled(2, ["layer2"])
    store = add_builds(tmp_path / "h.db", SAME, SAME, slow, slow)
    before = store.read_bytes()
    document = diff(store, "--new", *make_runs(tmp_path, "good", slow), status=0)
    assert document["base_runs"] == [f"b{b}/b{b}-{i}.json" for b in (2, 3) for i in range(3)]
    assert "layer2 became slower at b2" in document["notes"][0]["message"]

    bad = make_runs(tmp_path, "bad", slow | {"layer7": 2500})
    document = diff(store, "--new", *bad, status=1)
    assert [layer["name"] for layer in document["layers"] if layer["fails"]] == ["layer7"]
    assert store.read_bytes() == before
    run("diff", "--history", store, "--new", *bad, "-o", store, "--format", "json", status=2)

    again = run("diff", "--history", store, *make_runs(tmp_path, "b3", slow))
    assert "in the history already, in build b3" in again.stderr


def test_stored_runs_judge_as_their_files_do(tmp_path):
    base, new = sorted(BUILDS.glob("b05-*")), sorted(BUILDS.glob("b07-*"))
    add(tmp_path / "h.db", "base", *base)
    stored = diff(tmp_path / "h.db", "--new", *new, status=1)
    direct = json.loads(
        run("diff", "--base", *base, "--new", *new, "--format", "json", status=1).stdout
    )

    def leaves(value):
        if isinstance(value, dict | list):
            items = value.values() if isinstance(value, dict) else value
            return [leaf for item in items for leaf in leaves(item)]
        return [value]

    for key in ("layers", "networks"):
        assert leaves(stored[key]) == pytest.approx(leaves(direct[key]), rel=1e-3, abs=1e-3)


def test_a_damaged_run_is_left_out_of_the_base(tmp_path):
    store = tmp_path / "h.db"
    cut = tmp_path / "cut.bin"
    cut.write_bytes(gzip.decompress(NOISE[0].read_bytes())[:-30001])
    add(store, "b0", cut)
    assert diff(store, "--new", NOISE[1], status=3)["verdict"] == "inconclusive"
    add(store, "b0", NOISE[2])
    document = diff(store, "--new", NOISE[1], status=(0, 3))
    assert document["base_runs"] == [f"b0/{NOISE[2].name}"]
    assert "leaves out 1 run that lost data" in document["notes"][0]["message"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--history", "none.db", "--new", NOISE[0]], "there is no such store"),
        (["--history", "h.db", "--base", NOISE[0], "--new", NOISE[1]], "excludes"),
        (["--series", "s", NOISE[0], NOISE[1]], "requires --history"),
    ],
)
def test_wrong_uses_of_diff(tmp_path, arguments, cause):
    assert cause in run("diff", *arguments, status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())
