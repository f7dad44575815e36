"""Reading a chat export of 100 MB, in each platform's format.

python -m benchmarks.reading CHAT_LINES COMMIT compares this checkout with another commit.
"""

import csv
import io
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

from benchmarks.measuring import RUNS, Lab, in_turn, timed
from benchmarks.pages import table
from harness.processes import PRATTLE, ROOT

_SIZE = 100_000_000
_SPEAKERS = ("Ada", "Zoë", "Bo Li", "+1 202-555-0142", "Cy")


def _whatsapp(speaker: str, text: str) -> str:
    return f"3/9/24, 9:01\u202fAM - {speaker}: {text}\n"


def _irc(speaker: str, text: str) -> str:
    return f"09:01 <{speaker.replace(' ', '_')}> {text}\n"


def _telegram(speaker: str, text: str) -> str:
    message = {"id": 1, "type": "message", "date": "2024-03-09T09:01:00", "from": speaker}
    message |= {"from_id": f"user{_SPEAKERS.index(speaker)}", "text": text}
    message["text_entities"] = [{"type": "plain", "text": text}]
    return json.dumps(message, ensure_ascii=False, indent=1) + ",\n"


def _messenger(speaker: str, text: str) -> str:
    speaker, text = (it.encode().decode("latin-1") for it in (speaker, text))
    message = {"sender_name": speaker, "timestamp_ms": 1709974860000, "content": text}
    return json.dumps(message, indent=2) + ",\n"


def _slack(speaker: str, text: str) -> str:
    message = {"type": "message", "user": speaker, "text": text, "ts": "1709974860.000100"}
    return json.dumps(message, indent=4) + ",\n"


def _discord(_speaker: str, text: str) -> str:
    csv.writer(row := io.StringIO()).writerow([10**18, "2024-03-09 09:01:00+00:00", text, ""])
    return row.getvalue()


_EXPORTS: dict[str, tuple[str, Callable[[str, str], str], str]] = {
    "WhatsApp": ("", _whatsapp, ""),
    "IRC": ("", _irc, ""),
    "Telegram": ('{"messages": [', _telegram, "{}]}"),
    "Messenger": ('{"messages": [', _messenger, "{}]}"),
    "Slack": ("[", _slack, "{}]"),
    "Discord's data package": ("ID,Timestamp,Contents,Attachments\r\n", _discord, ""),
}


def report(lab: Lab) -> str:
    return table(["100 MB of", "Messages", "Time", "Peak memory"], _rows(lab))


def _rows(lab: Lab) -> Iterator[list[str]]:
    for name in _EXPORTS:
        count = _write(file := lab.folder / "export", name, lab.corpora / "chat-lines.txt")
        runs = [lab.prattle("preview", file) for _ in range(RUNS)]
        seconds, peak = median(run.seconds for run in runs), max(run.peak_mb for run in runs)
        yield [name, f"{count:,}", f"{seconds:.1f} s", f"{peak:,.0f} MiB"]


def _write(file: Path, name: str, chat: Path) -> int:
    """Real chat lines, repeated, with an emoji and a link now and then. Returns their number."""
    (opening, form, closing), lines = _EXPORTS[name], chat.read_text("utf-8").splitlines()
    extras = cycle([" 🙂", *[""] * 9, " https://example.com/a", *[""] * 20])
    entries = [
        form(speaker, line + extra).encode()
        for speaker, line, extra in zip(cycle(_SPEAKERS), lines, extras)
    ]
    count = _SIZE * len(entries) // sum(map(len, entries))
    with file.open("wb") as stream:
        stream.write(opening.encode())
        stream.writelines(entries[n % len(entries)] for n in range(count))
        stream.write(closing.encode())
    return count


def _compare(chat: Path, commit: str) -> Iterator[list[str]]:
    def preview(checkout: Path, file: Path) -> float:
        env = os.environ | {"PYTHONPATH": str(checkout)}
        run = partial(subprocess.run, cwd=checkout, env=env, check=True, capture_output=True)
        return timed(lambda: run([*PRATTLE, "preview", file]))

    with tempfile.TemporaryDirectory() as folder:
        other, file = Path(folder), Path(folder, "export")
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=other, check=True)
        for name in _EXPORTS:
            _write(file, name, chat)
            then, now = in_turn(*(partial(preview, it, file) for it in (other, ROOT)), runs=RUNS)
            yield [name, f"{then:.1f} s", f"{now:.1f} s", f"{now / then:.2f}"]


if __name__ == "__main__":
    lines, commit = sys.argv[1:]
    print(table(["100 MB of", commit, "Here", "Ratio"], _compare(Path(lines), commit)))
