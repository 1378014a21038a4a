"""Weights on rows and on classes. A row of weight 2 counts as two rows, and of weight 0 as none."""

from typing import Any

import numpy as np

from ..maths.arrays import Array, as_numbers


def row_weights(sample_weight: Any, n: int) -> Array:
    """Return a weight ≥ 0 for each of n rows. As in libsvm, a negative weight counts as 0."""
    if sample_weight is None:
        return np.ones(n)
    weights = as_numbers(np.asarray(sample_weight), "sample_weight")
    if weights.shape not in ((), (n,)):
        raise ValueError(
            f"sample_weight and X have incompatible shapes: X has {n} rows, and sample_weight "
            f"has shape {weights.shape}."
        )
    if not (weights > 0).any():
        raise ValueError("Invalid input - all samples have zero or negative weights.")
    return np.maximum(weights, np.zeros(n))


def class_weights(class_weight: Any, classes: Array, totals: Array) -> Array:
    """Return a factor on C for each class, given the total weight of each class's rows."""
    if not class_weight:
        return np.ones(len(classes))
    if class_weight == "balanced":
        present = totals > 0
        return np.divide(totals[present].mean(), totals, out=np.zeros(len(totals)), where=present)
    # scikit-learn's compute_class_weight would look for the label "2" under the number 2.
    labels = classes.tolist()
    missing = [label for label in labels if label not in class_weight]
    unknown = [key for key in class_weight if key not in labels]
    if missing and unknown:  # either alone is usual: a fold may lack a class
        raise ValueError(
            f"The classes, {missing}, are not in class_weight, and its keys {unknown} are not in y."
        )
    factors = as_numbers([class_weight.get(label, 1) for label in labels], "class_weight")
    if (factors < 0).any():
        raise ValueError(f"class_weight must hold numbers ≥ 0, not {class_weight}.")
    return factors
