"""The labels, in words that a twelve-year-old understands."""

from revtools.records import grouped

PURPOSE_WORDS = {
    "grammar": "spelling, punctuation or grammar",
    "word-usage": "the same idea in other words",
    "organization": "order and flow",
    "claim": "a point that the essay makes",
    "reasoning": "explaining why a point is true",
    "evidence": "a fact, quotation or example",
    "rebuttal": "answering the other side",
    "precision": "saying it more or less exactly",
    "general": "background or other content",
}
_IN_SHORT = {
    "grammar": "grammar",
    "word-usage": "wording",
    "organization": "order",
    "claim": "main points",
    "reasoning": "explanation",
    "evidence": "evidence",
    "rebuttal": "answers to the other side",
    "precision": "exactness",
    "general": "background",
}
VERDICT_WORDS = {"helped": "helped", "did-not-help": "did not help"}
"""The verdicts that a student is shown."""

_MISTAKES = "spelling, grammar or punctuation"
# What completes "It ..." for an addition and "The change ..." for an edit; then a whole sentence for a deletion.
_REASONS = {
    "supports": (
        "backs up your point with a fact, quotation or example",
        "Without it, your evidence backs up your point better.",
    ),
    "explains": (
        "explains why your point is true, or what your evidence shows",
        "Without it, it is easier to see why your point is true.",
    ),
    "answers": ("takes up what the other side would say", "Without it, your answer to the other side is stronger."),
    "sharpens": ("makes your point clearer or more exact", "Your point is clearer without it."),
    "corrects": (f"fixes {_MISTAKES}", f"Taking it out removes mistakes in {_MISTAKES}."),
    "trims": ("gets rid of words that the essay did not need", "The essay did not need it, and is better without it."),
    "unrelated": (
        "brings in something that is not about your point",
        "Without it, this part is no longer tied to your point.",
    ),
    "contradicts": ("works against your own point", "Without it, this part seems to work against your own point."),
    "repetitive": ("repeats what the essay already says", "Without it, this part only repeats what you already say."),
    "padding": (
        "adds words, but tells your reader nothing new",
        "Without it, this part tells your reader nothing new.",
    ),
    "errors": (f"brings in mistakes in {_MISTAKES}", "Taking it out leaves a mistake in the text around it."),
    "weakens": (
        "leaves your point with less to back it up",
        "What you took out backed up your point, so the essay is weaker without it.",
    ),
    "blurs": ("makes your point less clear", "Your point is less clear without it."),
    # The codes of gold and of older models that have no reason of their own.
    "non-text-based": ("uses a personal or made-up story in place of a source", ""),
    "not-lce": ("does not link your evidence to your point", ""),
    "minimal": ("leaves the argument as it was", "The argument is the same without it."),
}

SOURCE_USE = {
    "quoted": ("Quoted from the source.", ""),
    "copied": ("Copied without quotation marks.", "These words are in the source."),
    "misquoted": ("Not found in the source.", "The words in quotation marks are not there."),
    "not-found": ("Not found in the source.", "It may be in your own words, or from somewhere else."),
}
UPTAKE_WORDS = {
    "removed": "These words were taken out",
    "changed": "These words were changed",
    "nearby": "Changed next to these words",
    "untouched": "Not changed",
    "general": "On the whole essay",
}
ADDRESSED_WORDS = {
    "yes": "answers the comment",
    "partly": "partly answers the comment",
    "no": "does not answer the comment",
}
STAND = "You now say the opposite of what you said before."
ASIDE = "a heading, name, date or reference. It is not part of the argument, so it is not judged"
ROLES = "A role tells what was worked on, not how well. It is a model's estimate."


def reason(name: str, op: str) -> str:
    if name not in _REASONS:
        return ""
    if (name, op) == ("sharpens", "add"):  # A new sentence had no earlier form to be clearer than.
        return "It makes a clear point."
    written, deleted = _REASONS[name]
    return deleted if op == "delete" else f"{'It' if op == 'add' else 'The change'} {written}."


def several_purposes(purposes: list[str]) -> str:
    *others, last = map(_IN_SHORT.__getitem__, purposes)
    return f"{', '.join(others)} and {last}"


def sources_notice(sources: dict[str, str | None]) -> str:
    """Who made the labels. `sources` has what `records.label_source` says of "purposes" and "verdicts"."""
    subjects = grouped(sources, sources.get)
    return " ".join(f"The {' and '.join(names)} {_origin(source)}" for source, names in subjects.items() if source)


def _origin(source: str) -> str:
    if source == "predicted":
        return "are a model's estimates, and can be wrong."
    maker = {"gold (human)": ", made by people", "gold (model)": ", made by a model"}.get(source, "")
    return f"are gold labels that came with the data{maker}."
