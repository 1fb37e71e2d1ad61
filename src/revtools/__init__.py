"""Say what changed between two drafts of an essay, why, whether it helped, and what kind of editor the writer is.

The functions are named like the commands. Filters take an iterable of records and yield new ones, lazily and in order.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from revtools.errors import RecordError, RevtoolsError, UsageError
from revtools.version import __version__

if TYPE_CHECKING:
    from revtools.alignment.align import align
    from revtools.alignment.imported import import_
    from revtools.analysis.evaluation import eval
    from revtools.analysis.stats import stats
    from revtools.classify.label import label
    from revtools.classify.predict import predict
    from revtools.classify.train import train
    from revtools.contexts.context import context
    from revtools.formats.drafts import read_drafts
    from revtools.formats.export import export
    from revtools.formats.jsonl import read_records, write_records
    from revtools.report.check import check
    from revtools.report.show import show
    from revtools.roles.fit import roles_fit
    from revtools.roles.mix import roles
    from revtools.roles.validate import roles_validate

# A function's module loads on first use, so that each stage of a pipeline pays only for its own imports.
_MODULES = {
    "align": "alignment.align",
    "check": "report.check",
    "context": "contexts.context",
    "eval": "analysis.evaluation",
    "export": "formats.export",
    "import_": "alignment.imported",
    "label": "classify.label",
    "predict": "classify.predict",
    "read_drafts": "formats.drafts",
    "read_records": "formats.jsonl",
    "roles": "roles.mix",
    "roles_fit": "roles.fit",
    "roles_validate": "roles.validate",
    "show": "report.show",
    "stats": "analysis.stats",
    "train": "classify.train",
    "write_records": "formats.jsonl",
}

__all__ = [
    "RecordError",
    "RevtoolsError",
    "UsageError",
    "__version__",
    "align",
    "check",
    "context",
    "eval",
    "export",
    "import_",
    "label",
    "predict",
    "read_drafts",
    "read_records",
    "roles",
    "roles_fit",
    "roles_validate",
    "show",
    "stats",
    "train",
    "write_records",
]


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
