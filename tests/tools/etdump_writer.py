"""Writes ETDump files for the tests, with the layout of FlatBuffers spelt out."""

import struct

# A table maps a field's position to a string, a table, a list of tables, or a packed number.
Table = dict[int, "str | bytes | Table | list[Table]"]


def event(name: str, start: int, end: int, instruction: int = 0) -> Table:
    times = {6: struct.pack("<Q", start), 7: struct.pack("<Q", end)}
    return {0: {0: name, 2: struct.pack("<i", instruction), **times}}


def delegate_event(name: str | int, start: int, end: int, instruction: int) -> Table:
    fields = event("", start, end, instruction)[0]
    del fields[0]
    return {0: fields | ({4: name} if isinstance(name, str) else {3: struct.pack("<i", name)})}


def kernel(name: str, start: int, end: int, instruction: int) -> list[Table]:
    """The two events of a kernel. The outer one is 10 ticks longer at each end."""
    return [
        event(f"native_call_{name}.out", start, end, instruction),
        event("OPERATOR_CALL", (start - 10) % 2**64, end + 10, instruction),
    ]


def _append(buffer: bytearray, value: "str | Table | list[Table]") -> int:
    """Appends the value and then all that it points to. Returns its position."""
    buffer.extend(bytes(-len(buffer) % 8))
    start = len(buffer)
    slots = []
    if isinstance(value, str):
        buffer.extend(struct.pack("<I", len(value.encode())) + value.encode() + b"\0")
    elif isinstance(value, list):
        buffer.extend(struct.pack("<I", len(value)) + bytes(4 * len(value)))
        slots = [(start + 4 + 4 * i, table) for i, table in enumerate(value)]
    else:
        # Every field gets eight bytes, so all are aligned.
        places = [8 + 8 * i if i in value else 0 for i in range(10)]
        buffer.extend(struct.pack("<12H", 24, 88, *places))
        start = len(buffer)
        buffer.extend(struct.pack("<i", 24) + bytes(84))
        for position, field in value.items():
            at = start + places[position]
            if isinstance(field, bytes):
                buffer[at : at + len(field)] = field
            else:
                slots.append((at, field))
    for at, inner in slots:
        struct.pack_into("<I", buffer, at, _append(buffer, inner) - at)
    return start


def etdump(*blocks: tuple[str, list[Table]]) -> bytes:
    buffer = bytearray(bytes(8) + b"ED00")
    root = _append(buffer, {1: [{0: name, 3: events} for name, events in blocks]})
    struct.pack_into("<II", buffer, 0, len(buffer) - 4, root - 4)
    return bytes(buffer)
