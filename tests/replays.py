"""Small made-up `.rep` files, written here from the format's description."""

import struct
import zlib

import dclimplode

PLAYERS = (("Alpha", 2, 2), ("Beta", 0, 2))


def chat(frame, slot, text, saver=0, encoding="cp949"):
    return frame, bytes([saver, 0x5C, slot]) + text.encode(encoding).ljust(80, b"\0")


def leave(frame, player, reason=1):
    return frame, bytes([player, 0x57, reason])


def production(player):
    return [(100 + n, bytes([player, 0x1F, 64, 0])) for n in range(6)]


def _implode(chunk):
    packer = dclimplode.compressobj(dclimplode.CMP_BINARY, 4096)
    return packer.compress(chunk) + packer.flush()


def _section(data, compress):
    chunks = [data[at : at + 8192] for at in range(0, len(data), 8192)]
    packed = [min(chunk, compress(chunk), key=len) for chunk in chunks]
    body = b"".join(struct.pack("<I", len(chunk)) + chunk for chunk in packed)
    return struct.pack("<II", ~zlib.crc32(data) & 0xFFFFFFFF, len(chunks)) + body if data else b""


def replay_bytes(
    commands=(),
    players=PLAYERS,
    version="legacy",
    frames=9000,
    title="Python",
    game_type=2,
    seed=1_400_000_000,
    scenario=b"VER \2\0\0\0\xce\0",
):
    """`players` are name, race and control (1 is the computer). `commands` are frame and bytes."""
    encoding = "cp949" if version == "legacy" else "utf-8"
    header = bytearray(633)
    struct.pack_into("<BI3xI8s", header, 0, 1, frames, seed, b"\x08" * 8)
    struct.pack_into("<HH4xH", header, 0x34, 128, 96, game_type)
    struct.pack_into("26s", header, 0x61, title.encode(encoding))
    for slot, (name, race, control) in enumerate(players):
        struct.pack_into("<IIBBB25s", header, 0xA1 + 36 * slot, slot, slot, control, race, 0, name.encode(encoding))
    stream = b"".join(struct.pack("<IB", frame, len(body)) + body for frame, body in sorted(commands))
    compress = _implode if version == "legacy" else zlib.compress
    magic = _section(b"seRS", compress) + bytes(4) if version == "1.21+" else _section(b"reRS", compress)
    sections = [bytes(header), struct.pack("<I", len(stream)), stream, struct.pack("<I", len(scenario)), scenario]
    data = magic + b"".join(_section(section, compress) for section in sections)
    if version == "1.21+":
        limits = _section(struct.pack("<7I", 10000, 5000, 1000, 3400, 400, 4000, 5000), compress)
        data += b"LMTS" + struct.pack("<I", len(limits)) + limits
    return data
