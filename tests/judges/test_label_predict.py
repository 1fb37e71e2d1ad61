import json
import shutil

import pytest
from support import rev

import revtools
from revtools.labels import CODES_BY_PURPOSE, SCHEMES, quality_of
from revtools.models import store
from revtools.models.store import BUNDLED
from revtools.records import is_close_call, sentences

pytestmark = pytest.mark.usefixtures("reading_once")

ESSAY = (
    "I think our town should build a public swimming pool. It would keep kids safe and give families a place to go.\n\n"
    "First, a pool would keep kids safe. Right now most kids swim in the river, where there is no lifeguard. {}"
    "Swimming lessons at a pool would teach them what to do in deep water.\n\n"
    "Second, families need somewhere to go in the summer. The nearest pool is 25 miles away in another county. "
    "Many parents cannot drive that far after work.\n\n"
    "In conclusion, a pool would be good for everyone in our town."
)
PLAIN = ESSAY.format("")
FACT = "According to the fire department, six children had to be rescued from the river last summer. "


def only_revision(old, new, **options):
    [record] = revtools.check({"old": old, "new": new}, **options)
    [revision] = record["revisions"]
    return record, revision


@pytest.mark.parametrize(
    ("before", "after", "purpose"),
    [
        ("keep kids safe. Right", "keep kids safe. Rihgt", "grammar"),
        ("families need", "families needs", "grammar"),
        ("would be good for", "would be beneficial for", "word-usage"),
        ("county. Many parents", "county, and many parents", "organization"),
        ("lifeguard. ", f"lifeguard. {FACT}", "evidence"),
    ],
)
def test_plain_cases_get_their_purpose(before, after, purpose):
    assert only_revision(PLAIN, PLAIN.replace(before, after))[1]["purpose"] == purpose


def test_a_sentence_that_only_moved_is_organization():
    moved = "The nearest pool is 25 miles away in another county. "
    _, revision = only_revision(PLAIN, ESSAY.format(moved).replace(f"summer. {moved}", "summer. "))
    assert (revision["moved"], revision["purpose"]) == (True, "organization")


def test_the_context_decides():
    record, new = only_revision(PLAIN, ESSAY.format(FACT))
    assert (is_close_call(record, new), new["quality"], new["rer"]) == (False, "successful", "relevant")
    assert sentences(record, "new")[new["serves"]] == "First, a pool would keep kids safe."

    said = "Last summer the fire department rescued six children from the river."
    before = ESSAY.replace("another county.", f"another county. {said}")
    record, again = only_revision(before.format(""), before.format(FACT))
    assert (is_close_call(record, again), again["quality"], again["rer"]) == (False, "unsuccessful", "repeated")
    assert sentences(record, "new")[again["repeats"]] == said

    record, astray = only_revision(PLAIN, ESSAY.format("According to NASA, a day on Venus lasts 243 Earth days. "))
    assert (is_close_call(record, astray), astray["quality"], astray["rer"]) == (False, "unsuccessful", "irrelevant")


def test_deleting_good_evidence_succeeds_only_under_the_papers_schemes():
    verdicts = [only_revision(ESSAY.format(FACT), PLAIN, scheme=scheme)[1]["quality"] for scheme in SCHEMES]
    assert verdicts == ["unsuccessful", "successful", "successful"]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_code_verdict_and_probability_agree(corpus, scheme):
    for record in revtools.predict(corpus[::60], scheme=scheme):
        assert record["provenance"]["predict"]["scheme"] == scheme
        for revision, gold in zip(record["revisions"], record["gold"]["revisions"], strict=True):
            assert "purpose" not in revision and ("rer" in revision) == (gold["purpose"] in CODES_BY_PURPOSE)
            if "rer" in revision:
                assert revision["rer"] in CODES_BY_PURPOSE[gold["purpose"]]
                assert revision["quality"] == quality_of(revision["rer"], revision["op"], scheme)
                assert (revision["quality"] == "successful") == (revision["probability"]["successful"] >= 0.5)


def test_predictions_never_read_gold(corpus):
    bare = [{field: value for field, value in record.items() if field != "gold"} for record in corpus[:3]]
    for with_gold, without in zip(revtools.check(corpus[:3]), revtools.check(bare), strict=True):
        assert with_gold["revisions"] == without["revisions"] and with_gold["provenance"]["label"]["trained_on"]


def test_contexts_built_on_demand_give_the_same_verdicts(corpus):
    def verdicts(records):
        return [each.get("probability") for record in revtools.predict(records) for each in record["revisions"]]

    assert verdicts(corpus[:3]) == verdicts(revtools.context(corpus[:3]))


def test_other_languages_get_a_warning_and_the_device_is_named():
    spanish = "Los uniformes escolares son una buena idea porque reducen las diferencias entre los alumnos de la clase."
    pairs = [{"id": "es", "old": spanish, "new": f"{spanish} Son baratos."}, {"id": "en", "old": PLAIN, "new": PLAIN}]
    result = rev("label", "--device", "cpu", stdin=list(revtools.align(pairs)))
    assert "es: the text does not look like English" in result.err and "en:" not in result.err
    assert "device: cpu" in result.err


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "heads.npz").write_bytes(b"cut"), "damaged.*train it again"),
        (lambda folder: (folder / "heads.npz").unlink(), "damaged.*heads.npz"),
        (lambda folder: (folder / "card.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "card.json").unlink(), "not a saved model"),
        (lambda folder: edit_card(folder, revtools_format=2), "format 2.*Upgrade"),
        (lambda folder: edit_card(folder, target="rer"), "predicts rer"),
        (lambda folder: edit_card(folder, classes=["grammar"]), "damaged"),
        (lambda folder: edit_card(folder, encoder="another"), "made for the encoder another"),
    ],
)
def test_a_model_that_cannot_be_used_says_why(damage, message, tmp_path):
    folder = shutil.copytree(BUNDLED / "purpose", tmp_path / "model")
    damage(folder)
    with pytest.raises(revtools.RevtoolsError, match=message):
        revtools.label([], model=folder)


def edit_card(folder, **changes):
    card = json.loads((folder / "card.json").read_text())
    weights = {name: (folder / name).read_bytes() for name in card.pop("files")}
    del card["checksum"]
    store.save(folder, card | changes, lambda new: [(new / name).write_bytes(data) for name, data in weights.items()])
