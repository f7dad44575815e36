"""Every command and every button's action, by name; and `help`, which lists the commands."""

from bot.calls import Answer, Call
from bot.commands import config, generating, information, quiz, replies, scenes, talking, voices
from bot.commands.command import Action, Command
from bot.commands.options import Option
from bot.services import Services
from engine.errors import UnknownNameError, did_you_mean

_TOPIC = Option("command", "The command to explain", positional=True)
_FIRST = ("ask", "scene", "quiz")  # what a newcomer wants
_BUTTONS = "Under a reply: Again redraws it, Continue extends it, and 👍 and 👎 sway my words."


async def _help(services: Services, call: Call) -> Answer:
    """Without the Message Content Intent, typed commands and most replies arrive empty."""
    reads = services.venue.reads_messages
    prefix = call.server.prefix if reads else "/"
    if topic := call.values.get(_TOPIC.name, "").lower().removeprefix(call.server.prefix):
        return _explain(topic.lstrip("/"), prefix)
    first = [f"{_example(COMMANDS[name], prefix)} — {COMMANDS[name].summary}" for name in _FIRST]
    hints = [f"{prefix}voices lists the names."]
    if reads:
        hints.append("Each command works with a slash too.")
    if call.server.conversation:
        hints.append(f"{'Mention me or reply to me' if reads else 'Mention me'}, and I answer.")
    rest = (command for command in COMMANDS.values() if command.name not in _FIRST)
    return Answer(
        "\n".join([*first, "", " ".join(hints), _BUTTONS]),
        table="\n".join(f"{_example(each, prefix)}\n    {each.summary}" for each in rest),
    )


def _explain(name: str, prefix: str) -> Answer:
    if not (command := COMMANDS.get(name)):
        hint = did_you_mean(name, COMMANDS) or f" There are: {', '.join(COMMANDS)}."
        raise UnknownNameError(f"There is no such command.{hint}")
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
        *talking.COMMANDS,
        scenes.COMMAND,
        quiz.COMMAND,
        voices.COMMAND,
        *generating.COMMANDS,
        *information.COMMANDS,
        config.COMMAND,
        Command(
            "help",
            "List the commands, or explain one.",
            _help,
            (_TOPIC,),
            "quiz",
            private=True,
            begins_talk=True,
        ),
    )
}
ACTIONS: dict[str, Action] = {
    action.name: action
    for action in (*replies.ACTIONS, *scenes.ACTIONS, *voices.ACTIONS, *quiz.ACTIONS)
}
