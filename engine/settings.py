"""Settings, from the environment or a `.env` file."""

import json
import re
from pathlib import Path
from typing import Annotated, Self

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from engine.errors import PrattleError, describe


def split_commas(text: str) -> list[str]:
    """The items of a comma-separated list."""
    return [item.strip() for item in text.split(",") if item.strip()]


_COMMAS = BeforeValidator(lambda value: split_commas(value) if isinstance(value, str) else value)


def _device(name: str) -> str:
    if not re.fullmatch(r"auto|cpu|mps|cuda(:[1-9]?[0-9])?", name := name.lower()):
        raise ValueError("device: it is auto, cpu, mps, cuda, or a number as in cuda:1.")
    return name


class Settings(BaseSettings):
    """Every setting; `docs/hosting.md` explains them."""

    model_config = SettingsConfigDict(
        env_prefix="PRATTLE_",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    discord_token: SecretStr | None = Field(None, validation_alias="DISCORD_TOKEN")
    redis_url: SecretStr | None = Field(None, validation_alias="REDIS_URL")
    queue_url: SecretStr | None = None
    home: Path = user_data_path("prattle", appauthor=False)
    prefix: str = "!"
    cooldown: float = Field(3, ge=0, allow_inf_nan=False)
    cache_mb: int = Field(256, ge=1)
    device: Annotated[str, AfterValidator(_device)] = "auto"
    direct_messages: bool = False
    servers: Annotated[tuple[int, ...], NoDecode, _COMMAS] = ()
    blocked_words: Annotated[tuple[str, ...], NoDecode, _COMMAS] = ()
    block_slurs: bool = True
    health_file: Path | None = None

    @classmethod
    def load(cls) -> Self:
        file = Path(".env")
        encoding = json.detect_encoding(file.read_bytes()) if file.is_file() else None
        try:
            return cls(_env_file=file, _env_file_encoding=encoding)
        except UnicodeError:
            raise PrattleError(".env is not UTF-8 or UTF-16. Save it as UTF-8.") from None
        except ValidationError as error:
            name, _, fault = describe(error).partition(":")
            raise PrattleError(f"Mend the setting PRATTLE_{name.upper()}:{fault}") from None

    @property
    def queue(self) -> SecretStr | None:
        """Where requests wait for workers; none when the bot runs the engine itself."""
        return (self.queue_url or self.redis_url) if self.redis_url else None
