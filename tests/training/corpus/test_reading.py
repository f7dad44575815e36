"""Files as people really have them."""

import bz2
import functools
import gzip
import http.server
import io
import json
import lzma
import sys
import tarfile
import textwrap
import threading
import unicodedata
from xml.sax.saxutils import escape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.errors import PrattleError
from tests.support.texts import village
from tests.training.corpus.files import corpus_of, heard, read, save, table, zipped
from training.corpus import sources, unpacking

MESSAGES = [
    "the crème brûlée is ready, isn’t it?",
    'he wrote "later"; then (as ever) he forgot',
    "señor Ibáñez paid 4,20 € for the café",
    "déjà vu at the fête, and no piñata",
]
TEXT = "\n".join(MESSAGES) + "\n"


ROWS = [[n, f"user{n % 2}", message] for n, message in enumerate(MESSAGES)]
EXPORT = [
    {"type": "Default", "content": m, "author": {"name": a, "isBot": False}} for _, a, m in ROWS
]
EXPORT += [
    {"type": "Default", "content": "beep", "author": {"name": "b", "isBot": True}},
    {"type": "GuildMemberJoin", "content": "Joined the server.", "author": {"name": "c"}},
    {"type": "Reply", "content": None, "embeds": [{"content": "a card"}]},
]
SAVED = {
    "crlf.txt": TEXT.replace("\n", "\r\n"),
    "cr.txt": TEXT.replace("\n", "\r"),
    "blank.txt": "\n" + TEXT.replace("\n", "  \n\n"),
    "pasted.txt": TEXT.replace(" ", "\xa0", 3),
    "nfd.txt": unicodedata.normalize("NFD", TEXT),
    **{f"{code}.txt": TEXT.encode(code) for code in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    "a.txt.gz": gzip.compress(TEXT.encode()),
    "a.bz2": bz2.compress(TEXT.encode()),
    "a.csv.xz": lzma.compress(table([["id", "who", "Text"], *ROWS]).encode()),
    "a.zip": zipped(
        **{"n/a [1].txt": TEXT, "__MACOSX/n/._a": b"\0\5", "n/p.png": b"\x89PNG\r\n\x1a\n\0"}
    ),
    "excel.csv": "\ufeff"
    + table([["Quote", "", ""], [], ["ID", "By", " Message "], *ROWS, ["", "", ""]], ";"),
    "hint.csv": "sep=;\n" + table([["id", "who", "body"], *ROWS], ";"),
    "bare.tsv": "n\tbody\n" + "".join(f"{n}\t{message}\n" for n, _, message in ROWS),
    "only.csv": table([["n", "line"], *([n, message] for n, _, message in ROWS)]),
    "single.csv": table([["saying"], *([message] for message in MESSAGES)]),
    "headless.csv": table([message] for message in MESSAGES),
    "spaced.csv": '"id", "text"\n' + "".join("1, " + table([[m]]) for m in MESSAGES),
    "unquoted.csv": "text\n" + TEXT,
    "strings.json": json.dumps(MESSAGES),
    "keyed.json": json.dumps({str(n): {"Quote": message} for n, _, message in ROWS}),
    "export.json": json.dumps({"text": "General", "messages": EXPORT}, ensure_ascii=False).encode(
        "utf-16"
    ),
    "pieces.json": json.dumps(
        [{"text": [m[:3], {"type": "bold", "text": m[3:]}]} for m in MESSAGES[:1]]
        + [{"text": m} for m in MESSAGES[1:]]
    ),
    "a.jsonl": "".join(json.dumps({"id": n, "text": message}) + "\n\n" for n, _, message in ROWS),
    "json-without-suffix": json.dumps(EXPORT),
    "json.txt": json.dumps(EXPORT),
    "tsv.txt": table([["id", "who", "text"], *ROWS], "\t").encode("utf-16"),
    "renamed.bak": zipped(**{"a.txt": TEXT}),
    "coloured.txt": "".join(f"\x1b[1;31m{message}\x1b[0m\n" for message in MESSAGES),
    "speeches.csv": table([["n", "Character", "Line"], *ROWS]),
    "csv-without-suffix": table([["id", "who", "text"], *ROWS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_messages(name):
    assert read(name, SAVED[name]) == MESSAGES


def test_shift_jis_and_utf8_agree():
    text = "これは日本語の文章です。三−四時に行きます〜。\n" * 5
    assert read("a.txt", text) == read("b.txt", text.encode("shift_jis"))


def test_the_encoding_can_be_named():
    assert read("a.txt", "да".encode("koi8-r"), encoding="koi8-r") == ["да"]


def test_folders_urls_and_standard_input(tmp_path, monkeypatch):
    (folder := tmp_path / "notes" / "deep").mkdir(parents=True)
    (folder / "a b.txt").write_text(TEXT, "utf-8")
    (folder / ".DS_Store").write_text("junk")
    (folder / "empty.txt").touch()
    assert read("notes") == MESSAGES
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TEXT.encode()))))
    assert read("-") == MESSAGES
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        assert read(f"{url}/a%20b.txt?key=secret") == MESSAGES
        with pytest.raises(PrattleError, match=r"gone\.txt.*404"):
            read(f"{url}/gone.txt")
        server.shutdown()


def test_it_says_what_it_read(capsys):
    read("export.json", SAVED["export.json"])
    assert (
        capsys.readouterr().out
        == "Read export.json: JSON, field content, UTF-16; 4 messages kept, 3 skipped.\n"
    )


@pytest.mark.parametrize(
    ("name", "field"),
    [("export.json", "author"), ("export.json", "author.name"), ("excel.csv", "by")],
)
def test_where_keeps_one_author(name, field):
    assert read(name, SAVED[name], where=[f"{field}=User1"]) == MESSAGES[1::2]


def test_quoted_line_breaks_stay_in_their_message():
    assert read("a.csv", 'id,text\r\n1,"two\r\nlines"\r\n') == ["two\nlines"]


@pytest.mark.parametrize("width", [45, 72, 100])
def test_a_wrapped_book_becomes_sentences(width):
    sentences = [
        *village(30),
        '"Is Mr. J. Bell in?" she asked.',
        '"No."',
        "It was 3.5 miles, e.g. far.",
    ]
    book = "\n\n".join(textwrap.fill(" ".join(sentences[n : n + 11]), width) for n in (0, 11, 22))
    assert read("book.txt", textwrap.indent(book, "   ")) == sentences


def test_unwrapping_adds_no_space_after_a_hyphen_or_in_japanese():
    assert read("a.txt", "a well-\nknown -\nfact\n\n猫が\n好き", split="paragraphs") == [
        "a well-known - fact",
        "猫が好き",
    ]


def test_messages_of_like_length_are_not_taken_for_a_book():
    lines = [line.rstrip(".").lower() for line in village(200)]
    assert read("chat.txt", "\n".join(lines)) == lines
    assert read("chat.txt", "One. Two.\nThree", split="paragraphs") == ["One.", "Two.", "Three"]


def test_gutenberg_wrapping_is_dropped():
    marker = "*** {} OF THIS PROJECT GUTENBERG EBOOK X ***\n\n"
    start, end = marker.format("START"), marker.format("END")
    book = f"Legal.\n{start}Produced by\nvolunteers\n\n{TEXT}{end}Licence.\n"
    assert read("pg.txt", book * 2) == MESSAGES * 2


@pytest.mark.parametrize(
    "credit", ["This etext was produced by\nnine of us.", "THE TITLE\n\n\nTranscribed from a copy."]
)
def test_gutenberg_s_credit_goes_however_it_is_worded(credit):
    book = f"*** START OF THE PROJECT GUTENBERG EBOOK X ***\n\n{credit}\n\n{TEXT}"
    assert [it for it in read("pg.txt", book) if it != "THE TITLE"] == MESSAGES


@pytest.mark.parametrize("width", [1, 24])
def test_lines_that_break_anywhere_are_joined(width):
    lines = (
        textwrap.fill(it, width + n % 9, break_long_words=False) for n, it in enumerate(village(40))
    )
    assert read("a.txt", "\n".join(lines)) == village(40)


def test_a_spaced_ellipsis_is_no_sentence():
    assert read("a.txt", "Well . . . I went.", split="paragraphs") == ["Well...", "I went."]


def test_raw_keeps_every_byte():
    assert read("a.csv", text := " a,b\r\n\r\n  ～ c\t", raw=True) == [text]


def test_wiki_prose_has_no_markup_and_a_cut_dump_is_fine():
    article = """{{Infobox|a={{b|c}}}}[[Image:x.png|A [[cat]] sits.]]
The '''[[river]]''' meets the [[Black Sea|sea]] at&nbsp;last.<ref>A source.</ref>
It is {{convert|3|km}} long.
Fish &amp; eels live there.{{cite}}
== History ==
* A listed item.
{| class="t"
| A cell.
|}
<!-- A remark. -->See [http://example.org the survey] for <b>more</b>.
It has <math>x^2</math> bends.
[[Category:Rivers]]"""
    pages = {"River": article, "Stream": "#REDIRECT [[River]]", "Talk:River": "Some chatter here."}
    dump = (
        '<mediawiki xmlns="x"><siteinfo><namespace key="1">Talk</namespace></siteinfo>'
        + "".join(
            f"<page><title>{title}</title><revision><text>{escape(text)}</text></revision></page>"
            for title, text in pages.items()
        )
    )
    assert read("dump", dump + "<page><title>Cut</title><revision><text>Half a") == [
        "The river meets the sea at last.",
        "Fish & eels live there.",
        "See the survey for more.",
    ]
    assert "It is {{convert|3|km}} long." in read("dump", split="lines")


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.txt", "", {}, "is empty"),
        ("a.txt", " \n\n", {}, "is empty"),
        ("a.txt", b"%PDF-1.4\n%\xe2\xe3\n1 0 obj", {}, "damaged PDF"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0", {}, "not text"),
        ("a.gz", gzip.compress(TEXT.encode())[:-20], {}, "damaged"),
        ("a.zip", zipped(a=TEXT)[:-30], {}, "damaged"),
        ("a.json", '[{"text": "one"}, {"text": "tw', {}, "not valid JSON"),
        ("a.json", "[" * 100_000, {}, "not valid JSON"),
        ("a.json", '[{"text": "so"}, {"text": ' + "[" * 9000 + "]" * 9000 + "}]", {}, "too deeply"),
        ("a.json", '[{"a": "one", "b": "two"}]', {}, "--field: a, b"),
        ("a.csv", "who,what\nada,hello\n", {}, "--field: who, what"),
        ("a.csv", ",author\n" + "1,Ada\n2,Bo\n" * 3, {}, "--field: author"),
        ("a.csv", "id,author\n1,ada\n", {}, "--field: author"),
        ("a.csv", "who,text\nada,hello\n", {"field": "nope"}, "no field nope"),
        ("a.csv", "text,id\none, two,1\n", {}, "more cells"),
        ("a.csv", "who,text\nada,hello\n", {"where": ["who=bob"]}, "no message"),
        ("a.csv", "who,text\nada,hello\n", {"where": ["by=ada"]}, "no field by"),
        ("a.txt", "é".encode("cp1252"), {"encoding": "utf-8"}, "--encoding"),
        ("a.xml", "<mediawiki><page></oops>", {}, "damaged XML"),
        ("missing.txt", None, {}, "No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_bad_input_names_the_file_and_the_cause(name, content, options, cause):
    with pytest.raises(PrattleError, match=f"{name}.*{cause}"):
        read(name, content, **options)


@pytest.mark.parametrize(
    "content", [gzip.compress(bytes(5000)), zipped(a=bytes(5000)), bytes(5000)], ids=range(3)
)
def test_the_limit_is_on_unpacked_size(content, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 4000)
    with pytest.raises(PrattleError, match="past the limit"):
        read("big", content)


def test_a_tar_archive_is_unpacked():
    save("notes/a.txt", TEXT)
    with tarfile.open("a.tgz", "w:gz") as archive:
        archive.add("notes")
    assert read("a.tgz") == MESSAGES


@pytest.mark.parametrize("name", ["big.txt.part", "b.crdownload", "c.TMP", "d.download/d.txt"])
def test_unfinished_copies_in_a_folder_are_passed_over(name, tmp_path):
    save("notes/a.txt", TEXT)
    save(f"notes/{name}", "half a mess")
    assert sources.files_in(tmp_path / "notes") == [tmp_path / "notes" / "a.txt"]
    assert read(f"notes/{name}") == ["half a mess"]


@pytest.mark.parametrize("encoding", ["nope", "hex"])
def test_an_unknown_encoding_is_named(encoding):
    with pytest.raises(PrattleError, match=f"no encoding {encoding}"):
        read("a.txt", TEXT, encoding=encoding)


def test_a_reader_s_own_mistake_is_not_blamed_on_the_encoding(monkeypatch):
    monkeypatch.setattr("training.corpus.formats.text.read", lambda *_: {}["lost"])
    with pytest.raises(KeyError, match="lost"):
        read("a.txt", TEXT)


@pytest.mark.parametrize("padding", [0, *range(65_510, 65_528, 3)])
def test_half_an_emoji_in_json_is_dropped_and_a_whole_one_kept(padding):
    texts = ["a\ud83d b", "c\ude00d", "\ud83dé", "\\ud83d"]
    content = '[{"text": "' + "x" * padding + '\\ud83d\\ude00"},'
    content += json.dumps([{"text": text} for text in texts])[1:]
    assert read("a.json", content) == ["x" * padding + "😀", "a b", "cd", "é", "\\ud83d"]


def test_a_table_of_empty_cells_says_so():
    with pytest.raises(PrattleError, match="only empty cells"):
        read("a.csv", ";\r ")


PIECES = [*',;\t"\r\n {}[]:<>%é', "text", "ADA: ", '"text":', "1/2/24, 9:01 - ", "<p>", "WEBVTT\n"]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["csv", "tsv", "json", "txt", "md"]), st.lists(st.sampled_from(PIECES)))
def test_any_jumble_gives_messages_or_a_plain_refusal(suffix, pieces):
    try:
        outcome = read(f"a.{suffix}", "".join(pieces))
    except PrattleError as error:
        outcome = [str(error)]
    assert outcome
    assert all(text and text == text.strip() for text in outcome)


REPLIES = [
    {"text": "mine", "author": {"name": "Ada"}},
    {"text": "to her", "author": {"name": "Bo"}, "reply_to": {"author": {"name": "Ada"}}},
    {"text": "about her", "mention": {"name": "Ada"}},
]


@pytest.mark.parametrize("field", ["author", "author.name", "name", "speaker"])
def test_where_looks_only_at_an_entry_s_own_field(field):
    rows = [["text", "author.name", "reply_to.author.name"], ["mine", "Ada", ""], ["b", "", "Ada"]]
    assert read("a.json", REPLIES, where=[f"{field}=ada"]) == ["mine"]
    assert read("a.csv", table(rows), where=[f"{field}=ada"]) == ["mine"]


def test_where_can_name_a_nested_field_in_full():
    assert read("a.json", REPLIES, where=["reply_to.author=ada"]) == ["to her"]


def test_speakers_are_numbered_across_files_whatever_their_case():
    save("all/1.txt", "unsigned")
    save("all/2.csv", "author,text\nBo,one\nAda,\nada@example.com,two\nBO,three\n,four\n")
    save("all/3.json", [{"user": {"name": "bo"}, "message": {"text": "five"}}])
    corpus = corpus_of("all")
    assert corpus.speakers == ("Bo", "Person 1")
    assert list(corpus.said_by) == [-1, 0, 1, 0, -1, 0]
    assert not corpus_of("all/1.txt").said_by


def test_a_table_of_no_known_platform_and_no_speakers_keeps_its_links():
    said = "see https://example.com or call 202-555-0142"
    assert heard("a.csv", table([["Id", "Text"], ["1", said]])) == [(None, said)]


@pytest.mark.parametrize(
    ("entry", "advice"),
    [
        ({"caption": "the lake at dawn", "tags": [{"text": "lake"}]}, "caption, text"),
        ({"post": "look at this", "card": {"body": "a long page about lakes"}}, "post, body"),
        ({"name": "Ada Byron", "city": "New York", "email": "ada@example.com"}, "name, city."),
        ({"id": 1, "event_type": "app_opened"}, "event_type"),
    ],
)
def test_a_field_does_not_win_by_depth_or_by_luck(entry, advice):
    with pytest.raises(PrattleError, match=f"--field: {advice}"):
        read("a.json", [entry] * 3)


def test_messages_win_over_the_titles_of_their_threads():
    threads = [{"title": "on all sorts", "posts": [{"text": m} for m in MESSAGES]}] * 2
    assert read("a.json", threads) == MESSAGES * 2
