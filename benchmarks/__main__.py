"""python -m benchmarks CORPORA [SECTION...], from the root of a checkout. Rewrites the docs."""

import compileall
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import (
    answers,
    catchphrases,
    features,
    hosting,
    languages,
    lstm,
    markov,
    privacy,
    reading,
    scaling,
    serving,
    soak,
    voices,
    votes,
)
from benchmarks.measuring import Lab
from benchmarks.pages import rewrite_section
from benchmarks.quality import report as quality
from harness.processes import RedisServer

SECTIONS = {
    "quality": ("steering", quality.report),
    "languages": ("steering", languages.report),
    "catchphrases": ("voices", catchphrases.report),
    "answers": ("answers", answers.report),
    "privacy": ("private-models", privacy.report),
    "voices": ("voices", voices.report),
    "sherlock": ("performance", partial(markov.report, markov.sherlock)),
    "lstm": ("performance", lstm.report),
    "serving": ("performance", serving.report),
    "features": ("performance", features.report),
    "compose": ("hosting", hosting.report),
    "scaling": ("performance", scaling.report),
    "reading": ("performance", reading.report),
    "soak": ("performance", soak.report),
    "votes": ("commands", votes.report),
    "enwik8": ("performance", partial(markov.report, markov.enwik8)),  # last: it leaves gigabytes
}

for package in ("bot", "engine", "training"):  # as installing does, and has done for the peers
    compileall.compile_dir(package, quiet=1)
corpora, *only = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as redis:
    lab = Lab(Path(corpora).resolve(), Path(folder), redis)
    for name in only or SECTIONS:
        page, report = SECTIONS[name]
        rewrite_section(Path("docs", f"{page}.md"), name, report(lab))
