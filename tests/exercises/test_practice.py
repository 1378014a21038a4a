"""Chapter 8's checks accept other right answers, and explain wrong ones."""

import numpy as np
import pytest
from answering import exercise, judge, mutated, settings
from playing import play, shown
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmlib import SVC, slacks, train
from svmlib.labs import LABS


def test_scikit_learns_roc_curve_passes():
    def roc(f, y):
        return metrics.roc_curve(y, f, drop_intermediate=False)[:2]

    assert judge("practice-roc", roc=roc).share == 1


def test_a_pipeline_passes():
    def honest_scores(X, y, fold, C, sigma):
        model = make_pipeline(StandardScaler(), SVC(C=C, gamma=0.5 / sigma**2))
        return cross_val_predict(model, X, y, cv=PredefinedSplit(fold), method="decision_function")

    assert judge("practice-folds", honest_scores=honest_scores).share == 1


@pytest.mark.parametrize(
    ("name", "right", "wrong", "reason"),
    [
        ("roc", "np.append(np.inf, np.unique(f)[::-1])", "np.unique(f)[::-1]", "Start at (0, 0)"),
        ("roc", "np.unique(f)", "np.sort(f)", "It should return"),
        ("folds", "X[kept].std(axis=0)", "X.std(axis=0)", "leaked"),
        ("folds", "model.decision", "model.predict", "not the predicted labels"),
        ("folds", "np.where(varies, X[kept].std(axis=0), 1)", "1", "Standardise"),
    ],
)
def test_a_bug_fails_with_its_reason(name, right, wrong, reason):
    verdict = mutated(f"practice-{name}", right, wrong)
    assert verdict.share == 0 and reason in verdict.message


def test_the_report_is_scikit_learns_in_every_setting():
    for given in settings("practice-report", 12):
        total, faulty, flagged, TP = given.values()
        rows = np.arange(total)
        truth, flags = rows < faulty, (rows >= faulty - TP) & (rows < faulty - TP + flagged)
        key = exercise("practice-report").check.key(given)
        for part in ("accuracy", "recall", "precision"):
            assert key[part] == pytest.approx(getattr(metrics, f"{part}_score")(truth, flags))


def test_the_caps_and_the_limit_on_slack_hold_in_real_fits():
    for given in settings("practice-weights", 12)[:4]:
        y = np.repeat([1, -1], [given["positives"], given["negatives"]])
        X = np.random.default_rng(0).normal(size=(len(y), 2)) + 0.7 * y[:, None]
        key, C = exercise("practice-weights").check.key(given), given["C"]
        assert 0 < np.sum(slacks(y, train(X, y, C).decision(X))[y < 0] > 1e-6) <= key["most"]
        signed = SVC(C=C, kernel="linear", class_weight="balanced").fit(X, y).dual_coef_
        assert [signed.max(), -signed.min()] == pytest.approx(key["caps"])


def test_the_lab_bears_out_the_flat_row():
    (low, first), (high, second) = (
        play("tuning", {"set": {"C": C, "sigma": 0.1}}) for C in (100, 10_000)
    )
    assert shown(first) == shown(second)
    assert shown(first)["training"] == "100%" and float(shown(first)["fresh"][:-1]) < 85
    one, two = LABS["tuning"].fit(low), LABS["tuning"].fit(high)
    assert one.alpha.max() < 100 and 0.5 < np.median(one.alpha) < 1.5
    np.testing.assert_allclose(one.decision(one.X), two.decision(one.X), atol=1e-8)
