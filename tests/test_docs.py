"""The manual's examples."""

import re
import shlex
import subprocess

from engine.settings import Settings
from harness.processes import PRATTLE, ROOT, environment


def test_the_redis_page_s_examples(cli, redis_server, monkeypatch):
    monkeypatch.setenv("REDIS_URL", redis_server.url)
    page = (ROOT / "docs" / "redis.md").read_text("utf-8")
    script = "".join(re.findall(r"```console\n(.*?)```", page, re.S))
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", script, re.M)
    assert len(steps) > 5
    for command, expected in steps:
        command = command.replace("redis-cli", f"redis-cli -p {redis_server.port}")
        command = command.replace("| prattle", "| " + shlex.join(PRATTLE))
        output = subprocess.check_output(
            command, shell=True, text=True, env=environment(REDIS_URL=redis_server.url)
        )
        assert not expected or output == expected, command


def test_the_image_and_the_package_allow_the_same_torch():
    ranges = {
        re.search(r'torch>=[^"]*', (ROOT / name).read_text())[0]
        for name in ("pyproject.toml", "Dockerfile")
    }
    assert len(ranges) == 1


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "hosting.md").read_text("utf-8")
    for name, field in Settings.model_fields.items():
        assert f"| `{field.validation_alias or f'PRATTLE_{name.upper()}'}` |" in page
