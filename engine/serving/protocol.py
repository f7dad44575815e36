"""The keys and times that the bot and the workers agree on. `docs/redis.md` describes them."""

from engine.models.records import KINDS

STREAMS = {kind: f"prattle:queue:{kind}" for kind in KINDS}
"""Markov requests have their own, so that they never wait behind an LSTM."""
GROUP = "workers"
REPLIES = "prattle:queue:replies:"
HEARTBEAT = "prattle:queue:heartbeat"

BEAT_SECONDS = 0.15
HEARTBEAT_MS = 850
DEADLINE_SECONDS = 15
KEEP_MS = 30_000
"""How long a stream or a reply list, and so a seed, outlives the last process that tends it."""
MAX_WAITING = 512  # requests in one stream
BUSY = "Prattle is busy just now. Try again in a moment."
