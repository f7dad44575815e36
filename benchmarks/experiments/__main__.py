"""python -m benchmarks.experiments CORPORA [SECTION...], from the root of a checkout."""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.experiments.bench import Bench
from benchmarks.experiments.sections import SECTIONS
from benchmarks.pages import rewrite_section


def main(corpora: Path, only: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    bench = Bench(corpora, Path("build/experiments"))
    for name in only or SECTIONS:
        print(figures := SECTIONS[name](bench), flush=True)
        rewrite_section(Path("docs/comparison.md"), name, figures)


typer.run(main)
