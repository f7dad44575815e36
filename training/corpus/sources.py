"""From what the user named (files, folders, URLs, standard input) to documents."""

import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from training.corpus.unpacking import CLUTTER, Document, Member, Unpacker, naming

STDIN = "-"
_PHONE_NUMBER = re.compile(r"\W?\+\d(?:\W{0,2}\d){6,}")
_UNFINISHED = re.compile(r"(?i)\.(part|partial|filepart|crdownload|download|opdownload|te?mp)(/|$)")


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def short_name(source: str) -> str:
    """The source's own name, without the folders, host or query that may be private."""
    if is_url(source):
        return PurePosixPath(unquote(urlsplit(source).path)).name or "download"
    name = "stdin" if source == STDIN else Path(source).absolute().resolve().name
    return _PHONE_NUMBER.sub("", name)  # WhatsApp names a chat with a stranger by it


def stem(source: str) -> str:
    name = short_name(source)
    if Path(source).is_dir():
        return name
    return Path(re.sub(r"(?i)\.(gz|bz2|xz)$", "", name)).stem


def files_in(path: Path) -> list[Path]:
    """The file itself, or those under a folder, without clutter and unfinished copies."""
    if not path.is_dir():
        return [path]
    found = {file.relative_to(path).as_posix(): file for file in sorted(path.rglob("*"))}
    return [
        file
        for name, file in found.items()
        if file.is_file() and not (CLUTTER.search(name) or _UNFINISHED.search(name))
    ]


def documents(source: str) -> Iterator[Document]:
    unpacker, name = Unpacker(), short_name(source)
    if source == STDIN:
        yield from unpacker.unpack(name, unpacker.read(name, sys.stdin.buffer), named=True)
    elif is_url(source):
        from urllib.request import urlopen

        with naming(name), urlopen(source, timeout=60) as response:
            data = unpacker.read(name, response, response.length or 0)
            if response.length:
                raise EOFError("the download was cut short")
        yield from unpacker.unpack(name, data, named=True)
    else:
        path = Path(source)
        with naming(source):
            members = {
                file.relative_to(path.parent).as_posix(): Member(
                    file.stat().st_size, partial(file.open, "rb")
                )
                for file in files_in(path)
            }
        yield from unpacker.walk(name, members, named=not path.is_dir(), depth=0)
