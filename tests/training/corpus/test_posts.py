"""Twitter/X, Mastodon and Reddit."""

import json

import pytest

from engine.errors import PrattleError
from tests.training.corpus.files import corpus_of, heard, read, table, zipped

EVERYONE = "https://www.w3.org/ns/activitystreams#Public"


def script(part, entries):
    return f"window.YTD.{part}.part0 = {json.dumps(entries, indent=1)}"


def test_a_twitter_archive_gives_only_its_owner_s_public_posts():
    texts = ["tea &amp; cake https://t.co/abc", "RT @bo: not mine", "this&not that"]
    tweets = [{"tweet": {"id_str": "1", "full_text": text}} for text in texts]
    private = script("direct_messages", [{"messageCreate": {"text": "between us"}}])
    files = {
        "data/tweets.js": script("tweets", tweets[:2]),
        "data/tweets-part1.js": script("tweets", tweets[2:]),
        "data/direct-messages.js": private,
        "data/account.js": script("account", []),
        "assets/main.js": "var a = 1;",
    }
    corpus = corpus_of("x.zip", zipped(**files))
    assert sorted(text for _, text in corpus.messages()) == ["tea & cake", "this&not that"]
    assert corpus.origin.private
    with pytest.raises(PrattleError, match=r"not your public posts\. Bring data/tweets\.js"):
        read("direct-messages.js", private)


def test_twitter_s_early_archive():
    rows = [["tweet_id", "text", "retweeted_status_id"], [1, "a &lt; b", ""], [2, "theirs", 9]]
    assert read("tweets.csv", table(rows)) == ["a < b"]


def toot(content, to, cc=(), kind="Create"):
    note = {"type": "Note", "attributedTo": "a", "to": to, "cc": cc, "content": content}
    return {"type": kind, "actor": "a", "object": note}


def test_mastodon_keeps_posts_that_anyone_could_see(capsys):
    link = '<a href="x"><span class="invisible">https://</span><span>example.com/a</span></a>'
    items = [
        toot(f"<p>one {link}</p><blockquote>theirs</blockquote><p>two<br>three</p>", [EVERYONE]),
        toot("<p>unlisted</p>", ["followers"], "as:Public"),
        toot("<p>for followers</p>", ["https://example.com/users/Public"]),
        toot("<p>direct</p>", ["bo"]),
        toot("<p>boosted</p>", [EVERYONE], kind="Announce"),
    ]
    files = {"outbox.json": {"orderedItems": items}, "actor.json": {"summary": "about me"}}
    assert read("archive.zip", zipped(**files)) == ["one\n\ntwo\nthree", "unlisted"]
    assert "2 non-public posts, 1 link" in capsys.readouterr().out
    assert read("outbox.json", files["outbox.json"], field="content")[1:] == ["unlisted"]


def test_mastodon_s_statuses():
    statuses = [
        {"visibility": seen, "content": f"<p>{seen}</p>", "account": {"username": "ada"}}
        for seen in ("public", "private", "direct")
    ]
    assert heard("a.json", statuses) == [("ada", "public")]


def test_a_reddit_thread_with_its_replies():
    def listing(*things):
        children = [{"kind": "t1", "data": {"subreddit": "sea"} | it} for it in things]
        return {"kind": "Listing", "data": {"children": children}}

    reply = {
        "author": "[deleted]",
        "body": "&gt; is it\nreally?\n\n**yes**, [here](https://a.org/b)",
    }
    thread = [
        listing(
            {"author": "ada", "title": "Low tide", "selftext": "Look. It is &gt;!out!&lt; now."}
        ),
        listing(
            {"author": "bo", "body": "[removed]", "replies": listing(reply)},
            {"author": "AutoModerator", "body": "Read the rules."},
        ),
    ]
    expected = [("ada", "Low tide"), ("ada", "Look."), (None, "yes, here")]
    assert heard("thread.json", thread) == expected


def test_reddit_s_own_export():
    private = table([["permalink", "thread_id", "subject", "body"], ["a", "b", "hi", "between us"]])
    files = {
        "comments.csv": table([["id", "ip", "subreddit", "body"], [1, "", "sea", r"snake\_case"]]),
        "posts.csv": table([["id", "subreddit", "title", "body"], [1, "sea", "A title", ""]]),
        "messages.csv": private,
        "statistics.csv": "statistic,value\nemail,ada@example.com\n",
    }
    assert read("export.zip", zipped(**files)) == ["snake_case", "A title"]
    with pytest.raises(PrattleError, match="1 non-public post"):
        read("messages.csv", private)
