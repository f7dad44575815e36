"""python -m benchmarks.pretraining.encoder CORPORA takes about 40 minutes on one core."""

from pathlib import Path

import torch
import typer

from benchmarks.pretraining.encoder import student, talk
from benchmarks.pretraining.encoder.teacher import Teacher
from engine.answers.encoder import WEIGHTS


def main(corpora: Path) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    said = talk.read(corpora)
    (teacher := Teacher(said)).fit()
    WEIGHTS.write_bytes(student.fit(student.lessons_from(teacher, said)))


typer.run(main)
