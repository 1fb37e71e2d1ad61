"""The fields of a record, for a user's type checker and for `schema.validate`. At run time these are plain dicts.

`Annotated` holds what only validation needs: a `Check`, or a type to validate in place of the first.
"""

from typing import Annotated, Any, Literal, Required, TypedDict, TypeVar

from revtools import limits
from revtools.labels import Scheme


class Check:
    def __init__(self, **constraints: Any) -> None:
        """As pydantic's core schemas name them."""
        self.constraints = constraints


_T = TypeVar("_T")
Unchecked = Annotated[_T, Any]
"""A field that only some commands read, and check for themselves."""
Two = Annotated[list[_T], Check(min_length=2, max_length=2)]
Index = Annotated[int, Check(ge=0, lt=2**31)]
Share = Annotated[float, Check(ge=0, le=1)]
Finite = Annotated[float, Check(allow_inf_nan=False)]
Identifier = Annotated[str | int, Check(custom_error_type="name", custom_error_message="Input should be a string")]
Text = Annotated[str, Check(max_length=limits.DRAFT_CHARACTERS)]

Operation = Literal["add", "delete", "modify"]
Purpose = Literal[
    "grammar", "word-usage", "organization", "claim", "reasoning", "evidence", "rebuttal", "precision", "general"
]
Code = Literal[
    "relevant", "irrelevant", "repeated", "non-text-based", "minimal", "lce", "not-lce", "paraphrase", "generic",
    "commentary",
]  # fmt: skip
Quality = Literal["successful", "unsuccessful"]
Verdict = Literal["helped", "did-not-help", "unsure"]
Reason = Literal[
    "supports", "explains", "answers", "sharpens", "corrects", "trims", "unrelated", "contradicts", "repetitive",
    "padding", "errors", "weakens", "blurs",
]  # fmt: skip


class Sentence(TypedDict):
    start: Index
    end: Index
    paragraph: Index


class Comment(TypedDict, total=False):
    text: Required[str]
    start: Index
    end: Index


class Given(TypedDict, total=False):
    question: str
    sources: list[Text]
    comments: list[Comment]


class Uptake(TypedDict, total=False):
    status: Required[Literal["removed", "changed", "nearby", "untouched", "general"]]
    revisions: list[Index]
    addressed: Literal["yes", "partly", "no"]


class Thesis(TypedDict, total=False):
    old: Index
    new: Index


class Probability(TypedDict, total=False):
    purpose: Share
    successful: Share
    helped: Share


class Correction(TypedDict, total=False):
    purpose: Purpose
    verdict: Verdict
    reason: Reason
    reverses: bool
    note: str
    hidden: bool


class UnplacedCorrection(TypedDict):
    old: str
    new: str
    review: Correction


class NextStep(TypedDict, total=False):
    quote: str
    side: Literal["old", "new"]
    advice: str
    hidden: bool


class Review(TypedDict, total=False):
    note: str
    next_steps: list[NextStep]
    hidden: list[Literal["thesis", "roles"]]
    unplaced: list[UnplacedCorrection]


class GoldRevision(TypedDict, total=False):
    old_index: Required[list[Index]]
    new_index: Required[list[Index]]
    purpose: Purpose
    rer: Code
    quality: Quality
    verdict: Verdict
    reason: Reason
    tags: dict[str, Annotated[str, Check(min_length=1)]]


class Revision(GoldRevision, total=False):
    """One change between two drafts."""

    op: Required[Operation]
    old: Required[str]
    new: Required[str]
    moved: bool
    body: bool
    position: Literal["beg", "mid", "end"]
    type: Literal["surface", "content"]
    reverses: bool
    twin: Index
    context: dict[str, str]
    context_index: dict[str, list[Index]]
    explanation: str
    serves: Index
    repeats: Index
    probability: Probability
    probabilities: dict[str, dict[str, Share]]
    features: dict[str, dict[str, float]]
    review: Correction


class _Sources(TypedDict, total=False):
    alignment: str
    purpose: str
    rer: str
    quality: str
    verdict: str


class Gold(TypedDict, total=False):
    revisions: list[GoldRevision]
    source: Annotated[dict[str, str], _Sources]
    old_spans: list[Two[Index]]
    new_spans: list[Two[Index]]


class Failure(TypedDict):
    stage: str
    message: str


class _Note(TypedDict, total=False):
    scheme: Scheme
    model: str
    target: str
    run: str
    seed: int
    fold: Index
    revision_folds: list[Index | None]
    where: list[str]
    kinds: list[str]
    contexts: list[str]
    trained_on: bool
    unsure: Two[Share]
    warnings: list[str]


_NOTES = dict.fromkeys(("import", "align", "label", "context", "predict", "train", "roles"), _Note)
_Provenance = TypedDict("_Provenance", {**_NOTES, "tags": dict[str, _Note]}, total=False)  # type: ignore[misc]


class Record(TypedDict, total=False):
    """One pair of drafts, with what the stages have added. Subclass it to declare fields of your own."""

    old: Required[Text]
    new: Required[Text]
    id: Identifier | None
    writer: Identifier | None
    student_id: Unchecked[str]
    topic: Unchecked[str]
    drafts: Unchecked[str]
    old_score: Finite | None
    new_score: Finite | None
    old_grade: Unchecked[str]
    new_grade: Unchecked[str]
    score_range: Unchecked[list[float]]
    old_score_range: Unchecked[list[float]]
    new_score_range: Unchecked[list[float]]
    rubric: Unchecked[str]
    training_weight: Unchecked[float]
    revtools_format: Literal[1]
    excerpt: bool
    given: Given
    uptake: list[Uptake]
    thesis: Thesis
    old_sentences: Annotated[list[Sentence], Check(max_length=limits.DRAFT_SENTENCES)]
    new_sentences: Annotated[list[Sentence], Check(max_length=limits.DRAFT_SENTENCES)]
    unchanged: list[Two[Index]]
    revisions: list[Revision]
    roles: dict[str, Share]
    gold: Gold
    review: Review
    provenance: Annotated[dict[str, dict[str, Any]], _Provenance]
    error: Unchecked[Failure]


class _ReviewedPair(TypedDict, total=False):
    pair: Required[dict[str, str]]
    revisions: list[UnplacedCorrection]
    review: Review


class ReviewFile(TypedDict):
    revtools_review: Literal[1]
    pairs: list[_ReviewedPair]
