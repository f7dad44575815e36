"""From what the user named (files, folders, URLs, standard input, archives) to documents."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any
from urllib.parse import unquote, urlsplit

from engine.errors import PrattleError

STDIN = "-"
MAX_BYTES = 1 << 30
"""The most that one source may hold, unpacked."""
_MAX_NESTING = 4
_COMPRESSIONS: list[tuple[str, bytes, Callable[[IO[bytes]], Any]]] = [
    (".gz", rb"\x1f\x8b", gzip.open),
    (".bz2", rb"BZh[1-9]1AY&SY", bz2.open),
    (".xz", rb"\xfd7zXZ", lzma.open),
]
_CLUTTER = re.compile(r"(?:^|/)(?:\.|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)")
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@dataclass(frozen=True)
class Document:
    name: str
    suffix: str  # lower case, and without that of any compression
    data: bytes
    named: bool  # by the user, rather than found in a folder or an archive


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def short_name(source: str) -> str:
    """The source's own name, without the folders, host or query that may be private."""
    if is_url(source):
        return PurePosixPath(unquote(urlsplit(source).path)).name or "download"
    return "stdin" if source == STDIN else Path(source).absolute().resolve().name


def stem(source: str) -> str:
    name = short_name(source)
    if Path(source).is_dir():
        return name
    return Path(re.sub(r"(?i)\.(gz|bz2|xz)$", "", name)).stem


def files_in(path: Path) -> list[Path]:
    """The file itself, or those under a folder, without what operating systems leave there."""
    if not path.is_dir():
        return [path]
    found = (file for file in sorted(path.rglob("*")) if file.is_file())
    return [file for file in found if not _CLUTTER.search(file.relative_to(path).as_posix())]


def documents(source: str) -> Iterator[Document]:
    unpacker, name = _Unpacker(), short_name(source)
    if source == STDIN:
        yield from unpacker.unpack(name, unpacker.read(name, sys.stdin.buffer), named=True)
    elif is_url(source):
        from urllib.request import urlopen

        with _naming(name), urlopen(source, timeout=60) as response:
            data = unpacker.read(name, response, response.length or 0)
            if response.length:
                raise EOFError("the download was cut short")
        yield from unpacker.unpack(name, data, named=True)
    else:
        for file in files_in(path := Path(source)):
            name = file.relative_to(path.parent).as_posix()
            with _naming(str(file)), file.open("rb") as stream:
                data = unpacker.read(name, stream, file.stat().st_size)
            yield from unpacker.unpack(name, data, named=file == path)


class _Unpacker:
    """Counts all that it reads against one limit."""

    def __init__(self) -> None:
        self._room = MAX_BYTES

    def read(self, name: str, stream: IO[bytes], declared: int = 0) -> bytes:
        self._check(name, declared)
        data = io.BytesIO()
        with _naming(name):
            while block := stream.read(1 << 22):
                self._room -= data.write(block)
                self._check(name, 0)
        return data.getvalue()

    def unpack(self, name: str, data: bytes, *, named: bool, depth: int = 0) -> Iterator[Document]:
        if depth > _MAX_NESTING:
            raise PrattleError(
                f"{name} is packed more than {_MAX_NESTING} archives deep. Unpack it."
            )
        suffix = PurePosixPath(name).suffix.lower()
        for extension, magic, opener in _COMPRESSIONS:
            if re.match(magic, data):
                inner = name[: -len(extension)] if suffix == extension else name
                data = self.read(name, opener(io.BytesIO(data)))
                yield from self.unpack(inner, data, named=named, depth=depth + 1)
                return
        if suffix != ".zip" and (suffix or not data.startswith(b"PK\3\4")):
            yield Document(name, suffix, data, named)
            return
        with _naming(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [m for m in archive.infolist() if not m.is_dir()]
            self._check(name, sum(member.file_size for member in members))
            for member in sorted(members, key=lambda member: member.filename):
                if member.flag_bits & 1:
                    raise PrattleError(f"{name} is locked with a password. Unpack it first.")
                if not _CLUTTER.search(member.filename.removeprefix("./")):
                    inner = f"{name}/{member.filename}"
                    data = self.read(inner, archive.open(member))
                    yield from self.unpack(inner, data, named=False, depth=depth + 1)

    def _check(self, name: str, coming: int) -> None:
        if coming > self._room:
            raise PrattleError(
                f"{name} is past the limit of {MAX_BYTES >> 20} MiB unpacked. Split it."
            )


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise PrattleError(f"{name} is damaged ({error}). Get a fresh copy.") from None
    except (OSError, ValueError, NotImplementedError) as error:
        raise PrattleError(
            f"Cannot read {name}: {getattr(error, 'strerror', 0) or error}."
        ) from None
