"""Markdown, which is read as the page that it makes."""

import re

from training.corpus.formats import logs, pages
from training.corpus.formats.reading import File

_SUFFIXES = (".md", ".markdown", ".mdx")
_SIGNS = (r"\n#{1,6} \S", r"\]\([^\s()]+[ )]", r"\n```", r"\*\*\w[^*\n]*\*\*", r"\n---\n[\w-]+: ")
_ANY_MARK = re.compile(r"[*_`<\[|&\\#]")
_MARKED_LINE = re.compile(r"\n *(?:[>*+|-] |\d+\. |===|---)")
_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)\n[\w-]+ ?[:=].*?\n(?:\1|\.\.\.)\s*$", re.S | re.M)
_NOTES_AND_TEMPLATES = re.compile(r"^\[\^[^\]\n]+\]:.*|\[\^[^\]\n]+\]|\{[{%][^{}\n]*[%}]\}", re.M)


def is_own(file: File) -> bool:
    """Chat lines have Markdown's signs too, but seldom its blank lines."""
    head = file.head
    signs = [len(re.findall(sign, "\n" + head)) for sign in _SIGNS]
    blocks, lines = head.count("\n\n"), head.count("\n")
    is_spaced = blocks > 0.1 * lines
    if file.suffix in _SUFFIXES:
        marked = sum(signs) + len(_MARKED_LINE.findall("\n" + head))
        is_marked = marked > 0.1 * lines or (is_spaced and bool(marked or _ANY_MARK.search(head)))
    else:
        is_marked = is_spaced and sum(map(bool, signs)) > 1 and sum(signs) > 0.15 * blocks
    return is_marked and not (file.options.split or logs.is_own(file))


def read(file: File) -> File:
    return file.inner("Markdown", text_of(file.open().read()))


def text_of(markdown: str) -> str:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    body = _FRONT_MATTER.sub("", markdown.replace("\0", ""))
    return pages.text_of(parser.render(_NOTES_AND_TEMPLATES.sub("", body)))
