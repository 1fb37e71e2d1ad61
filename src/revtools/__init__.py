"""Say what changed between two drafts of an essay, why, whether it helped, and what kind of editor the writer is.

The functions are named like the commands. Filters take an iterable of records and yield new ones, lazily and in order.
"""

import os
import sys
from importlib import import_module
from types import ModuleType
from typing import Any

from revtools.errors import RecordError, RevtoolsError, UsageError
from revtools.version import __version__

# These libraries report usage to their makers unless told otherwise before they load, and every way in passes here.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# A function's module loads on first use, so that each stage of a pipeline pays only for its own imports.
# Type checkers find the same names in `__init__.pyi`.
_MODULES = {
    "Record": "record_types",
    "Revision": "record_types",
    "Tables": "results",
    "align": "alignment.align",
    "check": "pipeline",
    "context": "contexts.context",
    "eval": "evaluation.evaluation",
    "export": "export.rows",
    "import_": "corpora.importing",
    "label": "judges.label",
    "predict": "judges.predict",
    "read_drafts": "classroom.drafts",
    "read_records": "readers.jsonl",
    "roles": "roles.mix",
    "roles_fit": "roles.fit",
    "roles_validate": "roles.validate",
    "show": "report.reports",
    "stats": "stats.stats",
    "to_frame": "export.frames",
    "train": "judges.train",
    "write_records": "readers.jsonl",
}

__all__ = ["RecordError", "RevtoolsError", "UsageError", "__version__", *_MODULES]


class _Package(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'revtools' has no attribute {name!r}")
        return getattr(import_module(f"revtools.{_MODULES[name]}"), name)

    def __setattr__(self, name: str, value: Any) -> None:
        # Importing the subpackage `roles` would otherwise hide the function of that name.
        if not (name in _MODULES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return import_module, ("revtools",)  # Dask and joblib pickle the modules that a function uses.

    def __dir__(self) -> list[str]:
        return __all__


sys.modules[__name__].__class__ = _Package
