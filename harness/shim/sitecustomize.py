"""Points discord.py at the loopback Discord, in any Python that has this folder on its path."""

import os

try:
    import discord.gateway
    import discord.http
    import yarl

    address = f"127.0.0.1:{int(os.environ['LOOPBACK_DISCORD_PORT'])}"
    discord.http.Route.BASE = f"http://{address}/api"
    # A new session starts at the default gateway, whatever address the first one had.
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{address}")
except Exception:  # Python would carry on, and the bot would call the real one
    os._exit(70)
