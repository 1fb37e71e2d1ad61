"""The public functions as a type checker sees them: the same parameters, with typed records.

Inside the package a record is a `dict[str, Any]`, since stages build the names of fields, as in f"{side}_index".
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from revtools.alignment.align import align as _align
from revtools.classroom.drafts import read_drafts as _read_drafts
from revtools.contexts.context import context as _context
from revtools.corpora.importing import import_ as _import
from revtools.errors import RecordError as RecordError
from revtools.errors import RevtoolsError as RevtoolsError
from revtools.errors import UsageError as UsageError
from revtools.evaluation.evaluation import eval as eval
from revtools.export.frames import to_frame as to_frame
from revtools.export.rows import export as export
from revtools.judges.label import label as _label
from revtools.judges.predict import predict as _predict
from revtools.judges.train import train as _train
from revtools.pipeline import check as _check
from revtools.readers.jsonl import read_records as _read_records
from revtools.readers.jsonl import write_records as write_records
from revtools.record_types import Record as Record
from revtools.record_types import Revision as Revision
from revtools.records import Records
from revtools.report.reports import show as _show
from revtools.results import Tables as Tables
from revtools.roles.fit import roles_fit as _roles_fit
from revtools.roles.mix import roles as _roles
from revtools.roles.validate import roles_validate as _roles_validate
from revtools.stats.stats import stats as _stats
from revtools.version import __version__ as __version__

_P = ParamSpec("_P")
_T = TypeVar("_T")
_Result = TypeVar("_Result", covariant=True)
_Plain = dict[str, Any]

class _OfRecords(Protocol[_P, _Result]):
    def __call__(self, records: Records, *args: _P.args, **kwargs: _P.kwargs) -> _Result: ...

def _source(function: Callable[_P, Iterator[_Plain]]) -> Callable[_P, Iterator[Record]]: ...
def _filter(function: Callable[Concatenate[Any, _P], Iterator[_Plain]]) -> _OfRecords[_P, Iterator[Record]]: ...
def _closable(function: Callable[Concatenate[Any, _P], Generator[_Plain]]) -> _OfRecords[_P, Generator[Record]]: ...
def _listing(function: Callable[Concatenate[Any, _P], Iterable[_Plain]]) -> _OfRecords[_P, list[Record]]: ...
def _summary(function: Callable[Concatenate[Any, _P], _T]) -> _OfRecords[_P, _T]: ...

import_ = _source(_import)
read_drafts = _source(_read_drafts)
read_records = _source(_read_records)
align = _filter(_align)
roles = _filter(_roles)
check = _closable(_check)
context = _closable(_context)
label = _closable(_label)
predict = _closable(_predict)
train = _listing(_train)
roles_fit = _summary(_roles_fit)
roles_validate = _summary(_roles_validate)
show = _summary(_show)
stats = _summary(_stats)
