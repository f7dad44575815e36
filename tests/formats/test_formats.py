"""What earlier releases stored."""

import json

from harness.processes import ROOT
from tests.conftest import ask
from tests.support.talk import lines_of
from tests.support.texts import VOCABULARY


def test_a_model_of_format_1_still_opens(cli, store):
    """Never remake these files: they stand for what users have stored."""
    folder = ROOT / "tests" / "formats"
    expected = json.loads((folder / "1.json").read_text())
    assert cli("import", folder / "1.prattle").code == 0
    assert ask(store, count=5, polish=0) == expected["markov"]
    assert ask(store, about="violin", polish=0) == expected["about"]
    for generator in ("lstm", "blend"):
        steered = " ".join(ask(store, count=5, generator=generator, temperature=1))
        assert set(steered.lower().replace(".", "").split()) <= VOCABULARY
        assert ask(store, "Old M", generator=generator, temperature=0)[0].startswith("Old Marta ")


def test_a_store_of_format_1_opens_in_place(cli, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "models.sqlite").write_bytes(
        (ROOT / "tests" / "formats" / "1.prattle").read_bytes()
    )
    assert cli("lstm", "Old M", "-t", 0).out.startswith("Old Marta ")


def test_a_model_of_format_2_still_opens(cli, store):
    folder = ROOT / "tests" / "formats"
    assert cli("import", folder / "2.prattle").code == 0
    for voice, expected in json.loads((folder / "2.json").read_text()).items():
        assert ask(store, count=3, voice=voice, polish=0) == expected
    steered = " ".join(ask(store, count=3, generator="blend", voice="romeo"))
    assert set(steered.lower().replace(".", "").split()) <= VOCABULARY


def test_a_model_of_format_3_still_opens(cli, store):
    folder = ROOT / "tests" / "formats"
    assert cli("import", folder / "3.prattle").code == 0
    for voice, expected in json.loads((folder / "3.json").read_text()).items():
        assert ask(store, count=3, voice=voice, polish=0, allow_copies=True) == expected
    (model,) = cli("models", "--json").json
    assert (model["private"], model["servers"]) == (True, [7])
    for generator in ("markov", "lstm"):
        assert "Zx9" not in " ".join(ask(store, "password is", 3, generator, voice="ada"))
    assert cli("ask", "wendel", "thank you", "-t", 0).out.strip() in lines_of("Wendel")
