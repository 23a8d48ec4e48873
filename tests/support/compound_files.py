"""Small Word, PowerPoint and Outlook files, written from Microsoft's specifications."""

import struct
from dataclasses import dataclass

SECTOR = 512
SMALL_SECTOR = 64
END = 0xFFFFFFFE
NONE = 0xFFFFFFFF
FOLDER, STREAM, ROOT = 1, 2, 5


@dataclass
class Entry:
    name: str
    kind: int
    sibling: int = NONE
    child: int = NONE
    start: int = END
    size: int = 0

    def packed(self):
        name = f"{self.name}\0".encode("utf-16-le")
        links = (NONE, self.sibling, self.child)
        return struct.pack(
            "<64sHBB3I36xIQ", name, len(name), self.kind, 1, *links, self.start, self.size
        )


class Sectors:
    def __init__(self, size):
        self.size, self.data, self.links = size, b"", []

    def add(self, data):
        start, count = len(self.links), -(-len(data) // self.size)
        self.data += data.ljust(count * self.size, b"\0")
        self.links += [*range(start + 1, start + count), END]
        return start

    def table(self):
        links = self.links + [NONE] * (-len(self.links) % (SECTOR // 4))
        return struct.pack(f"<{len(links)}I", *links)


def compound(tree):
    """`tree` maps names to bytes, or to folders like itself. Up to 60 KB in all."""
    small, large = Sectors(SMALL_SECTOR), Sectors(SECTOR)
    root = Entry("Root Entry", ROOT)
    entries = [root]

    def add(parent, children):
        for name, value in children.items():
            entry = Entry(name, FOLDER, sibling=parent.child)
            parent.child = len(entries)
            entries.append(entry)
            if isinstance(value, dict):
                add(entry, value)
            else:
                entry.kind, entry.size = STREAM, len(value)
                entry.start = (small if len(value) < 4096 else large).add(value)

    add(root, tree)
    root.start, root.size = large.add(small.data), len(small.data)
    small_table = large.add(small.table())
    directory = large.add(b"".join(entry.packed() for entry in entries))
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<5I", 1, directory, 0, 4096, small_table)
    header += struct.pack("<4I", len(small.table()) // SECTOR, END, 0, len(large.links))
    return header.ljust(SECTOR, b"\xff") + large.data + large.table()


def doc(narrow, wide="", *, flags=0):
    """Two pieces, stored in the opposite order to that in which they are read."""
    header = struct.pack("<HH6xH", 0xA5EC, 0xC1, flags).ljust(1024, b"\0")
    narrow_start = len(header) + 2 * len(wide)
    pieces = struct.pack("<3I", 0, len(narrow), len(narrow) + len(wide))
    pieces += struct.pack("<2xI4xI2x", 2 * narrow_start | 0x40000000, len(header))
    return compound(
        {
            "WordDocument": header + wide.encode("utf-16-le") + narrow.encode("cp1252"),
            "0Table": struct.pack("<BH2xBI", 1, 2, 2, len(pieces)) + pieces,
        }
    )


def ppt(narrow, wide="", *, master="", token=0xE391C05F):
    def record(kind, data, options=0):
        return struct.pack("<HHI", options, kind, len(data)) + data

    slide = record(4008, narrow.encode("latin-1")) + record(4000, wide.encode("utf-16-le"))
    records = record(1016, record(4008, master.encode()), 0xF) + record(1006, slide, 0xF)
    return compound({"PowerPoint Document": records, "Current User": struct.pack("<12xI", token)})


def properties(values, header_size):
    """The streams of a message or attachment, from its properties by number."""
    streams, table = {}, bytes(header_size)
    for number, value in values.items():
        is_text = isinstance(value, str)
        kind, data = (0x1F, value.encode("utf-16-le")) if is_text else (0x102, value)
        streams[f"__substg1.0_{number:04X}{kind:04X}"] = data
        table += struct.pack("<HH4xQ", kind, number, len(data))
    return {**streams, "__properties_version1.0": table}


def msg(values, *, files=(), enclosed=None):
    attachments = [properties({0x3707: name, 0x3701: data}, 8) for name, data in files]
    if enclosed:
        attachments.append({**properties({}, 8), "__substg1.0_3701000D": properties(enclosed, 24)})
    folders = {f"__attach_version1.0_#{n:08X}": each for n, each in enumerate(attachments)}
    return compound({**properties(values, 32), **folders})
