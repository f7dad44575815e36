"""The compose file's services, as commands and environments that can run without Docker."""

import re

import yaml

from harness.processes import ROOT

_WITH_DEFAULTS = re.sub(r"\$\{\w+:-(.*?)}", r"\1", (ROOT / "docker-compose.yml").read_text())
SERVICES = yaml.safe_load(_WITH_DEFAULTS)["services"]


def service_command(name):
    return [str(word) for word in SERVICES[name]["command"]]
