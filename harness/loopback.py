"""Just enough Discord, on loopback and in real time, to run the unmodified bot as a process."""

import asyncio
import itertools
import json
import os
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from aiohttp import web
from discord.utils import time_snowflake

from harness.processes import PRATTLE, ROOT, running

TOKEN = "loopback-token"
BOT, USER, SERVER, CHANNEL, WEBHOOK = (str(10**17 + n) for n in range(5))
WEBHOOK_TOKEN = "loopback-webhook-token"
_EVERYTHING, _CONTENT_INTENT, _CONTENT_FLAG = str(2**50 - 1), 1 << 15, 1 << 19


def _user(id):
    return {"id": id, "username": "u", "discriminator": "0", "avatar": None, "bot": id == BOT}


def _member(id):
    return {"user": _user(id), "roles": [], "flags": 0, "joined_at": None}


def _json(data, status=200, **headers):
    response = web.json_response(data, status=status, headers=headers)
    response.headers["Content-Type"] = "application/json"  # discord.py wants no charset
    return response


@dataclass
class Turn:
    """What the bot did about one message or slash command."""

    began: float = field(default_factory=time.perf_counter)
    acknowledged: float | None = None  # seconds after it began
    bodies: list = field(default_factory=list)
    answered: asyncio.Event = field(default_factory=asyncio.Event)

    async def content(self):
        await asyncio.wait_for(self.answered.wait(), 25)
        return self.bodies[0]["content"]


class LoopbackDiscord:
    def __init__(self, message_content=True, close_code=None):
        """`close_code`: how the gateway turns the bot away, if it does."""
        self._close_code, self._servers = close_code, [SERVER]
        self.message_content, self.commands, self.turns = message_content, [], {}
        self.webhook_wait = 0  # seconds, for which it says that the webhook is rate-limited
        self._serial = itertools.count(1)

    @asynccontextmanager
    async def bot(self, env, log, command=(*PRATTLE, "bot"), ready=True):
        """Serve, and run a bot process against this server."""
        app = web.Application()
        app.add_routes([web.get("/", self._gateway), web.route("*", "/api/{path:.*}", self._rest)])
        runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self._port = runner.addresses[0][1]
        path = os.pathsep.join(
            [str(Path(__file__).with_name("shim")), env.get("PYTHONPATH", str(ROOT))]
        )
        env = (
            {"DISCORD_TOKEN": TOKEN}
            | env
            | {"PYTHONPATH": path, "LOOPBACK_DISCORD_PORT": str(self._port)}
        )
        Path(log).unlink(missing_ok=True)
        try:
            with running(command, env, log) as process:
                async with asyncio.timeout(120):
                    while process.poll() is None and not (
                        ready and "Bot is ready" in Path(log).read_text()
                    ):
                        await asyncio.sleep(0.02)
                assert not ready or process.poll() is None, Path(log).read_text()
                yield process
        finally:
            await runner.cleanup()

    async def say(self, content):
        id, turn = self._turn()
        await self._dispatch("MESSAGE_CREATE", self._message(id, USER, content))
        return turn

    async def slash(self, name, **options):
        id, turn = self._turn()
        (command,) = (command for command in self.commands if command["name"] == name)
        kinds = {option["name"]: option["type"] for option in command["options"]}
        given = [
            {"name": key, "type": kinds[key], "value": value} for key, value in options.items()
        ]
        where = {
            "guild_id": SERVER,
            "channel": {"id": CHANNEL, "type": 0},
            "attachment_size_limit": 1,
        }
        who = {"member": _member(USER) | {"permissions": _EVERYTHING}, "application_id": BOT}
        what = {
            "type": 2,
            "version": 1,
            "data": {"id": "1", "name": name, "type": 1, "options": given},
        }
        await self._dispatch("INTERACTION_CREATE", {"id": id, "token": id} | where | who | what)
        return turn

    async def come_back_without_the_server(self):
        """End the session, so that the bot has to start a new one."""
        self._servers = []
        await self._socket.send_json({"op": 9, "d": False})

    def _turn(self):
        id = str(time_snowflake(datetime.now(UTC)) + next(self._serial))
        self.turns[id] = Turn()
        return id, self.turns[id]

    def _message(self, id, author, content):
        nothing = {key: [] for key in ("mentions", "mention_roles", "attachments", "embeds")}
        where = {"id": id, "channel_id": CHANNEL, "guild_id": SERVER, "type": 0}
        return (
            nothing
            | where
            | {"author": _user(author), "member": _member(author), "content": content}
        )

    async def _dispatch(self, event, data):
        await self._socket.send_json({"op": 0, "s": next(self._serial), "t": event, "d": data})

    async def _gateway(self, request):
        self._socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for frame in socket:
            match frame.json():
                case {"op": 1}:
                    await socket.send_json({"op": 11})
                case {"op": 2, "d": {"intents": intents}}:
                    if intents & _CONTENT_INTENT and not self.message_content:
                        self._close_code = 4014
                    if self._close_code:
                        await socket.close(code=self._close_code)
                        break
                    session = {
                        "session_id": "s",
                        "resume_gateway_url": f"ws://127.0.0.1:{self._port}",
                    }
                    guilds = [{"id": id, "unavailable": True} for id in self._servers]
                    await self._dispatch(
                        "READY", session | {"user": _user(BOT), "guilds": guilds, "shard": [0, 1]}
                    )
                    server = {"id": SERVER, "name": "s", "owner_id": USER, "unavailable": False}
                    server["roles"] = [
                        {"id": SERVER, "name": "@everyone", "permissions": _EVERYTHING}
                    ]
                    server["channels"] = [{"id": CHANNEL, "type": 0, "name": "c", "position": 0}]
                    if self._servers:
                        await self._dispatch("GUILD_CREATE", server | {"members": [_member(BOT)]})
        return socket

    async def _rest(self, request):
        if request.content_type == "multipart/form-data":  # a message with a picture
            body = json.loads((await request.post())["payload_json"])
        else:
            body = await request.json() if request.can_read_body else {}
        match request.match_info["path"].split("/"):
            case ["users", "@me"]:
                known = request.headers["Authorization"] == f"Bot {TOKEN}"
                return _json(_user(BOT)) if known else _json({"message": "no", "code": 0}, 401)
            case ["oauth2", "applications", "@me"]:
                blank = dict.fromkeys(("name", "description", "verify_key", "icon"), "")
                private = {
                    "bot_public": False,
                    "bot_require_code_grant": False,
                    "owner": _user(USER),
                }
                return _json(
                    blank | private | {"id": BOT, "flags": _CONTENT_FLAG * self.message_content}
                )
            case ["gateway", "bot"]:
                return _json(
                    {"url": f"ws://127.0.0.1:{self._port}", "shards": 1, "session_start_limit": {}}
                )
            case ["applications", _, "commands"]:
                self.commands = [command | {"id": "1", "application_id": BOT} for command in body]
                return _json(self.commands)
            case ["channels", _, "messages"]:
                return _json(self._record(str(body["message_reference"]["message_id"]), body))
            case ["channels", _, "webhooks"]:
                ours = {"id": WEBHOOK, "type": 1, "token": WEBHOOK_TOKEN, "user": _user(BOT)}
                return _json([] if request.method == "GET" else ours)
            case ["webhooks", id, _] if id == WEBHOOK and self.webhook_wait:
                return _json({"retry_after": self.webhook_wait}, 429, Via="1.1 google")
            case ["webhooks", id, _] if id == WEBHOOK:  # it does not say what it answers
                return _json(self._record(next(reversed(self.turns)), body))
            case ["webhooks", _, token] | ["webhooks", _, token, "messages", "@original"]:
                return _json(self._record(token, body))
            case ["interactions", id, _, "callback"]:
                self._record(id, body.get("data") or {})
                return _json({"interaction": {"id": id}})
        return _json({"message": "no such route", "code": 0}, 404)

    def _record(self, id, body):
        turn = self.turns[id]
        turn.acknowledged = turn.acknowledged or time.perf_counter() - turn.began
        if body.get("content"):
            turn.bodies.append(body)
            turn.answered.set()
        return self._message("1", BOT, body.get("content"))
