"""A store in a file that travels. Its header carries a checksum of all the rest."""

import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from engine.errors import PrattleError, StoreError
from engine.stores.paged import PagedStore

# Two fields of SQLite's header are left to applications. Format 1 files have zero in both.
_CHECKSUM, _APPLICATION = slice(60, 64), slice(68, 72)
_PRATTLE, _UNSET = b"Prtl", bytes(4)
_HEADER = 100


@contextmanager
def writing(file: Path, *, replace: bool) -> Iterator[PagedStore]:
    """The file appears only if the block succeeds."""
    if file.exists() and not replace:
        raise PrattleError(f"{file} exists. Choose another name, or add --replace.")
    if not file.parent.is_dir():
        raise PrattleError(f"There is no folder {file.parent}.")
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        with closing(PagedStore(partial := Path(folder, file.name))) as store:
            yield store
        header = _header(partial)
        header[_APPLICATION] = _PRATTLE
        header[_CHECKSUM] = _checksum(header, partial)
        with partial.open("r+b") as stream:
            stream.write(header)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(file)


def is_sealed(file: Path) -> bool:
    header = _header(file)
    return not header[_APPLICATION] == header[_CHECKSUM] == _UNSET


@contextmanager
def reading(file: Path) -> Iterator[PagedStore]:
    refusal = PrattleError(f"{file} is damaged, or was not made by prattle export or backup.")
    header = _header(file)
    if is_sealed(file) and header[_CHECKSUM] != _checksum(header, file):
        raise refusal
    with ExitStack() as stack:
        try:
            store = stack.enter_context(closing(PagedStore(file, foreign=True)))
            sound = store.keys("") and (is_sealed(file) or store.is_sound())
        except (StoreError, UnicodeDecodeError):  # SQLite's complaint may quote the damage
            sound = False
        if not sound:
            raise refusal
        yield store


def _header(file: Path) -> bytearray:
    with file.open("rb") as stream:
        return bytearray(stream.read(_HEADER))


def _checksum(header: bytearray, file: Path) -> bytes:
    value = zlib.crc32(header[: _CHECKSUM.start] + header[_CHECKSUM.stop :])
    with file.open("rb") as stream:
        stream.seek(_HEADER)
        while block := stream.read(1 << 22):
            value = zlib.crc32(block, value)
    return value.to_bytes(4)
