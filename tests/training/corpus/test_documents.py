"""Pages, e-books and office files, and the formats that are refused."""

import pytest

from engine.errors import PrattleError
from tests.training.corpus.files import heard, read, save, zipped
from training.corpus import unpacking

SENTENCES = ["Salt & sand got in the café.", "It cost 2 * 3 <coins>.", "Nobody minded."]
BODY = (
    "<h1>A day out</h1><p>Salt &amp; <em>sand</em> got\nin the café. "
    "It cost 2 * 3 &lt;coins&gt;.</p><ul><li>Nobody minded.</li></ul>"
)
OFFICE = "http://schemas.openxmlformats.org"


def relations(*targets):
    links = "".join(
        f'<Relationship Id="r{n}" Type="{OFFICE}/officeDocument/2006/relationships/{kind}" '
        f'Target="{target}"/>'
        for n, (kind, target) in enumerate(targets)
    )
    return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{links}</Relationships>'


def office(main, parts):
    types = f'<Types xmlns="{OFFICE}/package/2006/content-types"/>'
    top = {"[Content_Types].xml": types, "_rels/.rels": relations(("officeDocument", main))}
    return zipped(**top, **parts)


def docx(paragraphs):
    escaped = (text.replace("&", "&amp;").replace("<", "&lt;") for text in paragraphs)
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in escaped)
    space = f"{OFFICE}/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
    return office("word/document.xml", {"word/document.xml": document})


def cell(value):
    is_text = isinstance(value, str)
    return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if is_text else f"<c><v>{value}</v></c>"


def xlsx(*sheets):
    space, parts = f'xmlns="{OFFICE}/spreadsheetml/2006/main"', {}
    for n, rows in enumerate(sheets):
        cells = ("".join(map(cell, r)) for r in rows)
        data = "".join(f"<row>{row}</row>" for row in cells)
        parts[f"xl/{n}.xml"] = f"<worksheet {space}><sheetData>{data}</sheetData></worksheet>"
    numbers = range(len(sheets))
    listed = "".join(f'<sheet name="S{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in numbers)
    space += f' xmlns:r="{OFFICE}/officeDocument/2006/relationships"'
    parts["xl/workbook.xml"] = f"<workbook {space}><sheets>{listed}</sheets></workbook>"
    parts["xl/_rels/workbook.xml.rels"] = relations(*(("worksheet", f"{n}.xml") for n in numbers))
    return office("xl/workbook.xml", parts)


def epub(body):
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": (
            '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>'
        ),
        "a.opf": (
            '<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
            '</manifest><spine><itemref idref="a"/></spine></package>'
        ),
        "a.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>',
    }
    return zipped(**parts)


def pdf(*pages):
    """A page is its lines, each of which may come with its indent and its size."""

    def drawn(at, text, indent=0, size=12):
        text = text.replace("(", r"\(").replace(")", r"\)")
        return f"BT /F {size} Tf {50 + 7.2 * indent} {700 - 13 * at} Td ({text}) Tj ET\n"

    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        lines = [(it,) if isinstance(it, str) else it for it in page]
        stream = "".join(drawn(at, *line) for at, line in enumerate(lines) if line[0])
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        ]
    file, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for n, content in enumerate(objects, 1):
        index += f"{len(file):010} 00000 n \n"
        file += f"{n} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF"
    return (file + index + end).encode("cp1252")


MARKDOWN = """---
title: A day out
---
# A day out

Salt &amp; **sand** got[^1]
in [the café](https://example.com). It cost 2 \\* 3 \\<coins>.

```
not = prose
```

| a | b |
|---|---|
| 1 | 2 |

- Nobody minded. ![a gull](gull.png)

[^1]: A note.
"""
DOCUMENTS = {
    "a.html": "<!doctype html><title>T</title><nav>Home</nav><ul><li><a href=a>Next</a></ul>"
    f"<script>a < b</script>{BODY}<footer>Mine</footer>",
    "a.md": MARKDOWN,
    "a.epub": epub(BODY),
    "a.docx": docx(SENTENCES),
    "a.rtf": r"{\rtf1\ansi Salt & {\b sand} got in the caf\'e9.\par "
    + " ".join(SENTENCES[1:])
    + "}",
    "a.pdf": pdf([" ".join(SENTENCES)]),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_gives_its_sentences_whatever_it_is_called(name):
    content = DOCUMENTS[name]
    assert read(name, content) == read("b", content) == read("c.txt", content) == SENTENCES
    assert read("d.zip", zipped(**{name: content})) == SENTENCES


@pytest.mark.parametrize(
    "content",
    [docx(["ADA: Go.", "BO: No."] * 2), pdf(["ADA: Go. BO: No. " * 2])],
    ids=["docx", "pdf"],
)
def test_a_play_in_a_document_has_speakers(content):
    assert heard("a", content) == [("ADA", "Go."), ("BO", "No.")] * 2


def test_a_pdf_gives_its_running_text_whatever_else_is_on_its_pages(capsys):
    contents = ["The Harbour . . . . . . . . 2", "Of gulls and other things........iv"]
    body = [
        ["A DAY OUT", "", ("Morning", 0, 20), "", "The tide went", "out at last, and", "", "1"],
        ["A DAY OUT", "", "so did we.", "total = sum(tides)", "12.5 13.0 9.75 m", "", "2"],
        ["A DAY OUT", "", "Nobody minded.", "", "3"],
    ]
    expected = ["The tide went out at last, and so did we.", "Nobody minded."]
    assert read("a.pdf", pdf([], contents, *body)) == expected
    assert "2 of its 5 pages had no text" in capsys.readouterr().out


def test_a_screenplay_in_a_pdf_keeps_its_layout():
    page = ["EXT. JETTY - DAWN", "", "Fog lies on the water.", ""]
    page += [("ADA (V.O.)", 20), ("Go on.", 10), "", ("BO", 20), ("No.", 10), "The boat leaves."]
    assert heard("a.pdf", pdf(page, page)) == [("ADA", "Go on."), ("BO", "No.")] * 2


def test_a_scanned_pdf_is_refused_unless_the_rest_is_wanted():
    with pytest.raises(PrattleError, match=r"scanned.*OCR"):
        read("a.pdf", pdf([], []), format="pdf")
    with pytest.raises(PrattleError, match=r"2 of its 3 pages.*--format pdf"):
        read("a.pdf", pdf([], [], ["The end."]))
    assert read("a.pdf", format="pdf") == ["The end."]


@pytest.mark.parametrize("tag", ['<span id="p"/>', "<script/>", "<div>", "<b>"])
def test_a_page_s_open_tags_hide_nothing(tag):
    assert read("a.xhtml", "<html>" + f"<p>{tag}We went out.</p>" * 600) == ["We went out."] * 600


def test_a_transcript_in_a_page_s_table_keeps_its_speakers():
    rows = "<tr><th>Ada</th><td>Go <i>on</i>.</td><tr><td>Bo:</td><td>No.</td>" * 2
    assert heard("a.html", f"<html><table>{rows}</table>") == [("Ada", "Go on."), ("Bo", "No.")] * 2


def test_a_chat_pasted_into_a_document_is_still_a_chat():
    chat = docx(["3/9/24, 9:01 - +1 202-555-0142: hi", "3/9/24, 9:02 - Bo: ring 555-0143"])
    assert heard("a.docx", chat) == [("Person 1", "hi"), ("Bo", "ring")]


def test_a_page_that_is_all_preformatted_is_read():
    assert read("a.html", "<h1>A</h1><pre>The tide went\nout at last. So did we.</pre>") == [
        "The tide went out at last.",
        "So did we.",
    ]


def test_a_markdown_file_without_markup_is_plain_text():
    assert read("a.md", "one line\nanother line") == ["one line", "another line"]
    assert read("a.md", "a *chat* line\n" * 30) == ["a *chat* line"] * 30


def test_a_workbook_gives_every_sheet_of_messages():
    first = [["Sayings"], ["Author", "Quote"], ["Ada", "a | b, *c*"], ["Bo", "two"]]
    sheets = xlsx(first, [["to do"], ["buy milk"]], [["text", "by"], ["more", "Ada"]])
    assert heard("a.xlsx", sheets) == [("Ada", "a | b, *c*"), ("Bo", "two"), ("Ada", "more")]
    assert read("a.xlsx", field="quote", where=["author=bo"]) == ["two"]
    assert read("b.xlsx", xlsx([["n", "text"], [1, "a"], [2, "b"]]), where=["n=2"]) == ["b"]


def test_the_size_limit_is_on_a_document_s_unpacked_parts(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 4000)
    with pytest.raises(PrattleError, match="past the limit"):
        read("a.docx", docx(["a" * 5000]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PAR1\x15\x04", "Parquet.*CSV"),
        (b"\x28\xb5\x2f\xfd\0", "Zstandard.*zstd -d"),
        (b"SQLite format 3\0", "SQLite"),
        ("From a@example.com Mon Mar  4 10:00:00 2024\nFrom: a\nTo: b\n\nHello", "mbox.*CSV"),
        ("From: a\nMIME-Version: 1.0\n\nHello", "e-mail"),
        ({"state_size": 2, "chain": "[]"}, "markovify.*text"),
        ('<html><div class="message default">hi</div>', "Telegram.*JSON"),
        ("BEGIN:VCARD\nTEL:555-0142", "vCard"),
        ("2024-03-09 10:00:00 - INFO: started\n" * 5, "timestamp.*--format text"),
        ("Mar  9 10:00:00 host cron[12]: ran\n" * 5, "timestamp"),
        ("0:01\nhello there\n" * 900, "timestamp"),
        ("3/9/24, 9:01 - went to the shop\n" * 5, "timestamp"),
        ('<?xml version="1.0"?>\n<smses>\n<sms body="hi"/>\n</smses>', "markup"),
        ("<p> one </p>\n<p> two </p>\n", "markup"),
        (docx(SENTENCES)[:-40], "damaged"),
        (epub("<div>" * 5000 + "deep" + "</div>" * 5000), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_what_is_not_read_is_refused_by_name(content, cause):
    with pytest.raises(PrattleError, match=f"a.txt is .*{cause}"):
        read("a.txt", content)


def test_a_folder_says_which_file_it_skipped(capsys):
    save("all/a.txt", "Hello")
    save("all/b.parquet", b"PAR1\x15\x04")
    save("all/c.jar", zipped(LICENSE="Some terms."))
    assert read("all") == ["Hello"]
    assert "Skipped all/b.parquet: it is a Parquet table" in capsys.readouterr().out
