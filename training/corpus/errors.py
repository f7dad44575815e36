"""Why a file is not read."""


class Unreadable(Exception):  # noqa: N818 (reads as a statement about the file)
    """Completes a sentence that begins with the file's name."""


class NoText(Unreadable):
    """The file is sound, but has nothing to learn from. A folder may hold such files."""
