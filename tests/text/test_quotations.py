import pytest

import revtools
from revtools.export.source_use import source_use
from revtools.text.quotations import Sources

SLEEP = "Teenagers who sleep fewer than eight hours a night are twice as likely to fail a class."
BUSES = "The district's buses would need new routes, and drivers are scarce."
SOURCES = Sources([f"Sleep matters. {SLEEP}", f"{BUSES} Nobody has priced the change."])


@pytest.mark.parametrize(
    ("sentence", "status", "source"),
    [
        ('Lee says they are "twice as likely to fail a class" (4).', "quoted", SLEEP),
        ("Lee says, “teenagers who sleep fewer than eight hours … are twice as likely to fail.”", "quoted", SLEEP),
        ("It's said that 'the district’s buses would need new routes'.", "quoted", BUSES),
        ("Also, teenagers who sleep fewer than eight hours a night do badly.", "copied", SLEEP),
        ('TEENAGERS who sleep fewer than eight hours a night are "twice as likely" to fail.', "copied", SLEEP),
        ("The kids' view: teenagers who sleep fewer than eight hours a night aren't happy.", "copied", SLEEP),
        ('Lee says "late starts cure every illness known to us".', "misquoted", None),
        ("Teenagers with under eight hours of sleep are twice as likely to fail.", "not-found", SLEEP),
        ("Sadly, nobody has priced the change.", "copied", "Nobody has priced the change."),
        ("Finland starts school at nine in the morning.", "not-found", None),
        ('It is a "class" thing.', "not-found", None),
        ("…", "not-found", None),
    ],
)
def test_a_sentence_is_traced_to_its_source(sentence, status, source):
    assert SOURCES.trace(sentence, 0, len(sentence)) == (status, source)


def test_a_quotation_may_open_in_an_earlier_sentence():
    paragraph = f'Lee writes, "Sleep matters. {SLEEP}" I agree.'
    start = paragraph.index(SLEEP)
    assert SOURCES.trace(paragraph, start, start + len(SLEEP)) == ("quoted", SLEEP)


OWN = "My sister would agree with that, since she is always tired and has failed two tests this year. So would I."


@pytest.mark.parametrize(
    ("above", "paragraph", "status"),
    [
        ("Lee writes:", SLEEP, "quoted"),
        ("As Lee (2020) puts it,", f"    Sleep matters. {SLEEP}", "quoted"),
        ("Sleep is short.", f"{SLEEP} (Lee 4)", "quoted"),
        ("Sleep is short.", SLEEP, "copied"),
        ("Sleep is short.", f"{SLEEP[:-1]} (Lee 4).", "copied"),
        ("Conclusion:", SLEEP, "copied"),
        ("Body paragraph 1:", SLEEP, "copied"),
        ("Dear members of the board,", SLEEP, "copied"),
        ("Here is why:", f"{SLEEP} {OWN}", "copied"),
    ],
)
def test_a_block_quotation_needs_no_quotation_marks(above, paragraph, status):
    old = f"School should start later.\n\n{above}\n\n"
    (record,) = revtools.align({"old": old, "new": old + paragraph}, sources=f"Sleep matters. {SLEEP}")
    assert (status, SLEEP) in source_use(record, record["revisions"])
