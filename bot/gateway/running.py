"""Starting the bot, keeping house while it runs, and stopping it cleanly."""

import asyncio
import gc
import logging
import threading
import time
from contextlib import aclosing, suppress

import aiohttp
import discord

from bot.dispatcher import Dispatcher
from bot.gateway.client import PrattleClient
from bot.services import Services
from engine.errors import PrattleError, StoreError
from engine.models import audience
from engine.models.catalog import Catalog
from engine.serving.client import DEADLINE_SECONDS, Client
from engine.serving.health import Health
from engine.serving.local import LocalClient
from engine.serving.queue import QueueClient
from engine.settings import Settings
from engine.stores import open_store

log = logging.getLogger(__name__)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,  # to reply to a message
    attach_files=True,
    manage_webhooks=True,  # for characters
)
_TIDY_SECONDS, _LOOK_SECONDS = 3600, 2


async def run(settings: Settings, token: str, stop: threading.Event) -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # there is no voice here
    logging.getLogger("discord").setLevel(logging.WARNING)
    store = open_store(settings)
    engine: Client = (
        QueueClient(settings.queue.get_secret_value(), store)
        if settings.queue
        else LocalClient(store, settings.cache_mb)
    )
    try:
        reads_content = await _check_application(token, settings.prefix)
        services = Services(settings, store, engine)
        client = PrattleClient(Dispatcher(services, settings.cooldown), reads_content=reads_content)
        gc.freeze()
        async with aclosing(services), client:
            connection = asyncio.create_task(client.start(token))
            await _keep_house(client, connection, stop)
            client.wind_down()
            if client.unfinished:
                await asyncio.wait(client.unfinished, timeout=DEADLINE_SECONDS + 2)
            if connection.done():
                connection.result()
            connection.cancel()
    except (aiohttp.ClientError, OSError, discord.DiscordException) as error:
        raise PrattleError(_cause(error)) from None


def _cause(error: Exception) -> str:
    match error:
        case discord.LoginFailure() | discord.ConnectionClosed(code=4004):
            return "Discord refused DISCORD_TOKEN. Copy a new one from the Bot page."
        case discord.PrivilegedIntentsRequired() | discord.ConnectionClosed(code=4014):
            return (
                "Discord refused the Message Content Intent. Turn it on again on the Bot page, "
                "or restart to go on without it."
            )
        case discord.ConnectionClosed(code=code) if code >= 4000:
            return f"Discord closed the connection for good, with code {code}."
        case discord.HTTPException(status=status):
            return f"Discord refused to start the bot, with HTTP {status}. Try again later."
    return f"Cannot connect to Discord ({type(error).__name__}). Check the network."


async def _check_application(token: str, prefix: str) -> bool:
    """Log the invite link. Says whether Message Content is on: asking for it in vain is fatal."""
    async with discord.Client(intents=discord.Intents(guilds=True)) as probe:
        await probe.login(token)
    application = probe.application
    assert application is not None
    invite = discord.utils.oauth_url(application.id, permissions=PERMISSIONS)
    log.info("Invite the bot with %s", invite)
    if application.bot_public:
        log.warning("Anyone can invite this bot. Turn Public Bot off on its Bot page to stop that.")
    flags = application.flags
    if flags.gateway_message_content or flags.gateway_message_content_limited:
        return True
    log.warning(
        "Slash commands and mentions work, but %s commands do not. For those, turn on Message "
        "Content Intent at https://discord.com/developers/applications/%d/bot and restart.",
        prefix,
        application.id,
    )
    return False


async def _keep_house(
    client: PrattleClient, connection: asyncio.Task[None], stop: threading.Event
) -> None:
    services = client.dispatcher.services
    health, next_tidy = Health(services.settings), 0.0
    next_look, announced = 0.0, set[str]()
    while not (stop.is_set() or connection.done()):
        if client.is_ready() and not all(shard.is_closed() for shard in client.shards.values()):
            health.report()
        if time.monotonic() >= next_tidy:
            next_tidy = time.monotonic() + _TIDY_SECONDS
            await client.check_servers()
            with suppress(StoreError):
                await services.write(services.store.tidy)
        if client.is_ready() and time.monotonic() >= next_look:
            next_look = time.monotonic() + _LOOK_SECONDS
            with suppress(StoreError):
                _announce_withheld(await services.settle(), client, announced)
        await asyncio.wait([connection], timeout=0.2)


def _announce_withheld(catalog: Catalog, client: PrattleClient, announced: set[str]) -> None:
    """Tell the host, once each, of the models that none of the bot's servers may use."""
    for model in catalog.models():
        unheard = client.guilds and not any(model.serves(guild.id) for guild in client.guilds)
        if unheard and model.name not in announced:
            announced.add(model.name)
            log.warning(
                "%s is %s, so none of this bot's may use it. Run prattle limit %s SERVER_ID, or "
                "set servers = [SERVER_ID] for it in prattle.toml. The servers are: %s.",
                model.name,
                audience.describe(model),
                model.name,
                ", ".join(f"{guild.id} {guild.name!r}" for guild in client.guilds[:20]),
            )
