"""Each chat format in several dialects."""

import gzip
import random
import unicodedata

import pytest

from engine.errors import PrattleError
from engine.models.catalog import Catalog
from engine.models.voices import choose_voice
from tests.training.corpus.files import corpus_of, heard, read, save, table, zipped
from training.corpus import unpacking
from training.corpus.formats.platforms import meta

TALK = [("Ada", "the tide is out: bring boots"), ("Bo Li", "at 10:30 - or later"), ("Ada", "fine")]
STAMPS = [
    "12/31/23, 9:01\u202fPM - ",
    "31.12.23, 21:01 - ",
    "31.12.23, 9:01 nachm. - ",
    "31/12/2023 à 21:01 - ",
    "31/12/23, 9:01\xa0p.\xa0m. - ",
    "31-12-2023 21:01 - ",
    "31.12.2023 klo 21.01 - ",
    "2023-12-31, 21 h 01 - ",
    "2023/12/31 晚上9:01 - ",
    "2023. 12. 31. 오후 9:01 - ",
    "31.12.23 г., 21:01 ч. - ",
    "٣١\u200f/١٢\u200f/٢٠٢٣، ٩:٠١ م - ",
    "Dec 31, 9:01 PM - ",
    "[31.12.23, 21:01:05] ",
    "[12/31/23, 9:01:05\u202fPM] ",
    "[2023-12-31 21:01:05] ",
    "[2023/12/31 午後9:01:05] ",
    "[21:01, 31/12/2023] ",
    "31/12/2015 21:01:05: ",
]


def whatsapp(talk=TALK, stamp=STAMPS[0]):
    return "".join(f"{stamp}{speaker}: {text}\n" for speaker, text in talk)


@pytest.mark.parametrize("stamp", STAMPS)
def test_whatsapp_in_any_locale(stamp):
    notices = f"{stamp}Ada hat die Gruppe „Ebbe: Flut“ erstellt\n{stamp}Bo added Cy\n"
    talk = [*TALK, ("Bo Li", "<Medien ausgeschlossen>"), ("Ada", "one\n\ntwo: three")]
    assert heard("chat.txt", notices + whatsapp(talk, stamp)) == [*TALK, talk[-1]]


@pytest.mark.parametrize(
    ("saved", "written"),
    [
        ("Diese Nachricht wurde gelöscht.", None),
        ("Ce message a été supprimé", None),
        ("null", None),
        ("Live-Standort wird geteilt.", None),
        ("<媒体已省略>", None),
        ("\u200eBild weggelassen", None),
        ("\u200e<Anhang: 00000012-PHOTO.jpg>", None),
        ("plan.pdf • \u200e3 pages \u200edocument omitted", None),
        ("location: https://maps.google.com/?q=51.5,-0.1", None),
        ("POLL:\nTea?\nOPTION: yes (2 votes)", None),
        ("IMG-20240309-WA0001.jpg (archivo adjunto)\nmy dog", "my dog"),
        ("my dog \u200eimage omitted", "my dog"),
        ("mañana <Se editó este mensaje.>", "mañana"),
        ("> what you said\nno", "no"),
        ("hi @\u2068Bo Li\u2069", "hi @Bo Li"),
        ("I <3 it >", "I <3 it >"),
        ("wrap it in <div>", "wrap it in <div>"),
        ("use node.js (the runtime)", "use node.js (the runtime)"),
        ("This message was deleted by my cat", "This message was deleted by my cat"),
    ],
)
def test_whatsapp_keeps_only_what_was_typed(saved, written):
    assert read("a.txt", whatsapp([*TALK, ("Ada", saved)]))[3:] == ([written] if written else [])


@pytest.mark.parametrize("name", ["chat", "chat.log", "chat.md", "chat.TXT"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_chat_is_known_by_what_it_holds(name, encoding):
    assert heard(name, gzip.compress(whatsapp().replace("\n", "\r\n").encode(encoding))) == TALK


def test_numbers_get_neutral_names_that_where_knows():
    numbers = ["\u202a+44 7700\xa0900123\u202c", "+1 (202) 555‑0142", "+447700900123"]
    talk = zip([*numbers, "~\u202fCy"], ["one", "two", "three", "four"], strict=True)
    corpus = corpus_of("a.txt", whatsapp(talk))
    assert corpus.speakers == ("Person 1", "Person 2", "Cy")
    assert corpus.origin.private
    assert heard("a.txt", where=["speaker=person 2"]) == [("Person 2", "two")]
    with pytest.raises(PrattleError, match="The speakers are: Person 1, Person 2, Cy"):
        read("a.txt", where=["speaker=Dee"])
    with pytest.raises(PrattleError, match="speaker=NAME"):
        read("a.txt", where=["author=Cy"])


def test_what_is_left_out_is_counted(capsys):
    talk = [("Ada", "ring 07700 900123 or 555-0142"), ("Bo", "https://example.com/a")]
    assert read("a.txt", whatsapp([*talk, ("Bo", "bo@example.com is me")])) == ["ring or", "is me"]
    assert (
        "2 messages kept, 1 skipped. Left out: 2 phone numbers, 1 link, 1 e-mail address."
        in capsys.readouterr().out
    )


def test_split_and_raw_read_a_chat_as_plain_text():
    chat = whatsapp(stamp=STAMPS[1])
    assert heard("a.txt", chat, split="lines") == [(None, line) for line in chat.splitlines()]
    assert read("a.txt", raw=True) == [chat]


def test_random_chats_come_back_whole():
    rng, words = random.Random(1), ["ok", "a:", "-", "10:30", "<3", "é", "(b)", "3/4", "猫", "[x]"]
    for _ in range(40):
        talk = [
            (rng.choice(["Ada", 'Bo "B" Li', "李"]), " ".join(["so", *rng.choices(words, k=5)]))
            for _ in range(rng.randint(1, 9))
        ]
        assert heard("a.txt", whatsapp(talk, rng.choice(STAMPS))) == talk


@pytest.mark.parametrize(
    ("line", "noise"),
    [
        ("[21:01:05] <{}> {}", "[21:01:05] *** Joins: cy (cy@host.example)"),
        ("Dec 31 21:01:05 <{}>\t{}", "Dec 31 21:01:05 *\tcy waves"),
        ("2023-12-31 21:01:05\t@{}\t{}", "2023-12-31 21:01:05\t-->\tcy has joined"),
        ("2023-12-31T21:01:05Z <+{}> {}", "2023-12-31T21:01:05Z -NickServ- who are you"),
        ("\x0314[21:01]\x03 <\x0304,01{}\x0f> \x02{}\x02", "Session Start: Sun Dec 31"),
        ("21:01 <\x1b[32m{}\x1b[0m> {}", "21:01  * cy waves"),
        ("<{}> {}", "=== cy is now known as dee"),
        ("[21:01:05] {}: {}", "[21:01:05] cy has joined"),
    ],
)
def test_irc_clients(line, noise):
    talk = [(speaker.replace(" ", "_"), text) for speaker, text in TALK]
    lines = [noise, *(line.format(*said) for said in talk), noise]
    assert heard("#sea.log", "\n".join(lines)) == talk


@pytest.mark.parametrize("line", ["21:01 <{}> {}", "2023-12-31 21:01:05\t{}\t{}"])
def test_a_bridged_nick_may_have_a_space(line):
    assert heard("a.log", "\n".join(line.format(*said) for said in TALK)) == TALK


@pytest.mark.parametrize(
    ("line", "noise"),
    [
        ("2031년 3월 8일 오후 7:10, {} : {}", "2031년 3월 8일 오후 7:10"),
        ("2031. 3. 8. 오후 7:10, {} : {}", "2031. 3. 8. 오후 7:10, Ada : 사진"),
        ("[{}] [오후 7:10] {}", "------- 2031년 3월 8일 토요일 -------\nCy님이 들어왔습니다."),
        ("下午07:10\t{}\t{}", "2031/03/08（六）\n下午07:10\tAda\t[貼圖]"),
        ("7:10PM\t{}\t{}", "Sat, 3/8/2031\n7:10PM\tCy joined the group."),
        ("19:10${}${}", "19:10$$Ada unsent a message."),
        ("19:10:02\t From {} : {}", "19:10:02\t From Ada to Bo Li(Privately) : psst"),
        ("19:10:02 From {} to Everyone:\n\t{}", "19:10:02 From Ada to Cy(Direct Message):\n\tpsst"),
        ("[2031-03-08T19:10:11.25+00:00] {} (id=300000000000000000)\n    {}", ""),
        ("[8 March 2031 19:10] {}\n{}", ""),
        ("{} — Today at 7:10 PM\n{}", ""),
        ("{}, [08.03.31 19:10]\n{}", ""),
    ],
)
def test_any_log_of_times_names_and_texts(line, noise):
    lines = [line.format(*said).replace("id=3", f"id={len(said[0])}") for said in TALK]
    log = "\n".join(["Saved chat", "", *lines, noise, *lines])
    corpus = corpus_of("a.txt", log)
    assert (list(corpus.messages()), corpus.origin.private) == (TALK * 2, True)
    assert heard("a.txt", unicodedata.normalize("NFD", log).replace(" ", "\xa0")) == TALK * 2


def test_line_s_quotes_round_a_long_message_are_dropped():
    log = '19:10\tAda\t"say ""hi""\nto Bo"\n19:11\tBo\t"hi"\n'
    assert heard("a.txt", log) == [("Ada", 'say "hi"\nto Bo'), ("Bo", '"hi"')]


def test_a_group_may_open_with_hundreds_of_notices():
    assert heard("a.txt", f"{STAMPS[0]}Bo added Cy\n" * 470 + whatsapp()) == TALK


def discord(*said):
    rows = [[id_, name, "1", text] for id_, name, text in said]
    return table([["AuthorID", "Author", "Date", "Content"], *rows])


def test_what_is_typed_to_a_bot_is_not_learned():
    commands = ["!coins give 5", "/start@quizbot", *["-play a song", "t!rank"] * 3]
    talk = ["-well, no", "!!! look", "/usr/bin is full", *["$TEA is up"] * 3, "-playing it now"]
    assert read("a.csv", discord(*((1, "ada", it) for it in commands + talk))) == talk
    assert read("a.txt", "\n".join(commands)) == commands


def test_a_spoiler_goes_with_its_sentence():
    said = ["I read it. ||He did it.||", "It was ||Bo|| all along! Wow.", "||all||", "a || b"]
    assert read("a.csv", discord(*((1, "ada", it) for it in said))) == [
        "I read it.",
        "Wow.",
        "a || b",
    ]
    pieces = ["Done. It was ", {"type": "spoiler", "text": "Bo"}, "."]
    assert read("a.json", {"messages": [telegram("Ada", pieces)]}) == ["Done."]


RENAMED = discord((1, "marlo#1111", "one"), (2, "quill", "two"), (1, "marlo_at_sea", "three"))


def test_an_account_is_one_speaker_by_any_of_its_names():
    marlo = [("marlo_at_sea", "one"), ("marlo_at_sea", "three")]
    assert corpus_of("a.csv", RENAMED).other_names["marlo_at_sea"] == ("marlo",)
    for name in ("marlo", "Marlo at sea"):
        assert heard("a.csv", where=[f"speaker={name}"]) == marlo
        assert read("a.csv", without=[name]) == ["two"]


def test_a_person_stays_out_under_a_new_name(cli, embedded):
    save("a.csv", RENAMED)
    cli("train", "a.csv", "--only", "markov", "--without", "marlo")
    save("a.csv", discord((2, "quill", "two"), (1, "captain", "four")))
    assert "Chosen by speaker: 1 of 2." in cli("train", "a.csv", "--only", "markov").err


def test_a_speaker_s_other_names_find_their_voice(cli, embedded):
    author = {"id": "1", "name": "marlo_at_sea", "nickname": "Old Salt 555-0142"}
    save("a.json", {"guild": {}, "messages": [{"content": "ahoy there", "author": author}] * 10})
    cli("train", "a.json", "--only", "markov")
    catalog = Catalog(embedded).refresh()
    assert choose_voice(catalog, "markov", "old salt").name == "a/marlo-at-sea"
    assert catalog.get("a").speakers[0].other_keys == ("old-salt",)


def test_an_id_is_a_name_only_for_want_of_one():
    said = [{"user_profile": {"real_name": "Ada"}}, {}, {"user": "U2"}]
    entries = [{"type": "message", "ts": "1", "user": "U1", "text": "hi"} | it for it in said]
    assert [who for who, _ in heard("a.json", entries)] == ["Ada", "Ada", "U2"]
    assert heard("a.json", [telegram(None, "hi", from_id="user7")]) == [(None, "hi")]


def test_a_bridge_s_many_names_are_many_people():
    names = ["Ada", "Bo", "Cy", "Dee", "Eve"]
    assert corpus_of("a.csv", discord(*((1, it, "hi") for it in names))).speakers == tuple(names)


def test_an_edited_message_is_learned_once():
    said = [
        ("Ada", "the tide is out (edited)"),
        ("Bo", "the tide is in"),
        ("Ada", "the tied is out"),
    ]
    said += [("Ada", "bring boots (edited)"), ("Ada", "are you there")]
    thread = [{"sender_name": who, "timestamp_ms": 1, "content": it} for who, it in said]
    expected = ["the tide is out", "the tide is in", "bring boots", "are you there"]
    assert read("a.json", {"messages": thread}) == expected


def telegram(speaker, text, **more):
    return {"id": 1, "type": "message", "date": "2024", "from": speaker, "text": text} | more


def test_telegram_s_whole_account():
    pieces = [{"type": "blockquote", "text": "is it?"}, "the tide ", {"type": "bold", "text": "is"}]
    first = [
        telegram("Ada", [*pieces, " out: bring boots ", {"type": "link", "text": "t.me/x"}]),
        telegram("Ada", "news", forwarded_from=None),
        telegram("Ada", "a gif", via_bot="@gif"),
        telegram("Telegram", "Login code: 12345", from_id="user777000"),
    ]
    account = {
        "about": "Here is the data you requested.",
        "contacts": {"list": [{"first_name": "Cy", "phone_number": "0044 7700 900123"}] * 7000},
        "chats": {"list": [{"name": "A", "messages": first}]},
        "left_chats": {"list": [{"messages": [telegram(*said) for said in TALK[1:]]}]},
    }
    save("export/result.json", account)
    save("export/chats/chat_01/files/secret.txt", "an attachment")
    assert heard("export") == TALK


def misspelt(text):
    return text.encode().decode("latin-1")


def test_instagram_s_archive():
    contents = [
        "ça va 😀",
        "Liked a message",
        "Reacted ❤️ to your message ",
        "I sent a photo of it.",
    ]
    messages = [{"content": misspelt(content)} for content in contents] + [
        {"content": misspelt("Zoë hat einen Anhang gesendet."), "share": {"share_text": "an ad"}},
        {"content": "You sent an attachment."},
        {"content": "Der Anruf ist beendet.", "call_duration": 5},
    ]
    thread = [{"sender_name": misspelt("Zoë B"), "timestamp_ms": 1} | it for it in messages]
    files = {
        "your_instagram_activity/messages/inbox/zoe_1/message_1.json": {"messages": thread},
        "your_instagram_activity/messages/inbox/bo_2/message_1.json": {"title": "Bo and me"},
        "personal_information/profile.json": {"text": "born in May"},
    }
    assert heard("i.zip", zipped(**files)) == [("Zoë B", contents[0]), ("Zoë B", contents[3])]


@pytest.mark.parametrize(
    "export",
    [
        {
            "participants": ["Ada", "Bo Li"],
            "messages": [
                *({"senderName": who, "text": text, "isUnsent": False} for who, text in TALK),
                {"senderName": "Ada", "text": "User unsent a message", "isUnsent": True},
            ],
        },
        [{"conversation": [{"sender": who, "created_at": "1", "text": it} for who, it in TALK]}],
    ],
    ids=["encrypted Messenger", "early Instagram"],
)
def test_meta_s_other_layouts(export):
    corpus = corpus_of("a.json", export)
    assert list(corpus.messages()) == TALK
    assert corpus.origin.private


def test_slack_in_a_folder_beside_a_book():
    said = [
        {"user": "U1", "text": "&gt; is it?\n*yes* <@U2>, see <https://example.com|the map>"},
        {"user": "U3", "text": "<!here> in <#C1|sea>", "user_profile": {"real_name": "Cy"}},
        {"user": "U2", "text": "R&amp;D <mailto:a@example.com|a@example.com>"},
        {"user": "U2", "text": "", "attachments": [{"text": "a shared message"}]},
        {"user": "U1", "text": "set the topic", "subtype": "channel_topic"},
        {"user": "U4", "text": "build passed", "bot_id": "B1"},
    ]
    users = [{"id": "U1", "name": "ada", "real_name": "Ada"}, {"id": "U2", "name": "bo"}]
    save("all/work/sea/2024-01-01.json", [{"type": "message", "ts": "1"} | it for it in said])
    save("all/work/users.json", users)
    save("all/book.txt", "A book.")
    assert heard("all") == [
        (None, "A book."),
        ("Ada", "yes @bo, see the map"),
        ("Cy", "@here in #sea"),
        ("bo", "R&D"),
    ]


def test_discord_s_package_gets_one_line_and_its_other_files_do_not_count(monkeypatch, capsys):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 2000)
    contents = ["hi <@123456789012345678> **you** <:wave:123456789012345678>", "> theirs\nmine"]
    files = {"Activity/events.json": random.Random(0).randbytes(9000), "README.txt": "Welcome"}
    for n, content in enumerate([*contents, ""]):
        entry = {"ID": 1, "Timestamp": "2025", "Contents": content, "Attachments": ""}
        files |= {f"Nachrichten/c{n}/messages.json": [entry], f"Nachrichten/c{n}/channel.json": {}}
    files["Nachrichten/c9/messages.json"] = []
    assert read("package.zip", zipped(**files)) == ["hi you <:wave:123456789012345678>", "mine"]
    assert capsys.readouterr().out == (
        "Read package.zip: Discord data package, ASCII; 2 messages kept, 1 skipped.\n"
        "Passed over the export's other files (5).\n"
    )


THROUGH_THE_API = {
    "exporter.json": {
        "guild": {"name": "Sea"},
        "messages": [
            *({"type": "Reply", "content": it, "author": {"name": who}} for who, it in TALK),
            {"type": "Default", "content": "beep", "author": {"name": "b", "isBot": True}},
        ],
    },
    "api.json": [
        {"type": kind, "timestamp": "1", "channel_id": "2", "content": text}
        | {"author": {"username": who}, "referenced_message": {"content": "theirs"}}
        for kind, (who, text) in zip([0, 19, 0, 18], [*TALK, ("Ada", "a thread")], strict=True)
    ],
    "old.csv": table(
        [["Author", "Date", "Content", "Attachments", "Reactions"]]
        + [[f"{who}#0042", "1", text, "", ""] for who, text in [*TALK, ("A", "Left the group.")]],
        ";",
    ),
    "a.txt": f"{'=' * 62}\nGuild: Sea\n{'=' * 62}\n\n"
    + "".join(f"[31-Dec-23 09:01 PM] {who}\n{it}\n\n{{Embed}}\nA page\n\n" for who, it in TALK),
}


@pytest.mark.parametrize("name", THROUGH_THE_API)
def test_files_from_discord_s_api_are_read_with_a_word_on_its_policy(name, capsys):
    corpus = corpus_of(name, THROUGH_THE_API[name])
    assert list(corpus.messages()) == TALK
    assert corpus.origin.private
    assert "Policy requires its permission" in capsys.readouterr().out


def test_whatsapp_s_attachments_are_not_learned_but_a_neighbour_is():
    save("all/WhatsApp Chat with Bo.txt", whatsapp([*TALK, ("Ada", "my will.txt (file attached)")]))
    save("all/my will.txt", "All to the cat.")
    save("all/book.txt", "A book.")
    assert heard("all") == [*TALK, (None, "A book.")]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_messenger_s_bytes_are_mended_however_an_editor_composed_them(form):
    stored = unicodedata.normalize(form, "It’s Zoë".encode().decode("latin-1"))
    assert meta.mended(stored) == "It’s Zoë"
