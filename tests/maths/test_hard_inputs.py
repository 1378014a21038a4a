"""Input that is awkward, or plain wrong."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from oracle import gap
from sklearn.datasets import load_breast_cancer

from svmlib import (
    Gaussian,
    Linear,
    NotOptimalWarning,
    NotSeparableError,
    Polynomial,
    Sigmoid,
    data,
    train,
)
from svmlib.maths.fit import fit_problem
from svmlib.maths.problems import classification, novelty, regression

PAIR = ([[0, 0], [1, 1]], [0, 1])


@pytest.mark.parametrize(
    ("X", "y", "kernel"),
    [
        ([0, 1, 2], [-1, 1, -1], Linear()),
        ([[1, 1], [1, 1]], [-1, 1], Linear()),
        ([[1, 1], [0, 0], [1, 1]], [-1, 1, 1], Gaussian(1)),
        ([[0, 0], [2, 2], [1, 1], [5, 0]], [-1, -1, 1, 1], Linear()),  # the hulls only touch
        (*data.blobs(1000), Linear()),
        (*data.blobs(300), Polynomial(3)),
    ],
)
def test_hard_margin_on_inseparable_points_suggests_a_finite_C(X, y, kernel):
    with pytest.raises(NotSeparableError, match="finite C"):
        train(X, y, math.inf, kernel)


def test_hard_margin_finds_a_thin_gap():
    model = train([[0, 0], [0, 1], [1e-4, 0.5], [1, 0]], [-1, -1, 1, 1], math.inf)
    assert model.margin_width == pytest.approx(1e-4)


def test_separable_but_badly_scaled_is_not_called_inseparable():
    X, y = [[0, 0], [0, 1e9], [1e-3, 4e8], [1e-3, 7e8]], [0, 0, 1, 1]
    with pytest.raises(ValueError, match="scaling") as refusal:
        train(X, y, math.inf)
    assert not isinstance(refusal.value, NotSeparableError)


def test_overflow_names_scaling_and_the_degree():
    with pytest.raises(ValueError, match=r"scaling.*degree"):
        train([1000, 2000, -1000], [0, 1, 0], kernel=Polynomial(200))


def test_huge_kernel_values_still_give_the_right_model():
    X = [[3, 70_000], [5, 70_000]]
    np.testing.assert_allclose(
        train(X, [0, 1], kernel=Polynomial(2)).decision(X), [-1, 1], atol=1e-4
    )


@pytest.mark.parametrize("height", [7e7, 7e9, 7e12])
def test_differences_lost_to_rounding_are_refused(height):
    with pytest.raises(ValueError, match="scaling"):
        train([[3, height], [5, height]], [0, 1], kernel=Polynomial(2))


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(0.5)], ids=str)
def test_far_from_the_origin(kernel):
    (X, y), (fresh, _) = data.moons(), data.moons(seed=1)
    near, far = train(X, y, 10, kernel), train(X + 1e9, y, 10, kernel)
    np.testing.assert_allclose(far.decision(fresh + 1e9), near.decision(fresh), atol=1e-4)
    np.testing.assert_array_equal(far.predict(fresh + 1e9), near.predict(fresh))


def test_gaussian_with_one_wild_value():
    X, y = data.moons(40)
    X[0] = 1e9
    assert gap(train(X, y, 10, Gaussian(0.5))) <= 1e-9


def test_unscaled_features():
    model = train(*load_breast_cancer(return_X_y=True))
    assert model.certificate.dual == pytest.approx(48.875726, abs=1e-6)
    assert gap(model) <= 1e-6


@pytest.mark.parametrize("kernel", [Sigmoid(), lambda X, Z: np.tanh(X @ Z.T)])
def test_an_invalid_kernel_ends_and_claims_nothing(kernel):
    for X, y in [([1, 3], [-1, 1]), data.moons()]:
        with pytest.warns(NotOptimalWarning, match="not positive semi-definite"):
            model = train(X, y, kernel=kernel)
        assert np.isfinite(model.decision(X)).all()
        assert not model.certificate.optimal
        assert model.certificate.gap == math.inf


def test_any_valid_function_is_a_kernel():
    X, y = data.rings(60)
    model = train(X, y, 5, lambda X, Z: (X @ Z.T + 1) ** 2)
    assert model.certificate.optimal
    np.testing.assert_allclose(model.decision(X), train(X, y, 5, Polynomial(2)).decision(X))


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(), Polynomial()], ids=str)
def test_constant_features_predict_the_larger_class(kernel):
    model = train(np.full((5, 2), 3.0), list("aabbb"), kernel=kernel)
    assert model.decision([[3, 3]]) == pytest.approx(1)


def test_stopping_short_is_reported_twice():
    with pytest.warns(NotOptimalWarning, match="short of the optimum"):
        model = train(*data.moons(), 100, Gaussian(0.5), max_steps=3)
    assert model.certificate.gap == pytest.approx(gap(model))
    assert not model.certificate.optimal


def test_a_huge_C_on_separable_points_is_the_hard_margin():
    X, y = data.separable(40)
    np.testing.assert_allclose(train(X, y, 1e15).w, train(X, y, math.inf).w)


@pytest.mark.parametrize("C", [1, math.inf])
def test_weight_zero_deletes_the_row(C):
    model = train([9, 0, 1, 3, 4], [0, 0, 0, 1, 1], C, weights=[0, 1, 1, 1, 1])
    assert model.support.tolist() == [2, 3]


def test_weight_zero_deletes_a_whole_class():
    assert train([0, 1, 2], list("abc"), weights=[1, 0, 1]).classes.tolist() == ["a", "c"]
    with pytest.raises(ValueError, match="only one class"):
        train([0, 1, 2], list("aab"), weights=[1, 1, 0])


@pytest.mark.parametrize(
    "labels", [[0, 1], [False, True], ["no", "yes"], ["10", "2"], ["否", "是"]]
)
def test_the_later_label_is_plus_one_whichever_comes_first(labels):
    for X, y in [([0, 1], labels), ([1, 0], labels[::-1])]:
        model = train(X, y, math.inf)
        assert model.decision([1]) == pytest.approx(1)
        assert model.predict([0, 1]).tolist() == labels


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: train([1, 2], [1, 1]), "only one class"),
        (lambda: train([1, 2, 3], [1, 2, 3]), "3 classes"),
        (lambda: train([], []), "no rows"),
        (lambda: train([[], []], [0, 1]), "no features"),
        (lambda: train([1, math.nan], [0, 1]), "NaN.*row 1"),
        (lambda: train([[1, math.inf], [0, 0]], [0, 1]), "infinity in row 0"),
        (lambda: train([[1, 2], [3]], [0, 1]), "ragged"),
        (lambda: train([["a"], ["b"]], [0, 1]), "real numbers"),
        (lambda: train([1j, 2], [0, 1]), "complex"),
        (lambda: train(np.zeros((2, 2, 2)), [0, 1]), "one row per point"),
        (lambda: train([1, 2], [0, 1, 1]), "2 labels"),
        (lambda: train([1, 2], [0, math.nan]), "missing label"),
        (lambda: train([1, 2], ["a", math.nan]), "missing label"),
        (lambda: train([1, 2], ["a", None]), "missing label"),
        (lambda: train(*PAIR, C=0), "C must be a positive"),
        (lambda: train(*PAIR, C=-1), "C must be a positive"),
        (lambda: train(*PAIR, C=math.nan), "C must be a positive"),
        (lambda: train(*PAIR, kernel="rbf"), "Gaussian"),
        (lambda: train(*PAIR, kernel=Gaussian), "such as Gaussian"),
        (lambda: train(*PAIR, kernel=lambda x, z: (x * z).sum()), "one row per point"),
        (lambda: train(*PAIR, kernel=lambda X, Z: X[:, :1] + 0 * Z[:, 0]), "symmetric"),
        (lambda: train([1, 3], [0, 1], math.inf, Sigmoid()), "not a valid kernel"),
        (lambda: train(*PAIR, weights=[1, -1]), "weights"),
        (lambda: train(*PAIR, start=[1]), "start"),
        (lambda: train(*PAIR).predict([[1, 2, 3]]), "2 features, but X has 3"),
        (lambda: train(*PAIR).predict([[1, math.nan]]), "NaN"),
        (lambda: train(np.zeros(1_000_000), np.zeros(1_000_000)), r"8,000.0 GB.*20,000"),
        (lambda: Gaussian(0), "sigma"),
        (lambda: Gaussian(-1), "sigma"),
        (lambda: Polynomial(2.5), "degree"),
        (lambda: Polynomial(2, -1), "offset"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_model_owns_its_data_and_can_be_pickled():
    X, y = data.moons(30)
    model = train(X, y, kernel=Gaussian())
    before = model.decision([[0, 0]])
    X[:] = 0
    assert pickle.loads(pickle.dumps(model)).decision([[0, 0]]) == before


def test_the_mathematics_and_the_labs_load_numpy_alone():
    code = (
        "import sys; before = set(sys.modules); import svmlib.labs; "
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert set(loaded.split()) - sys.stdlib_module_names == {"numpy", "svmlib"}


@pytest.mark.parametrize(
    ("problem", "rows", "cause"),
    [
        (lambda: regression([0, math.nan], 1, 0.1), 2, "NaN.*row 1"),
        (lambda: regression([0, 1], 1, -0.1), 2, "epsilon"),
        (lambda: regression([0, 1], -1, 0.1), 2, "positive C"),
        (lambda: regression([0, 1], 1, 0.1), 3, "2 points, but X has 3"),
        (lambda: regression([], 1, 0.1), 0, "no rows"),
        (lambda: regression(np.zeros(15_000), 1, 0.1), 15_000, r"7.2 GB.*10,000"),
        (lambda: novelty([1, 1], 0), 2, "nu"),
        (lambda: novelty([1, 1], 1.5), 2, "nu"),
        (lambda: novelty([1, -1], 0.5), 2, "weights"),
        (lambda: classification([0, 1], 1), 2, "−1 or \\+1"),
    ],
)
def test_a_bad_problem_names_its_cause(problem, rows, cause):
    with pytest.raises(ValueError, match=cause):
        fit_problem(problem(), np.arange(rows), Linear())
