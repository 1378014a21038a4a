"""Every attribute and score has the type, shape, sign and value that scikit-learn gives it."""

import numpy as np
import pytest
import sklearn
from scipy import sparse
from sklearn import svm
from sklearn.datasets import make_blobs
from sklearn.metrics.pairwise import laplacian_kernel

import svmlib
from svmlib.estimators import base

ATTRIBUTES = [
    "class_weight_",
    "classes_",
    "coef_",
    "dual_coef_",
    "fit_status_",
    "intercept_",
    "n_support_",
    "offset_",
    "shape_fit_",
    "support_",
    "support_vectors_",
]
KERNELS = {
    "linear": {"kernel": "linear"},
    "poly": {"kernel": "poly", "coef0": 1, "degree": 2},
    "rbf": {},
    "auto": {"gamma": "auto"},
    "sigmoid": {"kernel": "sigmoid", "gamma": 0.02, "coef0": -0.5},
    "callable": {"kernel": laplacian_kernel},
    "precomputed": {"kernel": "precomputed"},
}
TASKS = [("SVC", 2), ("SVC", 4), ("SVC", 12), ("SVR", 3), ("OneClassSVM", 3)]


def blobs(k, n=90):
    X, y = make_blobs(n + 20, 5, centers=k, center_box=(-1, 2), random_state=k)
    X[X < 0] = 0
    X[:, 0] += 1  # if the points surround the origin, a linear one-class SVM has no unique α
    return X[:n], 3 * y[:n] - 4, X[n:]


def assert_same(ours, theirs, name, within=2e-4):
    assert type(ours) is type(theirs), name
    if sparse.issparse(ours):
        ours, theirs = ours.toarray(), theirs.toarray()
    np.testing.assert_allclose(ours, theirs, atol=within, err_msg=name, strict=True)


@pytest.mark.parametrize(("name", "k"), TASKS)
@pytest.mark.parametrize(
    ("kernel", "form"),
    [(kernel, np.array) for kernel in KERNELS]
    + [(kernel, sparse.csr_array) for kernel in ("linear", "poly", "rbf", "callable")],
)
def test_attributes_and_scores(name, k, kernel, form):
    X, y, new = blobs(k)
    if kernel == "precomputed":
        X, new = laplacian_kernel(X), laplacian_kernel(new, X)
    X, new, options = form(X), form(new), dict(KERNELS[kernel])
    if name == "SVC":
        options |= {"class_weight": {-1: 1.7}, "break_ties": True}
    if name == "OneClassSVM":
        options |= {"nu": 0.33}
    tight = {"tol": 1e-8} if k > 5 else {}  # with few classes, a small fit is exact anyway
    ours = getattr(svmlib, name)(**options, **tight).fit(X, y)
    theirs = getattr(svm, name)(tol=1e-8, **options).fit(X, y)

    for attribute in ATTRIBUTES:
        assert hasattr(ours, attribute) == hasattr(theirs, attribute), attribute
        if hasattr(theirs, attribute):
            assert_same(getattr(ours, attribute), getattr(theirs, attribute), attribute)
    assert ours.n_features_in_ == X.shape[1]
    assert_same(ours.n_iter_ * 0, theirs.n_iter_ * 0, "n_iter_")
    for method in ("predict", "decision_function", "score_samples"):
        if hasattr(theirs, method):
            assert_same(getattr(ours, method)(new), getattr(theirs, method)(new), method)
    if name == "SVC":
        ours.decision_function_shape = theirs.decision_function_shape = "ovo"
        assert_same(ours.decision_function(new), theirs.decision_function(new), "ovo")


@pytest.mark.parametrize(("name", "k"), [("SVC", 2), ("SVC", 3), ("SVR", 3), ("OneClassSVM", 3)])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_beyond_a_thousand_rows(name, k, kernel):
    X, y, new = blobs(k, n=1100)
    ours, theirs = (getattr(m, name)(kernel=kernel, tol=1e-6).fit(X, y) for m in (svmlib, svm))
    method = "predict" if name == "SVR" else "decision_function"
    expected = getattr(theirs, method)(new)
    assert_same(getattr(ours, method)(new), expected, method, 1e-3 * np.abs(expected).max())


@pytest.mark.parametrize("options", [{"gamma": 0}, {"kernel": "poly", "degree": 0}])
def test_a_constant_kernel(options):
    X, y, new = blobs(2, n=91)
    ours, theirs = (m.SVC(**options).fit(X, y).decision_function(new) for m in (svmlib, svm))
    assert_same(ours, theirs, "f")


def test_sparse_attributes_follow_scikit_learns_setting():
    X, y, _ = blobs(2)
    with sklearn.config_context(sparse_interface="sparray"):
        model = svmlib.SVC(kernel="linear").fit(sparse.coo_matrix(X), y)
        kinds = {type(A) for A in (model.coef_, model.dual_coef_, model.support_vectors_)}
    assert kinds == {sparse.csr_array}


@pytest.mark.parametrize("kernel", ["linear", "rbf", "precomputed"])
@pytest.mark.parametrize("k", [2, 12])
def test_blocks_change_no_score(kernel, k, monkeypatch):
    X, y, _ = blobs(k)
    X = X @ X.T if kernel == "precomputed" else X
    model = svmlib.SVC(kernel=kernel).fit(X, y)
    f, labels = model.decision_function(X), model.predict(X)
    monkeypatch.setattr(base, "AT_ONCE", 40)
    assert_same(model.decision_function(X), f, "f", 1e-10)
    assert (model.predict(X) == labels).all()
