"""Saving a sample in the test's folder, and reading it back."""

import csv
import io
import json
import zipfile
from pathlib import Path
from unittest.mock import patch

from training.corpus.limits import Reporter
from training.corpus.loading import load
from training.corpus.options import ReadOptions


def table(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def as_bytes(content):
    if isinstance(content, list | dict):
        content = json.dumps(content)
    return content if isinstance(content, bytes) else content.encode()


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, as_bytes(content))
    return data.getvalue()


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(as_bytes(content))


def corpus_of(name, content=None, **options):
    if content is not None:
        save(name, content)
    # In this process, where the libraries are already loaded.
    with patch("training.corpus.loading.confined", lambda work, say: work(Reporter(say))):
        return load([name], ReadOptions(**options), print)


def heard(name, content=None, **options):
    """Each message's speaker and text."""
    return list(corpus_of(name, content, **options).messages())


def read(name, content=None, **options):
    return [text for _, text in heard(name, content, **options)]
