"""python -m benchmarks CORPORA [SECTION...], from the root of a checkout. Rewrites the docs.

Without a section it runs the quick ones.
"""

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

# Each with its page, if its figures are published.
QUICK = {
    "sherlock": ("performance", partial(markov.report, markov.sherlock)),
    "lstm": ("performance", lstm.report),
    "serving": ("performance", serving.report),
    "features": ("performance", features.report),
    "answers": ("quality", answers.report),
    "privacy": ("quality", privacy.report),
    "voices": ("quality", voices.report),
}
LONG = {
    "enwik8": ("performance", partial(markov.report, markov.enwik8)),
    "compose": ("performance", hosting.report),
    "quality": ("quality", quality.report),
    "catchphrases": ("quality", catchphrases.report),
    "votes": ("quality", votes.report),
    "languages": (None, languages.report),
    "reading": (None, reading.report),
    "scaling": (None, scaling.report),
    "soak": (None, soak.report),
}

for package in ("bot", "engine", "training"):  # as installing does, and has done for the peers
    compileall.compile_dir(package, quiet=1)
corpora, *only = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder, RedisServer(folder) as redis:
    lab = Lab(Path(corpora).resolve(), Path(folder), redis)
    for name in only or QUICK:
        page, report = (QUICK | LONG)[name]
        print(figures := report(lab), flush=True)
        if page:
            rewrite_section(Path("docs", f"{page}.md"), name, figures)
