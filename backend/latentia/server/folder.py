"""The data folder: one SQLite database, a file for each data set, and a journal for each study."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock, Timeout
from sqlalchemy import URL, create_engine, event, select
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import sessionmaker

from latentia.errors import InputError
from latentia.server.tables import DatasetRow, StudyRow


class DataFolder:
    """Opening a folder creates it, or brings its tables up to date."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self._database = self.path / "latentia.sqlite"
        self._datasets = self.path / "datasets"
        self._studies = self.path / "studies"
        self.engine = create_engine(
            URL.create("sqlite", database=str(self._database)),
            connect_args={"timeout": 30},
            max_overflow=-1,  # Threads bound the connections; none should wait for another's.
            hide_parameters=True,  # A logged error must not quote people's answers.
        )
        event.listen(self.engine, "connect", _configure)
        self.transaction = sessionmaker(self.engine, expire_on_commit=False).begin
        try:
            self._create_privately()
            self._migrate()
        except (OSError, DatabaseError) as error:
            reason = error.strerror if isinstance(error, OSError) else error.orig
            raise InputError(
                f"The data folder {self.path} cannot be used: {reason}. "
                "Choose another with --data-dir."
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.dispose()  # Closing the last connection folds SQLite's log into the database.

    def dataset_path(self, dataset_id: str) -> Path:
        return self._datasets / f"{dataset_id}.dataset"

    def journal_path(self, study_id: str) -> Path:
        """It shares a folder with its locks."""
        return self._studies / study_id / "journal"

    def remove_stray_journals(self) -> None:
        """Those of deleted studies. They are listed first, so that a new one is never taken."""
        folders = list(self._studies.iterdir())
        with self.transaction() as db:
            known = set(db.scalars(select(StudyRow.id)))
        for folder in folders:
            if folder.name not in known:
                shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A private, temporary folder from which files can be renamed into place."""
        with TemporaryDirectory(suffix=".incoming", dir=self._datasets) as name:
            yield Path(name)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Be the only server on this folder. The system frees the lock if the process is killed."""
        try:
            held = FileLock(self.path / "server.lock", mode=0o600).acquire(timeout=1)
        except Timeout:
            raise InputError(
                f"Another Latentia server is already using the data folder {self.path}. "
                "Stop it, or choose another folder with --data-dir."
            ) from None
        with held:
            self._remove_leftovers()
            yield

    def _create_privately(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A folder that holds other things keeps its mode; our own files are private regardless.
        if not any(self.path.iterdir()):
            with suppress(PermissionError):  # A mounted volume may belong to another account.
                self.path.chmod(0o700)
        self._datasets.mkdir(mode=0o700, exist_ok=True)
        self._studies.mkdir(mode=0o700, exist_ok=True)
        if not self._database.exists():
            self._database.touch(mode=0o600)  # SQLite gives its side files the same mode.

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "latentia.server:migrations")
        with FileLock(self.path / "migration.lock", mode=0o600), self.engine.begin() as connection:
            # sqlite3 opens no transaction for DDL, and a kill must not leave half the tables.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise InputError(
                    f"The data folder {self.path} seems to come from a newer version of Latentia "
                    f"({error}). Upgrade Latentia, or choose another folder with --data-dir."
                ) from error

    def _remove_leftovers(self) -> None:
        """Finish any upload or deletion that a kill cut short."""
        with self.transaction() as db:
            known = set(db.scalars(select(DatasetRow.id)))
        for file in self._datasets.glob("*.dataset"):
            if file.stem not in known:
                file.unlink()
        for scratch in self._datasets.glob("*.incoming"):
            shutil.rmtree(scratch, ignore_errors=True)
        self.remove_stray_journals()


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
