"""Splitting a draft into sentences."""

import re

from sentencex import get_sentence_boundaries


def split(text: str, lines: bool = False) -> list[dict[str, int]]:
    """Sentences that cover every non-space character once. With `lines`, each line is one."""
    sentences: list[dict[str, int]] = []
    paragraph, done = -1, 0
    for line in re.finditer(r"\S(?:[^\n]*\S)?", text):
        paragraph += not lines or not sentences or text.count("\n", done, line.start()) > 1
        done = line.end()
        cuts = [0] if lines else sorted({0, *(each["start_index"] for each in get_sentence_boundaries("en", line[0]))})
        for start, end in zip(cuts, [*cuts[1:], len(line[0])], strict=True):
            piece = line[0][start:end]
            if piece.strip():
                start += line.start() + len(piece) - len(piece.lstrip())
                sentences.append({"start": start, "end": start + len(piece.strip()), "paragraph": paragraph})
    return sentences
