"""A language model's replies on disk. They quote students' text, so only their owner may read them."""

import json
import os
import sqlite3
from pathlib import Path
from typing import Any

from revtools.errors import RevtoolsError
from revtools.hashes import digest

_SECONDS_TO_WAIT_FOR_OTHERS = 60


def default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "revtools", "llm")


class Cache:
    """Any number of processes may share one. Each reply is committed as it comes, so a stopped run loses none."""

    def __init__(self, folder: Path | str | None = None) -> None:
        self.path = Path(folder or default_folder()).expanduser() / "replies.sqlite"
        try:
            for parent in reversed(self.path.parents):
                if not parent.is_dir():
                    parent.mkdir(0o700, exist_ok=True)
            # SQLite gives its journal the mode of this file.
            self.path.touch(0o600)
            self.path.chmod(0o600)
            self._database = sqlite3.connect(
                self.path, _SECONDS_TO_WAIT_FOR_OTHERS, isolation_level=None, check_same_thread=False
            )
        except (OSError, sqlite3.Error) as error:
            raise self._unusable(error) from None
        self._execute("CREATE TABLE IF NOT EXISTS replies (request TEXT PRIMARY KEY, reply TEXT NOT NULL)")

    def get(self, request: Any) -> str | None:
        rows = self._execute("SELECT reply FROM replies WHERE request = ?", _key(request))
        return str(rows[0][0]) if rows else None

    def keep(self, request: Any, reply: str) -> str:
        """The reply that stands: another process's if that came first, so that every rerun agrees with this one."""
        self._execute("INSERT OR IGNORE INTO replies VALUES (?, ?)", _key(request), reply)
        return self.get(request) or reply

    def close(self) -> None:
        self._database.close()

    def _execute(self, statement: str, *values: str) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise self._unusable(error) from None

    def _unusable(self, error: Exception) -> RevtoolsError:
        cause = error.strerror if isinstance(error, OSError) else error
        fix = "Delete that file" if type(error) is sqlite3.DatabaseError else "Check its folder and the free space"
        return RevtoolsError(f"cannot use the cache {self.path}: {cause}. {fix}, or name another folder with --cache.")


def _key(request: Any) -> str:
    return digest(json.dumps(request, sort_keys=True))
