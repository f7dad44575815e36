"""From files, which may be archives within archives, to documents."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from engine.errors import PrattleError
from training.corpus.exports import exports_among
from training.corpus.formats.reading import Export

_ZIP_MAGIC = b"PK\3\4"
MAX_BYTES = 1 << 30
"""The most that one source may hold, unpacked."""
_MAX_NESTING = 4
_COMPRESSIONS: list[tuple[str, bytes, Callable[[IO[bytes]], Any]]] = [
    (".gz", rb"\x1f\x8b", gzip.open),
    (".bz2", rb"BZh[1-9]1AY&SY", bz2.open),
    (".xz", rb"\xfd7zXZ", lzma.open),
]
CLUTTER = re.compile(r"(?:^|/)(?:\.|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)")
_DOCUMENT_PARTS = {"[Content_Types].xml", "META-INF/container.xml", "META-INF/manifest.xml"}
"""What tells an office file or an e-book from an archive."""
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


@dataclass(frozen=True)
class Document:
    name: str
    suffix: str  # lower case, and without that of any compression
    data: bytes
    named: bool  # by the user, rather than found in a folder or an archive
    export: Export | None = None  # that it is one file of


@dataclass(frozen=True)
class Member:
    """A file in a folder or an archive."""

    size: int
    open: Callable[[], Any]


class Unpacker:
    """Counts all that it reads against one limit."""

    def __init__(self) -> None:
        self._room = MAX_BYTES

    def read(self, name: str, stream: IO[bytes], declared: int = 0) -> bytes:
        self._check(name, declared)
        with naming(name):
            data = io.BytesIO(stream.read(declared))  # most often all of it, and never copied
            self._room -= data.seek(0, io.SEEK_END)
            while block := stream.read(1 << 22):
                self._room -= data.write(block)
                self._check(name, 0)
        return data.getvalue()

    def walk(
        self, name: str, members: Mapping[str, Member], *, named: bool, depth: int
    ) -> Iterator[Document]:
        """The documents among some files. Of an export, only those that hold its messages."""

        def look_at(path: str) -> bytes:
            with members[path].open() as stream:
                return Unpacker().read(path, stream, members[path].size)

        with naming(name):
            found = [] if named else list(exports_among(members, look_at))
        exports = {path: export for export in found for path in export.messages}
        unwanted = {path for export in found for path in export.others} - exports.keys()
        wanted = {path: member for path, member in members.items() if path not in unwanted}
        if depth:
            self._check(name, sum(member.size for member in wanted.values()))
        for path, member in wanted.items():
            for document in self._open(path, member, named=named, depth=depth):
                yield replace(document, export=exports[path]) if path in exports else document

    def _open(self, name: str, member: Member, *, named: bool, depth: int) -> Iterator[Document]:
        with naming(name), member.open() as stream:
            # On disk, an archive is read in place: an export's media can be far past the limit.
            if not depth and name.lower().endswith(".zip") and stream.seekable():
                yield from self._unzip(name, stream, named=named, depth=depth)
                return
            data = self.read(name, stream, member.size)
        yield from self.unpack(name, data, named=named, depth=depth)

    def unpack(self, name: str, data: bytes, *, named: bool, depth: int = 0) -> Iterator[Document]:
        if depth > _MAX_NESTING:
            raise PrattleError(
                f"{name} is packed more than {_MAX_NESTING} archives deep. Unpack it."
            )
        suffix = _suffix(name)
        for extension, magic, opener in _COMPRESSIONS:
            if re.match(magic, data):
                inner = name[: -len(extension)] if suffix == extension else name
                data = self.read(name, opener(io.BytesIO(data)))
                yield from self.unpack(inner, data, named=named, depth=depth + 1)
                return
        if suffix == ".zip" or data.startswith(_ZIP_MAGIC):
            yield from self._unzip(name, io.BytesIO(data), named=named, depth=depth)
        elif data.startswith((b"ustar\0", b"ustar  \0"), 257):
            yield from self._untar(name, data, depth)
        else:
            yield Document(name, suffix, data, named)

    def _unzip(
        self, name: str, stream: IO[bytes], *, named: bool, depth: int
    ) -> Iterator[Document]:
        with naming(name), zipfile.ZipFile(stream) as archive:
            files = {file.filename: file for file in archive.infolist() if not file.is_dir()}
            if any(file.flag_bits & 1 for file in files.values()):
                raise PrattleError(f"{name} is locked with a password. Unpack it first.")
            is_archive = named or _suffix(name) in ("", ".zip")  # and not some program's own file
            if not (is_archive and _DOCUMENT_PARTS.isdisjoint(files)):
                unpacked = sum(file.file_size for file in files.values())
                self._check(name, unpacked)
                self._room -= unpacked
                stream.seek(0)
                yield Document(name, _suffix(name), Unpacker().read(name, stream), named)
            else:
                members = {
                    path: Member(file.file_size, partial(archive.open, file))
                    for path, file in files.items()
                }
                yield from self._walk_archive(name, members, depth)

    def _untar(self, name: str, data: bytes, depth: int) -> Iterator[Document]:
        with naming(name), tarfile.open(fileobj=io.BytesIO(data)) as archive:
            members = {
                file.name: Member(file.size, partial(archive.extractfile, file))
                for file in archive
                if file.isfile()
            }
            self._room += len(data)  # its files are about to be counted
            yield from self._walk_archive(name, members, depth)

    def _walk_archive(
        self, name: str, members: Mapping[str, Member], depth: int
    ) -> Iterator[Document]:
        inside = {path.removeprefix("./"): members[path] for path in sorted(members)}
        tidy = {f"{name}/{path}": it for path, it in inside.items() if not CLUTTER.search(path)}
        return self.walk(name, tidy, named=False, depth=depth + 1)

    def _check(self, name: str, coming: int) -> None:
        if coming > self._room:
            raise PrattleError(
                f"{name} is past the limit of {MAX_BYTES >> 20} MiB unpacked. Split it."
            )


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


@contextmanager
def naming(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise PrattleError(f"{name} is damaged ({error}). Get a fresh copy.") from None
    except (OSError, ValueError, NotImplementedError) as error:
        raise PrattleError(
            f"Cannot read {name}: {getattr(error, 'strerror', 0) or error}."
        ) from None
