"""Each experiment returns its section of the page."""

import bz2
import re
from collections.abc import Callable
from pathlib import Path

from benchmarks.experiments.bench import Bench
from benchmarks.pages import table

PICTURES = Path("docs/pictures").resolve()
_SHAKESPEARE_TRAINING = 1_003_854  # bytes, as char-rnn and nanoGPT split it
_PLAIN = "--fill --allow-copies --random-seed 1"
_ETERNAL = '"Eternal return is a theory that the universe and all existence and energy"'


def _from_scratch(bench: Bench, name: str, minutes: float) -> dict[str, float]:
    options = f"--only lstm --raw --from-scratch --replace --minutes {minutes}"
    bench.run(f"train {name}.txt {options} --plot {name}-loss.png")
    return bench.evaluate(f"{name} {name}-test.txt")[0]


def _write_shakespeare(bench: Bench, name: str, size: int) -> None:
    text = bench.read("tinyshakespeare.txt")
    bench.write(f"{name}.txt", text[:size])
    bench.write(f"{name}-test.txt", text[_SHAKESPEARE_TRAINING:])


def shakespeare(bench: Bench) -> str:
    _write_shakespeare(bench, "shakespeare", _SHAKESPEARE_TRAINING)
    rows = []
    for budget, minutes in (("15 s", 0.25), ("2 min", 2)):
        bits = _from_scratch(bench, "shakespeare", minutes)
        rows.append([budget, f"{bits['lstm']:.3f}", f"{bits['blend']:.3f}"])
    (PICTURES / "loss.png").write_bytes((bench.folder / "shakespeare-loss.png").read_bytes())
    return table(["tinyshakespeare, from scratch", "LSTM", "Blend"], rows)


def novel(bench: Bench) -> str:
    text = bench.read("war-and-peace.txt")
    bench.write("novel.txt", text[: len(text) * 8 // 10])
    bench.write("novel-test.txt", text[len(text) * 9 // 10 :])
    bits = _from_scratch(bench, "novel", 15)
    row = ["15 min", f"{bits['lstm']:.3f}", f"{bits['blend']:.3f}"]
    return table(["War and Peace, from scratch", "LSTM", "Blend"], [row])


def small(bench: Bench) -> str:
    _write_shakespeare(bench, "small", 100_000)
    bench.write("plays.txt", bench.read("tinyshakespeare.txt"))
    rows = []
    for start, options in (
        ("From scratch, 5 min", "5 --from-scratch"),
        ("From the base, 30 s", "0.5"),
    ):
        bench.run(f"train small.txt --only lstm --raw --minutes {options}")
        bits, replies = bench.evaluate("small small-test.txt --dictionary plays.txt")
        real = replies["lstm"]["real_words"]
        rows.append([start, f"{bits['lstm']:.3f}", f"{bits['blend']:.3f}", f"{real:.1%}"])
    sample = bench.samples(['lstm "MENENIUS:" --model small --length 200 --random-seed 1'])
    return table(["100 KB of Shakespeare", "LSTM", "Blend", "Real words"], rows) + "\n\n" + sample


def enwik8(bench: Bench) -> str:
    text = bz2.decompress(bench.read("enwik8.bz2"))
    bench.write("enwik8.xml", text[:90_000_000])
    bench.write("enwik8-test.txt", text[95_000_000:])
    del text
    bench.run("train enwik8.xml --only lstm --raw --from-scratch --minutes 30")
    peak = bench.peak_mb
    bench.run("train enwik8.xml --only markov --raw")
    bench.run("train enwik8.xml --only markov --order 5 --name wiki")
    bits = [f"{score:.3f}" for score in bench.evaluate("enwik8 enwik8-test.txt")[0].values()]
    chains = [f"markov --model wiki --order {order}" for order in (1, 3, 5)]
    networks = [f"lstm --model enwik8 --temperature {value}" for value in (0.1, 0.5, 1.0)]

    def closes(command: str) -> str:
        seed = "Eternal return (also known as"
        replies = bench.run(f'{command} "{seed}" --count 200 --length 200 {_PLAIN}')
        closed = sum(bool(re.match(r"[^(]*\)", reply["text"][len(seed) :])) for reply in replies)
        return f"{closed / len(replies):.0%}"

    return "\n\n".join(
        [
            table(
                ["enwik8, raw, bits a byte", "Word chain", "LSTM", "Blend", "LSTM trainer's peak"],
                [["From scratch, 30 min", *bits, f"{peak:,} MiB"]],
            ),
            bench.samples(f"{command} {_ETERNAL} {_PLAIN}" for command in chains + networks),
            table(
                ["Generator", "Closes the parenthesis"],
                [[f"`{command}`", closes(command)] for command in chains + networks],
            ),
        ]
    )


def characters(bench: Bench) -> str:
    bench.write("sherlock.txt", bench.read("sherlock.txt"))
    bench.run("train sherlock.txt --only markov --unit char --name letters")
    bench.run(f'inspect letters "In th" --temperature 2 --plot "{PICTURES / "temperature.png"}"')
    command = f'markov "In th" --model letters --length 200 {_PLAIN} --temperature'
    return bench.samples(f"{command} {value}" for value in (0.5, 1, 2))


def defaults(bench: Bench) -> str:
    """What a user gets with no options. The base model has not read this corpus."""
    _write_shakespeare(bench, "drama", _SHAKESPEARE_TRAINING)
    bench.run("train drama.txt")
    bench.run(f'inspect drama --top 20 --plot "{PICTURES / "transitions.png"}"')
    bits, replies = bench.evaluate("drama drama-test.txt")
    rows = [
        [
            f"`{name}`",
            f"{bits[name]:.3f}",
            *("-" if share is None else f"{share:.1%}" for share in shares.values()),
        ]
        for name, shares in replies.items()
    ]
    commands = (f'{name} "My lord," --model drama --random-seed 1' for name in replies)
    header = ["Generator", "Bits a byte", "Real words", "Copied", "Closed"]
    return table(header, rows) + "\n\n" + bench.samples(commands)


SECTIONS: dict[str, Callable[[Bench], str]] = {
    section.__name__: section
    for section in (defaults, shakespeare, novel, small, enwik8, characters)
}
