"""The container of a `.rep`: sections, each with a checksum and cut into separately compressed chunks."""

import struct
import zlib
from collections.abc import Iterable

import dclimplode

CHUNK_BYTES = 8192
MAX_SECTION_BYTES = 32 << 20
"""The commands of a tournament game between two very busy bots take about 10 MB."""
_ZLIB_START = b"\x78"


class DamageError(ValueError):
    """The bytes are not what the format requires."""


def _checksum(data: bytes) -> int:
    return zlib.crc32(data) ^ 0xFFFFFFFF


class Sections:
    """Reads sections in order. The file does not state their sizes, so the caller does."""

    def __init__(self, data: bytes, position: int = 0) -> None:
        self._data = data
        self.position = position
        self.saw_zlib = False

    def take(self, size: int) -> bytes:
        self.position += size
        if self.position > len(self._data):
            raise DamageError("it ends too early")
        return self._data[self.position - size : self.position]

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def section(self, size: int) -> bytes:
        if size > MAX_SECTION_BYTES:
            raise DamageError(f"it claims a section of {size:,} bytes, and the limit is {MAX_SECTION_BYTES:,}")
        if not size:
            return b""
        checksum, count = self.number(), self.number()
        starts = range(0, size, CHUNK_BYTES)
        if count != len(starts):
            raise DamageError("a section has the wrong number of chunks")
        data = b"".join([self._chunk(min(CHUNK_BYTES, size - start)) for start in starts])
        if _checksum(data) != checksum:
            raise DamageError("a section fails its checksum")
        return data

    def sized_section(self) -> bytes:
        """A section whose size stands in the section before it."""
        return self.section(int.from_bytes(self.section(4), "little"))

    def skip_sized_section(self) -> None:
        """Step over what `sized_section` would read, without unpacking it."""
        if self.section(4) != bytes(4):
            self.number()
            for _ in range(self.number()):
                self.take(self.number() or len(self._data))

    def _chunk(self, size: int) -> bytes:
        length = self.number()
        if not 0 < length <= CHUNK_BYTES + 64:  # zlib may lengthen what it cannot compress.
            raise DamageError("a chunk has an impossible length")
        packed = self.take(length)
        if length == size:
            return packed
        try:
            if packed.startswith(_ZLIB_START):
                self.saw_zlib = True
                chunk = zlib.decompressobj().decompress(packed, size + 1)
            else:
                chunk = dclimplode.decompressobj_blast().decompress(packed)
        except (zlib.error, RuntimeError) as error:
            raise DamageError("a chunk cannot be decompressed") from error
        if len(chunk) != size:
            raise DamageError("a chunk unpacks to the wrong size")
        return chunk


def pack(sections: Iterable[bytes]) -> bytes:
    """Sections with their chunks stored as they are, which every version of the game accepts."""
    parts = []
    for data in sections:
        chunks = [data[start : start + CHUNK_BYTES] for start in range(0, len(data), CHUNK_BYTES)]
        parts.append(struct.pack("<II", _checksum(data), len(chunks)))
        parts += [struct.pack("<I", len(chunk)) + chunk for chunk in chunks]
    return b"".join(parts)


def sized(data: bytes) -> list[bytes]:
    """The two sections that `Sections.sized_section` reads."""
    return [struct.pack("<I", len(data)), data]
