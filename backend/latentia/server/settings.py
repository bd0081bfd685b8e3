"""What an operator can set. A flag wins over its LATENTIA_* variable."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    """Each setting is explained in docs/server.md."""

    model_config = SettingsConfigDict(env_prefix="LATENTIA_", env_ignore_empty=True)

    host: str = Field(default="127.0.0.1", min_length=1)
    port: int = Field(default=8000, ge=0, le=65535)
    data_dir: Path = user_data_path("latentia", appauthor=False)
    browser: bool = True
    jobs: int = Field(default=2, ge=1, le=64)
    workers: int | None = Field(default=None, ge=1)
    scheduler: str | None = None
    max_upload_mb: int = Field(default=500, ge=1)
    allowed_hosts: str = ""

    def url(self, port: int) -> str:
        """Where a browser on this machine finds the server, once its port is known."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
