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
_ETERNAL = "Eternal return is a theory that the universe and all existence and energy"
_OPEN = "Eternal return (also known as"


def _write_shakespeare(bench: Bench, name: str) -> None:
    text = bench.read("tinyshakespeare.txt")
    bench.write(f"{name}.txt", text[:_SHAKESPEARE_TRAINING])
    bench.write(f"{name}-test.txt", text[_SHAKESPEARE_TRAINING:])


def shakespeare(bench: Bench) -> str:
    _write_shakespeare(bench, "shakespeare")
    options = "--only lstm --raw --from-scratch --replace --minutes 2"
    bench.run(f'train shakespeare.txt {options} --plot "{PICTURES / "loss.png"}"')
    bits = bench.bits_a_byte("shakespeare shakespeare-test.txt")
    return f"`lstm` scores {bits['lstm']:.3f} bits a byte, and `blend` {bits['blend']:.3f}."


def enwik8(bench: Bench) -> str:
    text = bz2.decompress(bench.read("enwik8.bz2"))
    bench.write("enwik8.xml", text[:90_000_000])
    bench.write("enwik8-test.txt", text[95_000_000:])
    del text
    bench.run("train enwik8.xml --only lstm --raw --from-scratch --minutes 5")
    bench.run("train enwik8.xml --only markov --raw")
    bench.run("train enwik8.xml --only markov --order 5 --name wiki")
    bits = bench.bits_a_byte("enwik8 enwik8-test.txt")
    chains = [f"markov --model wiki --order {order}" for order in (1, 3, 5)]
    networks = [f"lstm --model enwik8 --temperature {value}" for value in (0.1, 0.5, 1.0)]

    def row(command: str) -> list[str]:
        (reply,) = bench.run(f'{command} "{_ETERNAL}" --length 130 {_PLAIN}')
        text = " ".join(reply["text"].removeprefix(_ETERNAL).split()).replace("|", r"\|")
        replies = bench.run(f'{command} "{_OPEN}" --count 200 --length 200 {_PLAIN}')
        closed = sum(bool(re.match(r"[^(]*\)", it["text"][len(_OPEN) :])) for it in replies)
        name = re.sub(r" --model \w+", "", command)
        return [f"`{name}`", f"`…{text.replace('`', '')}`", f"{closed / len(replies):.0%}"]

    scores = ", ".join(f"`{name}` {score:.3f}" for name, score in bits.items())
    rows = table(["Generator", "Continuation", "Closes"], map(row, chains + networks))
    return f"{rows}\n\nBits a byte on the raw test text: {scores}."


def characters(bench: Bench) -> str:
    bench.write("sherlock.txt", bench.read("sherlock.txt"))
    bench.run("train sherlock.txt --only markov --unit char --name letters")
    bench.run(f'inspect letters "In th" --temperature 2 --plot "{PICTURES / "temperature.png"}"')
    command = f'markov "In th" --model letters --length 100 {_PLAIN} --temperature'
    return bench.samples(f"{command} {value}" for value in (0.5, 1, 2))


def defaults(bench: Bench) -> str:
    """What a user gets with no options. The base model has not read this corpus."""
    _write_shakespeare(bench, "drama")
    bench.run("train drama.txt")
    bench.run(f'inspect drama --top 20 --plot "{PICTURES / "transitions.png"}"')
    bits = bench.bits_a_byte("drama drama-test.txt")
    rows = (
        [
            f"`{name}`",
            f"{bits[name]:.3f}",
            bench.run(f'{name} "My lord," --model drama --random-seed 1')[0]["text"],
        ]
        for name in bits
    )
    return table(["Generator", "Bits a byte", "Continuing `My lord,`"], rows)


SECTIONS: dict[str, Callable[[Bench], str]] = {
    section.__name__: section for section in (defaults, shakespeare, enwik8, characters)
}
