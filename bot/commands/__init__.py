"""Every command, by name."""

from bot.calls import Answer, Call
from bot.commands import cast, config, generating, information
from bot.commands.command import Command
from bot.commands.options import Option
from bot.services import Services
from engine.errors import UnknownNameError, did_you_mean

_TOPIC = Option("command", "The command to explain", positional=True)


async def _help(_services: Services, call: Call) -> Answer:
    prefix = call.server.prefix
    if topic := call.values.get(_TOPIC.name, "").lower().removeprefix(prefix).lstrip("/"):
        if topic not in COMMANDS:
            hint = did_you_mean(topic, COMMANDS) or f" There are: {', '.join(COMMANDS)}."
            raise UnknownNameError(f"There is no such command.{hint}")
        return _explain(COMMANDS[topic], prefix)
    return Answer(
        "I continue text in the voice of a corpus. Each command also works with a slash, or after "
        "a mention of me. Mention me or reply to me with anything else, and I answer it.\n"
        "Under a reply: Again redraws it, Continue extends it, 👍 and 👎 teach this server's "
        "chain, and whoever asked can Remove it.",
        table="\n".join(
            f"{_example(each, prefix)}\n    {each.summary}" for each in COMMANDS.values()
        ),
    )


def _explain(command: Command, prefix: str) -> Answer:
    options = (
        f"{option.name.upper() if option.positional else option.flag:<14}{option.summary}"
        for option in command.options
    )
    text = f"{command.summary} For example: {_example(command, prefix)}"
    return Answer(text, table=command.details or "\n".join(options))


def _example(command: Command, prefix: str) -> str:
    return f"{prefix}{command.name} {command.example}".rstrip()


COMMANDS: dict[str, Command] = {
    command.name: command
    for command in (
        *cast.COMMANDS,
        *generating.COMMANDS,
        *information.COMMANDS,
        config.COMMAND,
        Command(
            "help",
            "List the commands, or explain one.",
            _help,
            (_TOPIC,),
            "markov",
            private=True,
            begins_talk=True,
        ),
    )
}
