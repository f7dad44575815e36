"""Pictures. Labels are users' text, so they are never read as mathematics."""

import io
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.ticker import PercentFormatter

from engine.errors import PrattleError
from engine.inspection.display import visible
from engine.replies import Distribution, Overview

_PLAIN, _ACCENT = "#9aa5b1", "#3b6ea5"
_MAX_LABEL = 24
_USUAL_FONT = "DejaVu Sans"  # comes with matplotlib


def temperature(shown: Distribution) -> Figure:
    """The next tokens' chances as counted, and after the temperature."""
    figure, axes = _canvas(7, 1.4 + 0.34 * len(shown.next))
    places = range(len(shown.next))
    counted = [item.count / shown.total for item in shown.next]
    drawn = [item.probability for item in shown.next]
    if shown.temperature == 1:  # which changes nothing
        axes.barh(places, counted, 0.7, color=_ACCENT)
    else:
        axes.barh([y - 0.2 for y in places], counted, 0.4, color=_PLAIN, label="as counted")
        label = f"at temperature {shown.temperature:g}"
        axes.barh([y + 0.2 for y in places], drawn, 0.4, color=_ACCENT, label=label)
        figure.legend(loc="outside lower center", ncols=2, frameon=False)
    labels, style = _as_text(item.token for item in shown.next)
    axes.set_yticks(places, labels, **style)
    axes.set_ylim(len(places) - 0.4, -0.6)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    (title,), style = _as_text([shown.context], 60)
    axes.set_title(f"What follows “{title}”" if title else "How messages start", **style)
    axes.set_xlabel("chance of coming next")
    return figure


def transitions(overview: Overview, top: int) -> Figure:
    figure, axes = _canvas(7.5, 6.5)
    image = axes.imshow([row[:top] for row in overview.transitions[:top]], cmap="Blues", vmin=0)
    labels, style = _as_text(item.token for item in overview.stationary[:top])
    axes.set_xticks(range(len(labels)), labels, rotation=90, **style)
    axes.set_yticks(range(len(labels)), labels, **style)
    axes.set(title="Transitions among the commonest tokens", xlabel="next token", ylabel="token")
    figure.colorbar(image, format=PercentFormatter(1), label="chance of the step", shrink=0.8)
    return figure


def curves(
    title: str, x: tuple[str, Sequence[float]], y_label: str, lines: Mapping[str, Sequence[float]]
) -> Figure:
    figure, axes = _canvas(7, 4)
    for name, values in lines.items():
        axes.plot(x[1], values, marker="o", markersize=3, label=name)
    (title,), style = _as_text([title], 80)
    axes.set_title(title, **style)
    axes.set(xlabel=x[0], ylabel=y_label)
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    return figure


def check_target(file: Path) -> None:
    if file.suffix.lower() not in (".png", ".svg", ".pdf") or not file.parent.is_dir():
        raise PrattleError("--plot takes a .png, .svg or .pdf file in a folder that exists.")


def as_png(figure: Figure) -> bytes:
    figure.savefig(picture := io.BytesIO(), format="png")
    return picture.getvalue()


def _canvas(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), dpi=110, layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _as_text(texts: Iterable[str], limit: int = _MAX_LABEL) -> tuple[list[str], dict[str, Any]]:
    """Labels, and a style with fonts for their scripts. What no font has is written as U+XXXX."""
    labels = [visible(text if len(text) <= limit else text[: limit - 1] + "…") for text in texts]
    fonts = {character: _font_with(character) for character in "".join(labels)}
    spelled = ["".join(c if fonts[c] else f"[U+{ord(c):X}]" for c in label) for label in labels]
    families = dict.fromkeys([_USUAL_FONT, *filter(None, fonts.values())])
    return spelled, {"fontfamily": list(families), "parse_math": False}


@cache
def _font_with(character: str) -> str | None:
    return next((name for name, font in _fonts() if font.get_char_index(ord(character))), None)


@cache
def _fonts() -> list[tuple[str, FT2Font]]:
    entries = font_manager.fontManager.ttflist
    files = {e.name: e.fname for e in entries if e.style == "normal" and e.weight == 400}
    names = sorted(files, key=lambda name: (name != _USUAL_FONT, "Sans" not in name, name))
    return [(name, FT2Font(files[name])) for name in names if "Last" not in name]  # Last Resort
