"""Points discord.py at the loopback Discord, in any Python that has this folder on its path."""

import os

try:
    import discord.http

    discord.http.Route.BASE = f"http://127.0.0.1:{int(os.environ['LOOPBACK_DISCORD_PORT'])}/api"
except Exception:  # Python would carry on, and the bot would call the real one
    os._exit(70)
