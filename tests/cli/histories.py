"""What the tests of the history share: made-up profiles with known times, and the commands."""

import json
import random

from support import ROOT, run, validate

BUILDS = ROOT / "fixtures/history/builds"
MICROSECONDS = {f"layer{i}": 1000 + 100 * i for i in range(12)}
# The bytes of each store that add_builds has made, by its builds. Most tests begin with the same.
STORES = {}


def write_profile(path, layers, between=100, backends=None, shapes=None):
    """Writes four inferences as ONNX Runtime does. `layers` maps names to microseconds."""
    generator, events, now = random.Random(path.name), [], 1000

    def event(category, name, start, duration, **arguments):
        common = {"pid": 1, "tid": 1, "dur": duration, "ts": start, "ph": "X"}
        events.append({"cat": category, **common, "name": name, "args": arguments})

    for _ in range(4):
        start = now
        for i, (name, time) in enumerate(layers.items()):
            duration = round(time * generator.uniform(0.995, 1.005))
            event(
                *("Node", f"{name}_kernel_time", now + 1, duration),
                op_name="Conv",
                node_index=str(i),
                provider=(backends or {}).get(name, "CPU") + "ExecutionProvider",
                input_type_shape=[{"float": (shapes or {}).get(name, [1, 8])}],
            )
            now += duration
        now += round(between)
        event("Session", "model_run", start, now - start)
        now += 50
    path.write_text("[\n" + ",\n".join(map(json.dumps, events)) + "\n]\n")
    return path


def add(store, build, *arguments, **options):
    return run("history", "add", store, "--build", build, *arguments, **options)


def make_runs(folder, build, layers=MICROSECONDS, count=3, **options):
    return [write_profile(folder / f"{build}-{i}.json", layers, **options) for i in range(count)]


def add_builds(store, *builds):
    """Makes a store of builds b0, b1 … Each is its layers, or those and write_profile's options."""
    for i, build in enumerate(builds):
        layers, options = build if isinstance(build, tuple) else (build, {})
        so_far = repr(builds[: i + 1])
        if so_far in STORES:
            store.write_bytes(STORES[so_far])
        else:
            add(store, f"b{i}", *make_runs(store.parent, f"b{i}", layers, **options))
            STORES[so_far] = store.read_bytes()
    return store


def show(store, *arguments):
    return json.loads(run("history", "show", store, "--format", "json", *arguments).stdout)


def listed(store):
    document = validate(json.loads(run("history", "list", store, "--format", "json").stdout))
    return {series["name"]: series["builds"] for series in document["series"]}


def ids(store):
    return {name: [build["id"] for build in builds] for name, builds in listed(store).items()}
