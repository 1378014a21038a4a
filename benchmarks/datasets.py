"""The problems that the fit benchmarks use. SVMLIB_REFERENCE_DATA names a folder with real sets."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import ndimage, sparse
from sklearn import datasets
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import minmax_scale, scale

Data = tuple[Any, Any]


class Case(NamedTuple):
    name: str
    data: Data
    options: dict[str, Any]
    estimator: str = "SVC"


def pictures(n: int, seed: int) -> Data:
    """Digits enlarged to 28 × 28 and shifted at random: a stand-in for MNIST."""
    (X, y), rng = datasets.load_digits(return_X_y=True), np.random.default_rng(seed)
    rows = rng.integers(len(X), size=n)
    large = (ndimage.zoom(X[row].reshape(8, 8) / 16, 3.5, order=1) for row in rows)
    moved = [ndimage.shift(image, rng.normal(0, 1.5, 2), order=1).ravel() for image in large]
    return np.array(moved), y[rows]


def documents(n: int, words: int, length: int) -> Data:
    """Sparse word counts that follow Zipf's law: a stand-in for text."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=n)
    drawn = (rng.zipf(1.2, (n, length)) + y[:, None] * (rng.random((n, length)) < 0.05)) % words
    counts = sparse.csr_matrix((np.ones(drawn.size), (np.arange(n).repeat(length), drawn.ravel())))
    return TfidfTransformer().fit_transform(counts), y


def reference(name: str) -> Iterator[Data]:
    """Yield a public set, if it is at hand."""
    path = Path(os.environ.get("SVMLIB_REFERENCE_DATA", ""), name)
    if path.is_file() and path.suffix != ".csv":
        yield datasets.load_svmlight_file(path)
    elif path.is_file():
        wine = name.startswith("wine")
        table = np.loadtxt(path, delimiter=";" if wine else ",", skiprows=int(wine))
        yield table[:, :-1], table[:, -1]


def clusters(n: int, m: int, classes: int, seed: int, **options: Any) -> Data:
    """Scaled Gaussian clusters, one for each class, in m dimensions of which a quarter are idle."""
    options |= {"n_classes": classes, "n_clusters_per_class": 1, "random_state": seed}
    X, y = datasets.make_classification(n, m, n_informative=3 * m // 4, **options)
    return scale(X), y


def jittered(data: Data, n: int, noise: float, seed: int) -> Data:
    """Draw n rows of a scaled table, and add noise: a larger set with the same shape."""
    rng = np.random.default_rng(seed)
    rows = rng.integers(len(data[1]), size=n)
    return scale(data[0])[rows] + rng.normal(0, noise, (n, data[0].shape[1])), data[1][rows]


def small() -> Iterator[Case]:
    """Fits of up to 1,000 rows, such as students run."""
    (X, y), digits = datasets.load_breast_cancer(return_X_y=True), datasets.load_digits()
    moons = datasets.make_moons(1000, noise=0.3, random_state=0)
    letters, linear = clusters(1000, 16, 26, seed=4, class_sep=1.5), {"kernel": "linear"}
    friedman = datasets.make_friedman1(1000, noise=1, random_state=4)
    yield Case("iris", datasets.load_iris(return_X_y=True), {})
    yield from (Case("breast cancer", (scale(X), y), options) for options in ({}, linear))
    yield Case("moons", (moons[0][:200], moons[1][:200]), {"C": 10})
    yield Case("moons", moons, {})
    yield Case("moons", moons, {"nu": 0.2}, "OneClassSVM")
    for options in ({}, linear):
        yield Case("digits", (digits.data[-900:], digits.target[-900:]), options)
        yield Case("26 clusters", letters, options)
    yield Case("diabetes", datasets.load_diabetes(return_X_y=True), {"C": 100}, "SVR")
    yield from (Case("Friedman 1", friedman, options, "SVR") for options in ({"C": 10}, linear))


def tuned() -> Iterator[Case]:
    """The solver's constants were chosen on these."""
    yield Case("digits", datasets.load_digits(return_X_y=True), {})
    variants: list[dict[str, Any]] = [{}, {"C": 100}, {"kernel": "linear"}, {"kernel": "poly"}]
    for data in reference("phoneme.csv"):
        yield from (Case("phoneme", data, options) for options in variants)
    for X, y in reference("a1a.t"):
        yield from (Case("adult", (X[:10_000].toarray(), y[:10_000]), o) for o in variants)
    X, y = pictures(5000, seed=0)
    yield Case("pictures, odd or even", (X, y % 2), {})
    yield Case("pictures, odd or even", (X, y % 2), {"kernel": "linear", "C": 0.1})
    yield Case("pictures, ten classes", (X, y), {"C": 10})
    moons = datasets.make_moons(20_000, noise=0.3, random_state=0)
    yield from (Case("moons", moons, options) for options in variants[:2])
    blobs = datasets.make_classification(8000, n_informative=8, flip_y=0.05, random_state=0)
    yield Case("clusters", blobs, {"C": 10})
    yield Case("clusters", blobs, {"nu": 0.2}, "OneClassSVM")
    friedman = datasets.make_friedman1(6000, noise=1, random_state=0)
    yield from (Case("Friedman 1", friedman, o, "SVR") for o in ({"C": 10}, variants[2]))
    for X, y in reference("winequality-red.csv"):
        yield Case("red wine", (scale(X), y), {"C": 30}, "SVR")
    X, t = datasets.make_friedman2(4000, noise=20, random_state=1)
    yield Case("Friedman 2", (scale(X), scale(t)), {"C": 50, "gamma": 1}, "SVR")
    yield Case("Hastie 10.2", datasets.make_hastie_10_2(12_000, random_state=1), {"C": 1000})
    yield Case("documents, sparse", documents(5000, 20_000, 80), {})
    for X, y in reference("svmguide1.t"):
        yield Case("astroparticles, unscaled", (X.toarray(), y), {"gamma": 0.25})
        yield Case("astroparticles", (minmax_scale(X.toarray(), (-1, 1)), y), {"C": 0.01})
    for X, y in reference("winequality-red.csv"):
        yield Case("red wine, six classes", (scale(X), y), {"kernel": "linear", "C": 10})
    for X, y in reference("a1a.t"):
        yield Case("other adults, sparse", (X[-8000:], y[-8000:]), {"C": 0.1})
    five = datasets.make_classification(9000, 40, n_informative=15, n_classes=5, random_state=1)
    yield Case("five clusters", five, {})
    yield Case("five clusters", five, {"kernel": "poly", "coef0": 1})
    hastie = datasets.make_hastie_10_2(12_000, random_state=1)
    yield Case("Hastie 10.2", hastie, {"nu": 0.5}, "OneClassSVM")
    X, t = datasets.make_friedman3(8000, noise=0.1, random_state=1)
    yield Case("Friedman 3", (scale(X), t), {}, "SVR")
    rings = datasets.make_gaussian_quantiles(
        n_samples=7000, n_features=6, n_classes=2, random_state=1
    )
    yield Case("nested spheres", rings, {"C": 300})
    X, t = datasets.make_friedman3(3000, noise=0.05, random_state=2)
    yield Case("Friedman 3", (scale(X), scale(t)), {"C": 100, "gamma": 0.5}, "SVR")
    X, t = datasets.make_swiss_roll(5000, noise=0.8, random_state=2)
    yield Case("Swiss roll", (scale(X), t), {"C": 20, "gamma": 3}, "SVR")
    noisy = datasets.make_classification(3000, 60, n_informative=10, flip_y=0.2, random_state=1)
    yield Case("noisy clusters", noisy, {"C": 100})
    yield Case("other documents, sparse", documents(3000, 50_000, 200), {"kernel": "linear"})
    yield Case("long documents, sparse", documents(4000, 30_000, 150), {"C": 10})
    yield Case("two clusters", clusters(4000, 300, 2, seed=5, flip_y=0.1), {})


def set_aside() -> Iterator[Case]:
    """No constant was chosen on these."""
    for X, y in reference("svmguide1"):
        yield Case("other astroparticles", (scale(X.toarray()), y), {"C": 100, "gamma": 2})
    for X, y in reference("phoneme.csv"):
        yield Case("phoneme", (scale(X), y), {"C": 10, "gamma": 2})
        yield Case("phoneme", (scale(X), y), {"nu": 0.1, "gamma": 1}, "OneClassSVM")
    for X, y in reference("a1a.t"):
        adults = X[10_000:22_000], y[10_000:22_000]
        yield Case("more adults, sparse", adults, {"C": 5})
        yield Case("more adults, sparse", adults, {"kernel": "linear"})
    cancer = jittered(datasets.load_breast_cancer(return_X_y=True), 7000, 1.5, seed=5)
    yield from (Case("noisy tumours", cancer, o) for o in ({"C": 10}, {"kernel": "poly"}))
    X, t = jittered(datasets.load_diabetes(return_X_y=True), 5000, 0.4, seed=5)
    yield Case("noisy diabetes", (X, scale(t)), {"C": 3}, "SVR")
    yield Case("noisy diabetes", (X, t), {"kernel": "linear"}, "SVR")
    yield Case("noisy digits", jittered(datasets.load_digits(return_X_y=True), 6000, 1, seed=5), {})
    yield Case("20 clusters", clusters(12_000, 16, 20, seed=5), {"C": 10})
    yield Case("two clusters", clusters(4900, 11, 2, seed=5, flip_y=0.3), {"C": 10})
    yield Case("two clusters", clusters(5000, 200, 2, seed=6, flip_y=0.05), {"C": 2})
    yield Case("two clusters", clusters(6000, 50, 2, seed=5, flip_y=0.1), {"kernel": "linear"})
    circles = datasets.make_circles(15_000, noise=0.2, factor=0.6, random_state=5)
    yield Case("circles", circles, {"C": 10})
    yield Case("circles", (circles[0][:3000], circles[1][:3000]), {"C": 10_000})
    yield Case("S curve", datasets.make_s_curve(7000, noise=0.15, random_state=5), {"C": 5}, "SVR")
    X, y = pictures(4000, seed=5)
    yield Case("other pictures, low or high", (X, y < 5), {"C": 5})
    yield Case("short documents, sparse", documents(6000, 40_000, 60), {"C": 5})
