"""E-books and office files, which a library opens."""

import re

from training.corpus.errors import NoText, Unreadable
from training.corpus.formats import markdown, workbooks
from training.corpus.formats.reading import File, Reading

_BINARY = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")  # the last is old Office's
_RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=\{\\rtf)")
_SPREADSHEETS = ("xlsx", "ods")


def is_own(file: File) -> bool:
    """RTF is text too, and is read as that on request."""
    as_text = file.options.raw or file.options.split
    return bool(_BINARY.match(file.data) or (_RTF.match(file.data) and not as_text))


def read(file: File) -> Reading | File:
    import anydoc

    data = file.data[rtf.end() :] if (rtf := _RTF.match(file.data)) else file.data
    if not (kind := anydoc.format_from_bytes(data)):
        raise NoText("is a kind of document that is not read. Save it as DOCX, PDF or plain text.")
    name = kind.upper()
    if kind in _SPREADSHEETS:
        return workbooks.read(file, name)
    try:
        # The other way with pictures of text would send the document to a web service.
        marked = anydoc.to_markdown_bytes(data, kind, ocr="reject")
    except anydoc.EncryptedError:
        raise NoText(f"is a locked {name} file. Bring a copy without password or DRM.") from None
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"is past a limit for {name} files ({error}). Split it.") from None
    except anydoc.ConvertError as error:
        raise Unreadable(f"is a damaged {name} file ({error}). Get a fresh copy.") from None
    return file.inner(name, markdown.text_of(marked))
