"""`rev roles validate`, and its statistics beside those of statsmodels and scipy."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from histories import PAPERS, draw, pair, table
from scipy.stats import pearsonr
from statsmodels.stats.multitest import multipletests
from support import rev

import revtools
from revtools.roles.regression import groups_differ, partial_correlation
from revtools.roles.score_scale import ScoreBook


@pytest.fixture(scope="module")
def scored():
    """Pairs in which the persuasive role alone raises the score."""
    random, (truth, records) = np.random.default_rng(0), draw(PAPERS.values(), 80)
    for record, mix in zip(records, truth, strict=True):
        old = random.uniform(20, 60)
        record |= {"old_score": old, "new_score": old + 15 * mix[4] + random.normal(0, 4), "score_range": [0, 100]}
    return list(revtools.roles(records))


def test_tables_agree_with_statsmodels(scored):
    rows = revtools.roles_validate(scored)
    mixes = np.array([list(record["roles"].values()) for record in scored])
    for purpose, row in table(rows, "variance explained", "purpose").items():
        made = np.array([sum(each["purpose"] == purpose for each in record["revisions"]) for record in scored])
        assert row["r2"] == (pytest.approx(sm.OLS(made, mixes).fit().rsquared) if made.any() else None)
    old, new, writers = (
        np.array([record[field] for record in scored]) for field in ("old_score", "new_score", "writer")
    )
    links = table(rows, "score by role")
    for row, share in zip(links, mixes.T, strict=True):
        x, y = (sm.OLS(values, sm.add_constant(old)).fit().resid for values in (share, new))
        model = sm.OLS(new, sm.add_constant(np.column_stack([old, share])))
        clustered = model.fit(cov_type="cluster-crv3", cov_kwds={"groups": writers}, use_t=True)
        assert (row["n"], row["writers"], row["r"]) == (80, 40, pytest.approx(pearsonr(x, y).statistic))
        assert row["p_independent"] == pytest.approx(model.fit().pvalues[2])
        assert row["p"] == pytest.approx(clustered.pvalues[2])
        assert [row["low"], row["high"]] == pytest.approx(clustered.conf_int()[2] * x.std() / y.std())
    assert [row["p_holm"] for row in links] == pytest.approx(multipletests([r["p"] for r in links], method="holm")[1])
    assert [row["role"] for row in links if row["r"] > 0 and row["p_holm"] < 0.05] == ["persuasive"]


def test_group_test_agrees_with_statsmodels():
    random = np.random.default_rng(0)
    groups, writers = random.integers(3, size=90), np.arange(90) // 3
    values = random.normal(size=90) + random.normal(size=30)[writers] + groups / 3
    model = sm.OLS(values, sm.add_constant(np.eye(3)[groups][:, 1:]))
    fitted = model.fit(cov_type="cluster-crv3", cov_kwds={"groups": writers}, use_t=True)
    assert groups_differ(values, groups, writers) == pytest.approx(fitted.f_test(np.eye(3)[1:]).pvalue)


def test_a_writers_second_pair_is_no_new_evidence():
    measure, new, old = np.random.default_rng(0).normal(size=(3, 30))
    writers = [str(number) for number in range(30)]
    once = partial_correlation(measure, new, old, writers)
    twice = partial_correlation(*(np.tile(values, 2) for values in (measure, new, old)), writers * 2)
    assert twice[:4] == pytest.approx(once[:4]) and twice.p_independent < once.p_independent


def test_rubrics_pool(scored):
    def on_six_points(record):
        scores = {f"{side}_score": 1 + record[f"{side}_score"] / 20 for side in ("old", "new")}
        return record | scores | {"score_range": None}

    mixed = scored[:40] + [on_six_points(record) for record in scored[40:]]
    pooled = table(rev("roles", "validate", "--score-range", "1-6", stdin=mixed).records, "score by role")
    alike = table(revtools.roles_validate(scored), "score by role")
    assert [row["r"] for row in pooled] == pytest.approx([row["r"] for row in alike])


@pytest.mark.parametrize(
    ("records", "expected", "scale"),
    [
        ([(25, 40, {"score_range": [10, 40]})], [[50, 100]], "0-100"),
        ([(5, 45, {"old_score_range": [0, 10], "new_score_range": [0, 50]})], [[50, 90]], "0-100"),
        ([(62, 71, {}), (3, None, {})], [[62, 71], [np.nan, np.nan]], "as given"),
        ([(1, 2, {"rubric": "a"}), (2, 5, {"rubric": "a"}), (10, 30, {})], [[0, 25], [25, 100], [0, 100]], "0-100"),
        ([(3, 3, {}), (1, 2, {"score_range": [0, 4]})], [[np.nan, np.nan], [25, 50]], "0-100"),
    ],
)
def test_scaling(records, expected, scale):
    book = ScoreBook()
    for old, new, fields in records:
        book.add({"old_score": old, "new_score": new, **fields})
    scores, name = book.scaled()
    np.testing.assert_allclose(scores, expected)
    assert name == scale


@pytest.mark.parametrize(
    ("change", "has_r"),
    [
        ({"old_score": None}, False),
        ({"new_score": 50}, False),
        ({"old_score": 50, "new_score": 50}, False),
        ({"writer": "ana"}, True),
    ],
)
def test_what_cannot_be_tested_is_null(scored, change, has_r):
    rows = revtools.roles_validate([record | change for record in scored[:20]])
    assert json.dumps(rows, allow_nan=False)
    assert {(row["r"] is not None, row["p"], row["low"]) for row in table(rows, "score by role")} == {
        (has_r, None, None)
    }


def test_three_pairs_give_no_figures(scored):
    result = rev("roles", "validate", stdin=scored[:3])
    assert all(row.get("r2") is None and row.get("r") is None and row["n"] == 3 for row in result.records)
    assert "5 writers or more" in result.err


def test_refusals(scored):
    for records, message in (
        ([pair("same", [])], "no pair has roles"),
        ([scored[0], scored[1] | {"roles": {"other": 1.0}}], "different models"),
        ([scored[0] | {"score_range": [5, 1]}], "`score_range` is wrong"),
        ([scored[0] | {"score_range": [1, 6]}], "far outside 1 to 6"),
    ):
        with pytest.raises(revtools.RevtoolsError, match=message):
            revtools.roles_validate(records)
    with pytest.raises(revtools.UsageError, match="such as 1-6"):
        revtools.roles_validate(scored, score_range="ten")
