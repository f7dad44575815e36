"""Every key's name. `docs/redis.md` says what each holds."""

CATALOG = "prattle:catalog"
IDENTITY = "prattle:store"
ALL_MODELS, ALL_SERVERS, ALL_BOTS = "prattle:model:", "prattle:server:", "prattle:bot:"

# The tables of a part, which follow its version's prefix.
SPELLINGS, LEAD_INS, COMMONEST = "spellings", "lead-ins", "commonest"
WEIGHTS, NGRAMS, WARM_UPS, WORDS = "weights", "ngrams", "warm-ups", "words"
HABITS = "habits"
ARCHIVE = "torchscript"  # the one table that is code
COPIES, COMMON, SECRETS = "copies", "common", "secrets"
CRITIC, SENTENCES = "critic", "sentences"


def order(number: int, speaker: str = "") -> str:
    return f"speaker:{speaker}:order:{number}" if speaker else f"order:{number}"


def model(name: str) -> str:
    return f"{ALL_MODELS}{name}:"


def version(name: str, number: int) -> str:
    return f"{model(name)}v{number}:"


def server(server_id: int) -> str:
    """Everything kept for a server lies under this, so one deletion removes it all."""
    return f"{ALL_SERVERS}{server_id}:"


SETTINGS_ENDING = ":settings"


def settings(server_id: int) -> str:
    return f"{ALL_SERVERS}{server_id}{SETTINGS_ENDING}"


def all_votes(server_id: int) -> str:
    return f"{server(server_id)}votes:"


def votes_ending(name: str) -> str:
    """How the key of any server's votes on a model ends."""
    return f":votes:{name}:"


def votes(server_id: int, name: str) -> str:
    return f"{ALL_SERVERS}{server_id}{votes_ending(name)}"


def all_ballots(server_id: int) -> str:
    return f"{server(server_id)}ballots:"


def ballots(server_id: int, message_id: int, edits: int) -> str:
    """Each text that a message has had is voted on by itself."""
    return f"{all_ballots(server_id)}{message_id}:{edits or ''}"


def roster(bot_id: int) -> str:
    return f"{ALL_BOTS}{bot_id}:servers"


def stream(kind: str, tag: str = "") -> str:
    """A `tag` tells apart the stores that share a queue."""
    return f"prattle:queue:{tag and tag + ':'}{kind}"


def heartbeat(tag: str = "") -> str:
    return stream("heartbeat", tag)


def inbox(name: str) -> str:
    """A Pub/Sub channel, not a key."""
    return f"prattle:inbox:{name}"
