"""Models that an earlier release pickled still open, and give the answers that they gave then."""

import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import InconsistentVersionWarning

from svmlib import Linear, Model

# A list of (name, model, method, its argument, its result). The file must never change.
with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
    STORED = pickle.loads((Path(__file__).parent / "stored/models-0.3.0.pickle").read_bytes())


@pytest.mark.parametrize("stored", STORED, ids=[name for name, *_ in STORED])
def test_a_stored_model_gives_its_stored_answers(stored):
    _, model, method, X, expected = stored
    for copy in (model, pickle.loads(pickle.dumps(model))):
        found = getattr(copy, method)(X)
        if expected.dtype.kind == "U":
            assert found.tolist() == expected.tolist()
        else:
            np.testing.assert_allclose(found, expected, rtol=0, atol=1e-9)
    if isinstance(model, BaseEstimator):
        assert repr(clone(model)) == repr(model)
        assert all(proof.optimal or not proof.convex for proof in np.ravel(model.certificate_))
    else:
        assert f"{len(model.support)} support vectors" in repr(model)


def test_a_stored_linear_model_has_its_w():
    models = [m for _, m, *_ in STORED if isinstance(m, Model) and m.kernel == Linear()]
    assert len(models) == 3
    for model in models:
        assert np.linalg.norm(model.w) == pytest.approx(2 / model.margin_width)
        np.testing.assert_allclose(model.w, (model.alpha * model.y) @ model.X, atol=1e-6)
