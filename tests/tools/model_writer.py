"""Writes small .onnx and .tflite files, with nothing but the formats' own rules."""

import struct
from dataclasses import dataclass
from itertools import accumulate
from math import prod

Shape = list[int]


def varint(number: int) -> bytes:
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def header(number: int, length: int) -> bytes:
    return varint(number * 8 + 2) + varint(length)


def field(number: int, value: int | str | bytes | list) -> bytes:
    if isinstance(value, list):
        return b"".join(field(number, each) for each in value)
    if isinstance(value, int):
        return varint(number * 8) + varint(value)
    content = value.encode() if isinstance(value, str) else value
    return header(number, len(content)) + content


def onnx_node(op: str, inputs: list[str], output: str, name: str = "", **attributes) -> bytes:
    def attribute(key: str, value: int | str | list[int]) -> bytes:
        return field(1, key) + field({int: 3, str: 4, list: 8}[type(value)], value)

    listed = [attribute(*each) for each in attributes.items()]
    return field(1, inputs) + field(2, output) + field(3, name) + field(4, op) + field(5, listed)


def onnx_weights(name: str, shape: Shape) -> bytes:
    """Floats, without their values."""
    return field(1, shape) + field(2, 1) + field(8, name)


def onnx_graph(nodes: list[bytes], inputs: dict[str, Shape], weights: dict[str, Shape]) -> bytes:
    def described(name: str, shape: Shape) -> bytes:
        sizes = [field(1, size) if size >= 0 else field(2, "open") for size in shape]
        return field(1, name) + field(2, field(1, field(1, 1) + field(2, field(1, sizes))))

    return (
        field(1, nodes)
        + field(5, [onnx_weights(*each) for each in weights.items()])
        + field(11, [described(*each) for each in inputs.items()])
    )


def onnx_model(nodes: list[bytes], inputs: dict[str, Shape], weights: dict[str, Shape]) -> bytes:
    return field(1, 8) + field(7, onnx_graph(nodes, inputs, weights))


def write_heavy_onnx(path, graph: bytes, weight_bytes: int, pieces: int = 100) -> None:
    """The weights are holes in the file, and take no room on disk."""
    size = weight_bytes // pieces
    heads = [onnx_weights(f"heavy{i}", [size // 4]) + header(9, size) for i in range(pieces)]
    heads = [header(5, len(head) + size) + head for head in heads]
    with open(path, "wb") as out:
        out.write(field(1, 8) + header(7, sum(map(len, heads)) + size * pieces + len(graph)))
        for head in heads:
            out.write(head)
            out.seek(size, 1)
        out.write(graph)


@dataclass
class Hole:
    """A list of so many bytes, which lies after all the rest and is never written."""

    size: int


def flatbuffer(root: dict) -> tuple[bytes, dict[int, int]]:
    """A dict is a table by field number. Returns the bytes, and the lengths to write by offset."""
    out = bytearray(b"\0\0\0\0TFL3")
    waiting: list[tuple[int, object]] = [(0, root)]
    holes = []

    def append(values: list) -> None:
        for value in values:
            if not isinstance(value, int):
                waiting.append((len(out), value))
            out.extend(struct.pack("<i", value if isinstance(value, int) else 0))

    for place, value in waiting:
        if isinstance(value, Hole):
            holes.append((place, value.size))
            continue
        if isinstance(value, dict):
            slots = [0] * (max(value, default=0) // 2 * 2 + 2)
            for position, number in enumerate(value):
                slots[number] = 4 + 4 * position
            out += struct.pack(
                f"<{len(slots) + 2}H", 4 + 2 * len(slots), 4 + 4 * len(value), *slots
            )
        struct.pack_into("<I", out, place, len(out) - place)
        if isinstance(value, dict):
            append([4 + 2 * len(slots), *value.values()])
        elif isinstance(value, str):
            append([len(value.encode())])
            out += value.encode() + bytes(4 - len(value.encode()) % 4)
        else:
            append([len(value), *value])
    starts = list(accumulate((size + 4 for _, size in holes), initial=len(out)))
    for (place, _), start in zip(holes, starts, strict=False):
        struct.pack_into("<I", out, place, start - place)
    return bytes(out), dict(zip(starts, [*(size for _, size in holes), 0], strict=True))


class Tflite:
    """Each operator makes one tensor, whose number it returns."""

    CODES = {
        "ADD": 0, "AVERAGE_POOL_2D": 1, "CONV_2D": 3, "DEPTHWISE_CONV_2D": 4, "FULLY_CONNECTED": 9,
        "RESHAPE": 22, "SOFTMAX": 25, "TRANSPOSE_CONV": 67, "BATCH_MATMUL": 126, "GELU": 150,
    }  # fmt: skip

    def __init__(self, shape: Shape, names: list[str] | None = None) -> None:
        self.names = names
        self.tensors = [{0: shape, 3: "input"}]
        self.operators: list[dict] = []

    def weights(self, *shape: int) -> int:
        self.tensors.append({0: list(shape), 3: "weights"})
        return len(self.tensors) - 1

    def add(self, op: str, inputs: list[int], shape: Shape, options: dict | None = None) -> int:
        index = len(self.operators)
        self.tensors.append({0: shape, 3: self.names[index] if self.names else f"t{index}"})
        operator = {0: list(self.CODES).index(op), 1: inputs, 2: [len(self.tensors) - 1]}
        self.operators.append(operator | ({4: options} if options else {}))
        return len(self.tensors) - 1

    def conv(self, source: int, channels: int, window: int, stride: int, relu: bool) -> int:
        _, height, width, inputs = self.tensors[source][0]
        operands = [source, self.weights(channels, window, window, inputs), self.weights(channels)]
        shape = [1, height // stride, width // stride, channels]
        return self.add("CONV_2D", operands, shape, {1: stride, 2: stride, 3: int(relu)})

    def write(self, path, weight_bytes: int = 0, pieces: int = 100):
        codes = [{0: min(code, 127), 3: code} for code in self.CODES.values()]
        graph = {0: self.tensors, 1: [0], 2: [len(self.tensors) - 1], 3: self.operators}
        size = weight_bytes // pieces // 4 * 4
        buffers = [{0: Hole(size)} for _ in range(pieces if size else 0)]
        content, lengths = flatbuffer({0: 3, 1: codes, 2: [graph], 4: [{}, *buffers]})
        with open(path, "wb") as out:
            out.write(content)
            for offset, length in lengths.items():
                out.seek(offset)
                out.write(struct.pack("<I", length))
        return path


def resnet8(names: list[str] | None = None) -> Tflite:
    """The layers and sizes of MLPerf Tiny's image classifier."""
    model = Tflite([1, 32, 32, 3], names)
    last = model.conv(0, 16, 3, 1, relu=True)
    for channels, stride in (16, 1), (32, 2), (64, 2):
        inner = model.conv(model.conv(last, channels, 3, stride, True), channels, 3, 1, False)
        shortcut = last if stride == 1 else model.conv(last, channels, 1, stride, False)
        last = model.add("ADD", [shortcut, inner], model.tensors[inner][0], {0: 1})
    last = model.add("AVERAGE_POOL_2D", [last], [1, 1, 1, 64], {0: 1, 1: 8, 2: 8, 3: 8, 4: 8})
    last = model.add("RESHAPE", [last], [1, prod(model.tensors[last][0])])
    last = model.add("FULLY_CONNECTED", [last, model.weights(10, 64), model.weights(10)], [1, 10])
    model.add("SOFTMAX", [last], [1, 10])
    return model
