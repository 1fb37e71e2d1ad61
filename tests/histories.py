"""Records made to order from revision words, and histories drawn from known roles."""

import re

import numpy as np

from revtools.roles.vocabulary import WORDS

OPS = {"+": "add", "-": "delete", "": "modify"}


def pair(name, words, **fields):
    """An aligned record with one predicted revision for each word, such as "+claim_beg". `=quality` may follow."""
    record = {"id": name, "old": "", "new": "", "old_sentences": [], "new_sentences": [], "unchanged": []}
    revisions = []
    for number, word in enumerate(words):
        sign, purpose, position, quality = re.fullmatch(r"([+-]?)([a-z-]+)_([a-z]+)=?(.*)", str(word)).groups()
        revision = {"op": OPS[sign], "position": position, "purpose": purpose, "moved": False}
        for side, absent in (("old", "+"), ("new", "-")):
            text = "" if sign == absent else f"The {side} sentence {number} of {name}."
            revision |= {side: text, f"{side}_index": [len(record[f"{side}_sentences"])] if text else []}
            if text:
                start = len(record[side])
                record[f"{side}_sentences"].append({"start": start, "end": start + len(text), "paragraph": 0})
                record[side] += f"{text} "
        revisions.append(revision | ({"quality": quality} if quality else {}))
    return {**record, "revisions": revisions, **fields}


def topic(keeps):
    weights = np.array([keeps(word) for word in WORDS], float)
    return weights / weights.sum()


def about(*purposes):
    return topic(lambda word: (word.purpose in purposes) * (0.2 if word.op == "delete" else 1))


PAPERS = {
    "proofreader": about("grammar"),
    "copy-editor": about("word-usage", "organization"),
    "descriptive": about("general"),
    "analytical": about("reasoning", "rebuttal"),
    "persuasive": about("claim", "evidence"),
}


def draw(topics, pairs, seed=0, length=25):
    """The true mixes, and records drawn from them. Each writer has two pairs."""
    random = np.random.default_rng(seed)
    mixes = random.dirichlet([0.3] * len(topics), pairs)
    chances = mixes @ np.array(list(topics))
    records = [
        pair(f"{seed}-{number}", [WORDS[word] for word in random.choice(len(WORDS), length, p=row)], writer=number // 2)
        for number, row in enumerate(chances)
    ]
    return mixes, records


def table(rows, name, key=None):
    own = [row for row in rows if row["table"] == name]
    return {row[key]: row for row in own} if key else own
