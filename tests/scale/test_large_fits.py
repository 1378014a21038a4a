"""Fits that go by parts, judged against a kernel matrix that is worked out here."""

import os
import signal
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import make_classification, make_moons
from threadpoolctl import threadpool_limits

from svmlib import SVC, Dual, Gaussian, Linear, NotSeparableError, certify
from svmlib.maths.problems import classification, novelty, regression
from svmlib.scale import loading
from svmlib.scale.cache import RowCache
from svmlib.scale.fitting import fit_each
from svmlib.scale.gram import gram_of
from svmlib.scale.kernels import Power, Precomputed, Tanh
from svmlib.scale.low_rank import incomplete_cholesky
from svmlib.scale.scoring import scores
from svmlib.scale.solver import Settings
from svmlib.scale.threads import blas, threads

KERNELS = {
    "linear": (Linear(), lambda X, Z: X @ Z.T),
    "gaussian": (Gaussian(2), lambda X, Z: np.exp(-cdist(X, Z, "sqeuclidean") / 8)),
    "narrow": (Gaussian(0.01), lambda X, Z: np.exp(-cdist(X, Z, "sqeuclidean") / 2e-4)),
    "power": (Power(0.1, 3, 1), lambda X, Z: (0.1 * X @ Z.T + 1) ** 3),
    "tanh": (Tanh(0.05, -1), lambda X, Z: np.tanh(0.05 * X @ Z.T - 1)),
}


def fit(kernel, X, problem, tol=1e-3, **options):
    rows = np.arange(X.shape[0])
    return fit_each(kernel, X, [(rows, problem)], Settings(tol, False, **options))[0]


def judged(outcome, problem, K):
    """Return the KKT violation and the gap."""
    solution, (point, y, C, p, start) = outcome.fit, problem
    dual, alpha = Dual(K[np.ix_(point, point)], y, C, p), np.maximum(0, solution.beta[point] * y)
    assert (alpha <= C).all() and abs((alpha - start) @ y) <= 1e-10 * alpha.sum()
    E = dual.errors(alpha)
    assert solution.b == pytest.approx(dual.bias(alpha, E), abs=1e-3)
    return dual.violation(alpha, E), certify(dual, alpha, E).gap


@settings(max_examples=40)
@given(
    seed=st.integers(0, 10**6),
    name=st.sampled_from(list(KERNELS)),
    task=st.sampled_from(["classes", "regression", "novelty"]),
    C=st.sampled_from([0.01, 1, 30]),
    tol=st.sampled_from([1e-3, 1e-6]),
    cache_bytes=st.sampled_from([0, 10**5, 10**8]),
    packed=st.booleans(),
)
def test_tol_bounds_the_violation_and_the_gap(seed, name, task, C, tol, cache_bytes, packed):
    rng = np.random.default_rng(seed)
    X = 1 + rng.normal(size=(1050, rng.choice([2, 30]))).round(rng.choice([0, 8]))
    X = np.hstack([X, rng.random((1050, 100)) < 0.01]) if packed else X
    t, weights = np.sin(X[:, 0]) + X[:, 1] + rng.normal(size=1050), rng.uniform(0.5, 2, 1050)
    problem = {
        "classes": classification(np.sign(t - 1), C * weights),
        "regression": regression(t, C * weights, 0.1),
        "novelty": novelty(weights, 0.4),
    }[task]
    kernel, plain = KERNELS[name]
    points = sparse.csr_matrix(X) if packed else X
    outcome = fit(kernel, points, problem, tol, cache_bytes=cache_bytes)
    violation, gap = judged(outcome, problem, plain(X, X))
    assert outcome.converged and violation <= tol and gap <= tol


@pytest.mark.parametrize("C", [1e3, 1e5])
def test_large_multipliers_do_not_magnify_float32s_rounding_past_tol(C):
    X, y = make_moons(1500, noise=0.3, random_state=0)
    problem, kernel = classification(2.0 * y - 1, C), Gaussian(0.5)
    assert max(judged(fit(kernel, X, problem), problem, kernel(X, X))) <= 1e-3


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(0.5)], ids=str)
def test_far_from_the_origin(kernel):
    X, y = make_moons(1200, noise=0.3, random_state=0)
    near, far = (fit(kernel, X + shift, classification(2.0 * y - 1, 1), 1e-6) for shift in (0, 1e9))
    assert far.fit.certificate.dual == pytest.approx(near.fit.certificate.dual, rel=1e-6)


def test_a_wild_value_a_function_and_a_stored_matrix():
    X, y = make_moons(1100, noise=0.3, random_state=0)
    X[0], problem, kernel = 1e9, classification(2.0 * y - 1, 1), Gaussian(0.5)
    K = np.exp(-2 * cdist(X, X, "sqeuclidean"))
    for form, points in [(kernel, X), (lambda X, Z: kernel(X, Z), X), (Precomputed(), K)]:
        assert max(judged(fit(form, points, problem), problem, K)) <= 1e-3


def test_what_cannot_be_fitted_is_refused():
    X, y = make_moons(1200, noise=0.3, random_state=0)
    with pytest.raises(NotSeparableError, match="finite C"):
        fit(Linear(), X, classification(2.0 * y - 1, np.inf))
    with pytest.raises(ValueError, match=r"scaling.*degree"):
        fit(Power(1, 200, 1), 1000 * X, classification(2.0 * y - 1, 1))
    with pytest.raises(MemoryError, match=r"GB.*sample"):
        fit_each(Gaussian(), np.broadcast_to(0.0, (10**9, 10**4)), [], Settings(1e-3, False))


def test_values_beyond_float32_are_no_overflow():
    X, y = make_moons(1100, noise=0.1, random_state=0)
    problem, kernel = classification(2.0 * y - 1, 1e-42), Power(1, 3, 0)
    assert max(judged(fit(kernel, 1e7 * X, problem), problem, kernel(1e7 * X, 1e7 * X))) <= 1e-3


def test_a_limit_on_steps_holds_and_is_reported():
    X, y = make_moons(1200, noise=0.3, random_state=0)
    for kernel in (Linear(), Gaussian(0.5)):
        outcome = fit(kernel, X, classification(2.0 * y - 1, 1), max_steps=5)
        assert outcome.steps == 5 and not outcome.converged


@pytest.mark.parametrize("n", [3, 37, 300])
@pytest.mark.parametrize("task", ["classes", "regression", "novelty"])
def test_the_compiled_steps_give_the_same_bits_as_the_librarys_own(n, task):
    X, y = make_moons(n, noise=0.3, random_state=0)
    X = X.round(1)  # repeated points give ties, which both must break in the same way
    point, y, C, p, start = {
        "classes": classification(2.0 * y - 1, 10),
        "regression": regression(X[:, 0] ** 3, 1, 0.1),
        "novelty": novelty(np.ones(n), 0.4),
    }[task]
    dual, ends = Dual(Gaussian(0.5)(X[point], X[point]), y, C, p), []
    for run in (loading.run_uncompiled_smo, loading.compiled()):
        alpha, E = start.copy(), dual.errors(start)
        ends.append((run(dual, alpha, E, 2000, 1e-6), alpha.tolist(), E.tolist()))
    assert ends[0] == ends[1] and ends[0][0] > 0


def test_numba_loads_once_small_fits_have_waited_as_long_and_changes_no_model():
    code = """if True:
        import sys, numpy as np, svmlib
        from svmlib.scale import loading
        rng = np.random.default_rng(0)
        X, y = rng.normal(size=(80, 3)), np.arange(80) % 7
        loading.LOADING_SECONDS = 1e9
        before = svmlib.SVC().fit(X, y)
        assert "numba" not in sys.modules
        loading.LOADING_SECONDS = 1.2 * loading.uncompiled_seconds
        for _ in range(1000):
            after = svmlib.SVC().fit(X, y)
            assert (after.dual_coef_ == before.dual_coef_).all()
            assert (after.n_iter_ == before.n_iter_).all()
            if "numba" in sys.modules:
                break
        assert "numba" in sys.modules
    """
    subprocess.run([sys.executable, "-c", code], check=True)


def test_numba_is_not_loaded_for_a_small_fit_nor_needed_for_a_large_one():
    code = (
        "import sys, svmlib, svmlib.data as d; svmlib.SVC().fit(*d.moons(1000)); "
        "assert 'numba' not in sys.modules; sys.modules['numba'] = None; "
        "assert svmlib.SVC().fit(*d.moons(3000)).certificate_.gap <= 1e-3"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@given(seed=st.integers(0, 10**6), slots=st.integers(0, 45))
def test_the_cache_never_changes_a_sum_or_a_block(seed, slots):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 120))
    cache = RowCache(gram_of(Linear(), X, X), slots * 40 * 8, map)
    for _ in range(8):
        rows = rng.choice(40, rng.integers(0, 25), replace=False)
        u, wanted = rng.normal(size=len(rows)), rng.random(len(rows)) < 0.7
        np.testing.assert_allclose(cache.row_sum(rows, u, wanted), u @ X[rows] @ X.T, atol=1e-10)
        points = np.append(rows, rng.integers(40, size=3))  # regression repeats its points
        np.testing.assert_allclose(cache.square(points), X[points] @ X[points].T, atol=1e-10)


@pytest.mark.parametrize("name", ["gaussian", "narrow", "power", "tanh"])
@pytest.mark.parametrize("pack", [np.asarray, sparse.csr_matrix])
def test_scores_in_tiles(name, pack):
    rng, (kernel, plain) = np.random.default_rng(0), KERNELS[name]
    X = rng.normal(size=(3000, 90)) * (rng.random((3000, 90)) < np.geomspace(0.3, 1e-4, 90))
    Z, beta = X[:1300], rng.normal(size=(1300, 3))
    found = scores(kernel, pack(X), pack(Z), beta)
    np.testing.assert_allclose(found, plain(X, Z) @ beta, atol=1e-8)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_memory_is_far_below_n_squared(kernel):
    X, y = make_classification(20_000, 30, random_state=0)
    SVC().fit(X[:1100], y[:1100])  # so that the compiler's memory is not counted
    tracemalloc.start()
    SVC(kernel=kernel, cache_size=20).fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 2**20 + 10 * X.nbytes < 20_000**2 / 4


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot press Ctrl-C there")
@pytest.mark.parametrize("classes", [2, 4])
def test_a_long_fit_reports_and_ctrl_c_ends_all_its_threads(classes):
    rng, before = np.random.default_rng(0), set(threading.enumerate())
    X, y = rng.normal(size=(60_000, 10)), rng.integers(classes, size=60_000)
    jobs = [(np.arange(len(y)), classification(2.0 * (y == k) - 1, 1e3)) for k in range(1, classes)]
    once = threading.Lock()

    def press(steps, violation, gap):
        if once.acquire(blocking=False):
            os.kill(os.getpid(), signal.SIGINT)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell may ignore it
    try:
        with pytest.raises(KeyboardInterrupt):
            fit_each(Gaussian(1), X, jobs, Settings(1e-3, False, report=press))
    finally:
        signal.signal(signal.SIGINT, usual)
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


@pytest.mark.parametrize("n", [400, 1500])
@pytest.mark.parametrize("kernel", [Gaussian(0.8), Power(1, 3, 1)], ids=str)
def test_a_huge_C_on_a_kernel_of_low_rank_takes_few_steps(n, kernel):
    """SMO alone needs millions of steps here, and an interior point takes over from it."""
    X, y = make_moons(n, noise=0.3, random_state=0)
    problem = classification(2.0 * y - 1, 1e6 if isinstance(kernel, Gaussian) else 1e4)
    outcome = fit(kernel, X, problem, max_steps=400_000)
    assert outcome.converged and max(judged(outcome, problem, kernel(X, X))) <= 1e-3


@pytest.mark.parametrize("kernel", [Gaussian(2), Power(1, 3, 0)], ids=str)
def test_a_kernel_with_no_hard_margin_is_refused_in_few_steps(kernel):
    X, y = make_moons(1500, noise=0.3, random_state=0)
    with pytest.raises(NotSeparableError):
        fit(kernel, X, classification(2.0 * y - 1, np.inf), max_steps=400_000)


@given(seed=st.integers(0, 10**6), most=st.integers(1, 60), sigma=st.sampled_from([0.1, 1, 10]))
def test_an_incomplete_factorisation_is_as_near_as_was_asked_or_is_refused(seed, most, sigma):
    X = np.random.default_rng(seed).normal(size=(50, 2)).round(1)
    features = incomplete_cholesky(gram_of(Gaussian(sigma), X, X), most, 1e-4)
    if features is None:
        assert sigma < 10 or most < 15
    else:
        assert features.shape[1] <= most
        assert np.abs(features @ features.T - Gaussian(sigma)(X, X)).max() <= 1e-4


def test_fits_that_overlap_give_blas_its_threads_back():
    with threadpool_limits(3, "blas"):
        first, second = threads(True), threads(True)
        assert first.__enter__()[1] == second.__enter__()[1] == 3
        first.__exit__(None, None, None)
        assert {library.num_threads for library in blas().lib_controllers} == {1}
        second.__exit__(None, None, None)
        assert {library.num_threads for library in blas().lib_controllers} == {3}
