"""Reading the bot's messages as a member would."""

from bot import markup


def text(message):
    return markup.text_of(message.content) or message.content


def voice(message):
    """As the small print gives it."""
    facts = markup.facts_of(message.content)
    return facts[1] if facts else ""


def buttons(message):
    rows = getattr(message, "message", message).components
    return {button.label: button.custom_id for row in rows for button in row.children}
