"""Answers to 120 ordinary messages, beside cobe's and a small language model's.

It leaves each writer's answers in `build/answers`, to be labelled blind.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import cycle
from pathlib import Path
from statistics import mean, median

import torch

from benchmarks.catchphrases import south_park
from benchmarks.measuring import Lab, duration, timed
from benchmarks.pages import table
from engine.requests import Request
from engine.settings import Settings
from engine.text.blocklist import standing_words
from engine.text.words import words_in
from training.corpus.prose import sentences

FOLDER = Path("build/answers")
MESSAGES = Path(__file__).with_name("messages.txt").read_text("utf-8").splitlines()
SPEAKERS, SMALL = ("Cartman", "Butters"), "Jesus"  # the last has about 300 lines
LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# With these examples and a low temperature, it answered best on other messages.
_ROLE = (
    "You are %s from South Park, chatting with a friend. "
    "Answer in character, in one or two short sentences."
)
_EXAMPLES = [
    *("what are you up to", "Not much, just watching TV. You?"),
    *("i lost my wallet", "Aw, that sucks, dude."),
    *("tell me a joke", "No way, I'm busy."),
]
Answerer = Callable[[str, str], str]  # from a speaker and a message


def _cobe(lines: dict[str, list[str]], folder: Path) -> Answerer:
    from cobe.brain import Brain

    brains = {who: Brain(str(folder / f"{who}.brain")) for who in SPEAKERS}
    for who, brain in brains.items():
        brain.start_batch_learning()
        for line in lines[who]:
            brain.learn(line)
        brain.stop_batch_learning()
    return lambda who, message: brains[who].reply(message)


def _language_model() -> Answerer:
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(LANGUAGE_MODEL)
    model = AutoModelForCausalLM.from_pretrained(LANGUAGE_MODEL)

    def answer(who: str, message: str) -> str:
        turns = zip(cycle(["user", "assistant"]), [*_EXAMPLES, message])
        talk = [{"role": role, "content": it} for role, it in [("system", _ROLE % who), *turns]]
        prompt = tokenizer.apply_chat_template(
            talk, add_generation_prompt=True, return_tensors="pt"
        )
        written = model.generate(**prompt, max_new_tokens=30, do_sample=True, temperature=0.3)
        text = tokenizer.decode(
            written[0, prompt["input_ids"].shape[1] :], skip_special_tokens=True
        )
        whole = [it for it in sentences([" ".join(text.split())]) if it.endswith((".", "!", "?"))]
        return " ".join(whole[:2]) or text

    return answer


def _echoes(message: str, answer: str) -> bool:
    return words_in(answer)[:2] == words_in(message)[:2]


def _row(
    name: str, answer: Answerer, who: Sequence[str], own: Callable[[str], set[str]]
) -> list[str]:
    asked, texts = list(zip(cycle(who), MESSAGES)), []
    for speaker in who:  # warm
        answer(speaker, "hello")
    times = [timed(lambda it=it: texts.append(" ".join(answer(*it).split()))) for it in asked]
    said = list(zip(asked, texts, strict=True))
    lines = (f"{message}\t{text}\n" for (_, message), text in said)
    (FOLDER / f"{name.strip('`').split()[0]}-{len(who)}.txt").write_text("".join(lines), "utf-8")
    return [
        name,
        f"{mean(text not in own(speaker) for (speaker, _), text in said):.0%}",
        f"{mean(_echoes(message, text) for (_, message), text in said):.0%}",
        duration(median(times)),
    ]


def rows(lab: Lab) -> Iterator[list[str]]:
    engine, voices, lines = south_park(lab.corpora)
    blocked = standing_words(Settings())

    @cache
    def own(who: str) -> set[str]:
        whole = [" ".join(line.split()) for line in lines[who]]
        return {*whole, *sentences(whole)}

    def prattle(who: str, message: str) -> str:
        asked = Request(generator="markov", voice=voices[who], in_reply_to=message, blocked=blocked)
        return engine.ask(asked).text

    def different(who: str, message: str) -> int:
        return len({prattle(who, message) for _ in range(20)})

    FOLDER.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    for name, who in (("Prattle", SPEAKERS), ("Prattle, from 300 lines", [SMALL])):
        variety = list(map(different, cycle(who), MESSAGES[:30]))
        yield [*_row(name, prattle, who, own), f"{median(variety):g}; {min(variety)}"]
    peers = {
        "cobe 3.0.1": partial(_cobe, lines, lab.folder),
        "`SmolLM2-135M-Instruct`": _language_model,
    }
    for name, make in peers.items():
        yield [*_row(name, make(), SPEAKERS, own), ""]


def report(lab: Lab) -> str:
    header = ["Writer", "Not one line of the script", "Echoes", "Time", "Different in 20; least"]
    return table(header, rows(lab))
