"""The platforms whose exports are tables or JSON. Each is a description for `records` to follow."""

import re
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass

from training.corpus.formats import markup, pages
from training.corpus.formats.entries import Entry, as_text, first_text
from training.corpus.formats.reading import Genre

People = Mapping[str, str]
"""Names by id."""
DISCORD_POLICY = (
    "This file was taken through Discord's API, and Discord's Developer Policy requires its "
    "permission to train on such messages."
)
DISCORD_NOTICES = (
    r"(?:Joined the server|Pinned a message|Started a (?:thread|call(?: that lasted .+)?)"
    r"|(?:Added|Removed) (?:a recipient|.+ (?:to|from) the group)|Left the group"
    r"|Changed the channel (?:name|icon))\.|Changed the channel name: .+"
)


@dataclass(frozen=True)
class Platform:
    name: str
    genre: Genre
    marks: tuple[str, ...]
    """Each is enough to tell it: fields of its entries, and after `../` of what holds them."""
    texts: tuple[str, ...]
    """The fields that each give a message. Of `a|b`, the first that is filled."""
    speaker: tuple[str, ...] = ()
    """The first of these fields that is filled."""
    skips: Callable[[Entry], object] = lambda _: False
    """Whether an entry is a bot's, the system's, or someone else's words passed on."""
    is_public: Callable[[Entry], bool] = lambda _: True
    notices: str = ""
    """A pattern for whole texts that the platform wrote."""
    decode: Callable[[str], str] = str
    """Applies to names too."""
    unmark: Callable[[str, People], str] = lambda text, _: text
    replies: str = ""
    """The field under which further entries are nested."""
    remark: str = ""

    @property
    def text_fields(self) -> set[str]:
        return {name for alternatives in self.texts for name in alternatives.split("|")}


def _is_meta_event(entry: Entry) -> bool:
    """In any language, the line that stands for an attachment begins with its sender's name."""
    first_name = as_text(entry.get("sender_name")).partition(" ")[0]
    has_media = not entry.keys().isdisjoint(("share", "photos", "videos", "audio_files", "sticker"))
    return bool(
        entry.get("type") in ("Call", "Subscribe", "Unsubscribe", "placeholder", "admin")
        or entry.get("is_unsent")
        or entry.get("isunsent")
        or "call_duration" in entry
        or (has_media and as_text(entry.get("content")).startswith(f"{first_name} "))
    )


def _is_addressed_to_all(post: Entry) -> bool:
    audience = str([post.get("to"), post.get("cc")])
    return bool(re.search(r"(?:activitystreams#|'as:|')Public'", audience))


_NAME = r"(?:You|[^\Wa-z]\S*(?: [^\Wa-z]\S*){0,3})"
_META_NOTICES = (
    r"(?:.{1,60} )?(?:[Rr]eacted \S{1,12} to your message|[Ll]iked a message)\.?"
    rf"|{_NAME} (?:sent (?:an attachment|a (?:photo|video|sticker|link|GIF.*|voice message"
    r"|(?:live )?location)|\d+ photos)|shared a (?:story|post|reel)|unsent a message"
    r"|missed (?:your|a) (?:video )?(?:call|chat)(?: from .+| with .+)?"
    r"|(?:started|joined) (?:a|an|the) (?:video |audio )?(?:call|chat)|(?:left|created) the group"
    r"|(?:added|removed) .+ (?:to|from) the group|named the group .+|pinned a message"
    r"|(?:set|cleared|changed) (?:the|your|his|her|their)(?: own)? "
    r"(?:nickname|emoji|quick reaction|(?:chat )?theme|group photo).*"
    r"|created a poll: .+|voted for .+ in the poll.*)\."
    r"|(?:The video (?:call|chat) ended|You are now connected on Messenger)\.?"
    r"|Du hast einen Anhang gesendet\.|Vous avez envoyé une pièce jointe\."
    r"|Enviaste un archivo adjunto\.|Você enviou um anexo\."
)
_TELEGRAM_ITSELF = ("user777000", 777000)  # sends the login codes
_SLACK_SAID = (None, "thread_broadcast", "me_message", "file_share")
_DISCORD_SAID = (None, "Default", "Reply", 0, 19, "0", "19")

PLATFORMS = (
    Platform(
        "Telegram chat",
        Genre.CHAT,
        marks=("from_id text date", "text_entities text", "id type date from text ../messages"),
        texts=("text",),
        speaker=("from",),
        skips=lambda it: (
            it.get("type") == "service"
            or "forwarded_from" in it
            or "via_bot" in it
            or it.get("from_id") in _TELEGRAM_ITSELF
        ),
    ),
    Platform(
        "Messenger or Instagram chat",
        Genre.CHAT,
        marks=(
            "sender_name timestamp_ms",
            "sender_name content ../participants",
            "sendername text ../participants",
            "sender created_at ../conversation",
        ),
        texts=("content|text",),
        speaker=("sender_name", "sendername", "sender"),
        skips=_is_meta_event,
        notices=_META_NOTICES,
        decode=markup.meta,
    ),
    Platform(
        "Slack export",
        Genre.CHAT,
        marks=("type ts text user", "type ts text subtype", "type ts text bot_id"),
        texts=("text",),
        speaker=("user_profile.display_name", "user_profile.real_name", "user"),
        skips=lambda it: (
            it.get("subtype") not in _SLACK_SAID
            or it.get("bot_id")
            or it.get("user") == "USLACKBOT"
        ),
        unmark=markup.slack,
    ),
    Platform(
        "Discord data package",
        Genre.CHAT,
        marks=("id timestamp contents attachments",),
        texts=("contents",),
        unmark=lambda text, _: markup.discord(text),
    ),
    Platform(
        "Discord chat",
        Genre.CHAT,
        marks=(
            "authorid date content",
            "author date content attachments reactions",
            "author content ../guild",
            "author content timestamp ispinned",
            "author content timestamp embeds",
            "author content timestamp channel_id",
        ),
        texts=("content",),
        speaker=("author.name", "author.username", "author"),
        skips=lambda it: (
            it.get("type") not in _DISCORD_SAID
            or first_text(it, ("author.isbot", "author.bot")) == "True"
        ),
        notices=DISCORD_NOTICES,
        unmark=lambda text, _: markup.discord(text),
        remark=DISCORD_POLICY,
    ),
    Platform(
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
        speaker=("user.screen_name", "username"),
        skips=lambda it: it.get("retweeted_status") or it.get("retweeted_status_id"),
        is_public=lambda it: first_text(it, ["user.protected"]) != "True",
        notices=r"RT @\w+:(?s:.*)",
        unmark=lambda text, _: markup.without_entities(text),
    ),
    Platform(
        "Mastodon posts",
        Genre.POSTS,
        marks=("attributedto content", "content ../actor ../object"),
        texts=("content",),
        skips=lambda it: it.get("../type") == "Announce",
        is_public=_is_addressed_to_all,
        unmark=lambda text, _: pages.post_text(text),
    ),
    Platform(
        "Mastodon posts",
        Genre.POSTS,
        marks=("visibility content account",),
        texts=("content",),
        speaker=("account.username",),
        skips=lambda it: it.get("reblog"),
        is_public=lambda it: it.get("visibility") in ("public", "unlisted"),
        unmark=lambda text, _: pages.post_text(text),
    ),
    Platform(
        "Reddit posts",
        Genre.CHAT,  # nor does an export show which subreddits were private
        marks=("subreddit body", "subreddit title", "permalink thread_id subject body"),
        texts=("title", "selftext|body"),
        speaker=("author",),
        skips=lambda it: it.get("author") == "AutoModerator",
        is_public=lambda it: it.get("subreddit_type") != "private" and "subject" not in it,
        notices=r"\[ ?(?:deleted|removed|Removed by \w+)(?: by user)? ?\]",
        decode=lambda text: "" if text == "[deleted]" else text,
        unmark=lambda text, _: markup.reddit(text),
        replies="replies.data.children",
    ),
)


def recognise(fields: Set[str]) -> Platform | None:
    matches = (it for it in PLATFORMS for mark in it.marks if set(mark.split()) <= fields)
    return next(matches, None)
