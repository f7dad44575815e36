"""python -m training.experiments CORPORA [SECTION...], from the root of a checkout."""

from pathlib import Path
from typing import Annotated

import typer

from training.experiments.bench import Bench
from training.experiments.pages import rewrite_section
from training.experiments.sections import SECTIONS


def main(corpora: Path, only: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    bench = Bench(corpora, Path("build/experiments"))
    for name in only or SECTIONS:
        rewrite_section(Path("docs/models.md"), name, SECTIONS[name](bench))


typer.run(main)
