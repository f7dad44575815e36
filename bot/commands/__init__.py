"""Every command, by name."""

from bot.calls import Answer, Call
from bot.commands import config, generating, information
from bot.commands.command import Command
from bot.services import Services


async def _help(_services: Services, call: Call) -> Answer:
    lines = [
        f"{call.server.prefix}{command.name} {command.example}".rstrip()
        + f"\n    {command.summary}"
        for command in COMMANDS.values()
    ]
    return Answer(
        "I continue text in the voice of a corpus. Each command also works with a slash, or after "
        "a mention of me. Mention me or reply to me with anything else, and I answer about it.\n"
        "Under a reply: Again redraws it, Continue extends it, 👍 and 👎 teach this server's "
        "chain, and whoever asked can Remove it.",
        table="\n".join(lines),
    )


COMMANDS: dict[str, Command] = {
    command.name: command
    for command in (
        *generating.COMMANDS,
        *information.COMMANDS,
        config.COMMAND,
        Command("help", "List the commands.", _help, private=True),
    )
}
