"""Writes profiler reports as each generation of Arm NN prints them, its faults included.

Times are integers in nanoseconds. A run is a list of inferences, each a list of workloads.
"""

from dataclasses import dataclass, field

WALL = "Wall clock time"


@dataclass
class Workload:
    name: str
    time: int
    kernels: list[tuple[str, int]] = field(default_factory=list)
    sync: int | None = None  # The time of its child "Synchronize buffers".
    guid: int | None = None
    gap: int = 100  # Before it.


@dataclass
class Event:
    name: str
    guid: int | None = None
    slots: list[tuple[str, list[int]]] = field(default_factory=list)
    children: list["Event"] = field(default_factory=list)

    def child(self, position: int, name: str, guid: int | None = None) -> "Event":
        if position == len(self.children):
            self.children.append(Event(name, guid))
        return self.children[position]

    def file(self, values: list[tuple[str, int]], pad: bool = False) -> None:
        """Files by position. With `pad`, as from 22.11, missing kernels are taken to be first."""
        if not self.slots:
            self.slots = [(name, []) for name, _ in values]
        skipped = len(self.slots) - len(values) if pad and len(values) > 3 else 0
        for slot in self.slots[max(0, skipped - len(values)) : skipped]:
            slot[1].append(0)
        for slot, (_, value) in zip(self.slots[skipped:], values, strict=False):
            slot[1].append(value)


def microseconds(nanoseconds: int) -> str:
    sign = "-" if nanoseconds < 0 else ""
    return f"{sign}{abs(nanoseconds) // 1000}.{abs(nanoseconds) % 1000:03}000"


def build(
    run: list[list[Workload]], *, start: int = 5 * 10**12, wrap: bool = False, pad: bool = False
) -> Event:
    """Inferences are 1 ms apart, and end 100 ns after their last workload."""

    def wall(begin: int, time: int) -> list[tuple[str, int]]:
        ends = [(t + 2**31) % 2**32 - 2**31 if wrap else t for t in (begin, begin + time)]
        return [(WALL, time), (f"{WALL} (Start)", ends[0]), (f"{WALL} (Stop)", ends[1])]

    root = Event("inference_measurements")
    execute = root.child(0, "Execute")
    for workloads in run:
        now = start
        for position, workload in enumerate(workloads):
            now += workload.gap
            event = execute.child(position, workload.name, workload.guid)
            timer = "OpenClKernelTimer" if "Cl" in workload.name else "NeonKernelTimer"
            kernels = [(f"{timer}/{i}: {n}", t) for i, (n, t) in enumerate(workload.kernels)]
            event.file(kernels + wall(now, workload.time), pad)
            if workload.sync is not None:
                event.child(0, "Synchronize buffers").file(wall(now, workload.sync))
            now += workload.time
        execute.file(wall(start, now + 100 - start))
        root.file(wall(start, now + 100 - start))
        start = now + 100 + 10**6
    return root


def _values(values: list[int], tabs: str) -> str:
    rows = ",\n".join(f"{tabs}\t{microseconds(value)}" for value in values)
    return f'{tabs}"raw": [\n{rows}\n{tabs}],\n{tabs}"unit": "us"'


def _object(key: str, parts: list[str], tabs: str) -> str:
    return f'{tabs}"{key}": {{\n' + ",\n".join(parts) + f"\n{tabs}}}"


def _event(event: Event, tabs: str, serials: list[int]) -> str:
    serials[0] += 1
    suffix, inner = f"_#{serials[0]}", tabs + "\t"
    parts = [] if event.guid is None else [f'{inner}"GUID": "{event.guid}"']
    parts.append(f'{inner}"type": "Event"')
    for name, values in event.slots:
        fields = [f'{inner}\t"type": "Measurement"', _values(values, inner + "\t")]
        parts.append(_object(name + suffix, fields, inner))
    parts += [_event(child, inner, serials) for child in event.children]
    return _object(event.name + suffix, parts, tabs)


def _old_event(event: Event, tabs: str) -> str:
    inner = tabs + "\t"
    parts = [_values(values, inner) for name, values in event.slots if name == WALL]
    for name, values in event.slots:
        if not name.startswith(WALL):
            parts.append(_object(name, [_values(values, inner + "\t")], inner))
    parts += [_old_event(child, inner) for child in event.children]
    return _object("layer_measurements" if event.name == "Execute" else event.name, parts, tabs)


def render(root: Event, *, details: str = "", old: bool = False) -> str:
    """`old` is the shape of 18.08 to 19.05."""
    body = _old_event(root, "\t\t") if old else _event(root, "\t\t", [0])
    return f'{{\n\t"ArmNN": {{\n{details}{body}\n\t}}\n}}\n'


def report(run: list[list[Workload]], **options: int | bool) -> str:
    return render(build(run, **options))
