"""Twitter/X: its archive, and its API."""

from training.corpus.formats import markup
from training.corpus.formats.descriptions import Folder, Schema, Unread
from training.corpus.formats.entries import first_text
from training.corpus.formats.reading import Genre

FILES = (
    Folder(
        "Twitter/X",
        r"(data/)?(tweets?(-part\d+)?|js/tweets/\d+_\d+)\.js",
        beside=r"Your archive\.html|(data/)?(account|manifest|profile|js/tweet_index)\.js",
    ),
    Schema(
        "Twitter/X posts",
        Genre.CHAT,  # an archive does not show whether the account was protected
        marks=(
            "full_text id_str",
            "full_text ../tweet",
            "full_text retweet_count",
            "text id_str created_at",
            "text tweet_id",
            "text edit_history_tweet_ids",
        ),
        texts=("extended_tweet.full_text|full_text|text",),
        speaker=("user.screen_name", "username", "user.name"),
        account=("user.id_str",),
        skips=lambda it: it.get("retweeted_status") or it.get("retweeted_status_id"),
        is_public=lambda it: first_text(it, ["user.protected"]) != "True",
        notices=r"RT @\w+:(?s:.*)",
        unmark=lambda text, _: markup.without_entities(text),
    ),
    Unread(
        r"window\.YTD\.(?!tweets?\.)",
        "a part of a Twitter/X archive that is not your public posts. Bring data/tweets.js.",
    ),
)
