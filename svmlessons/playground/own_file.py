"""The playground's view of a reader's file: two of its features, and two of its classes."""

import base64
import binascii
import hashlib
from collections import Counter
from typing import Any

import numpy as np

from svmlib.data.files.columns import FEW, Column
from svmlib.data.files.dataset import counted, listed
from svmlib.data.files.libsvm import is_libsvm
from svmlib.data.files.reading import text_table
from svmlib.data.files.roles import could_be_classes, likely_labels, objection
from svmlib.data.files.tabular import Recipe, dataset_of, field_of
from svmlib.data.files.text import Text
from svmlib.data.files.workbook import SIGNATURES
from svmlib.data.preparing import standardise
from svmlib.labs.picture import SIGNS
from svmlib.labs.scene import Part, choice, switch, window_around
from svmlib.maths.arrays import Array

Chosen = dict[str, Any]  # each picker's place among its options, and the switch "scale"

MAX_OPEN_FILES = 4  # the number of files that stay open
MIN_PER_CLASS = 20  # A sample keeps at least this many points of a class, if it has them.
REST = "all the rest"

# A lab's state is sent on every frame, so it holds only a key to the table that is kept here.
OPENED: dict[str, "OwnFile"] = {}


def open_file(name: str, packed: str) -> str:
    """Read a text table, given in base64. Return its key in OPENED."""
    try:
        data = base64.b64decode(packed, validate=True)
    except binascii.Error:
        raise ValueError("It did not arrive whole.") from None
    key, file = (
        hashlib.sha256(name.encode(errors="replace") + data).hexdigest(),
        OwnFile(name, data),
    )
    OPENED.pop(key, None)
    OPENED[key] = file
    if len(OPENED) > MAX_OPEN_FILES:
        del OPENED[next(iter(OPENED))]
    return key


class OwnFile:
    """A table, and the choices that it offers."""

    def __init__(self, name: str, data: bytes) -> None:
        if data.startswith(SIGNATURES):
            raise ValueError(
                "It is a workbook or an archive. Copy its cells and press “Paste cells”, or save "
                "it as CSV. In a notebook, svmlib.read_dataset reads xlsx."
            )
        if is_libsvm((text := Text(data)).start()):
            raise ValueError(
                "It is a LIBSVM file. Read it in a notebook, with svmlib.read_dataset."
            )
        self.name, self.table = name, text_table(text)
        columns = self.table.columns
        objections = {column: objection(column, column is columns[0]) for column in columns}
        usable = [column for column in columns if not objections[column]]
        self.likely = [c for c in likely_labels(columns) if could_be_classes(c)]
        self.labels = [
            c for c in columns if could_be_classes(c) and (c in self.likely or not objections[c])
        ]
        self.features = [c for c in usable if c.is_numeric or len(c.values) == 2]
        self.unused = [f"{c.name} ({why})" for c, why in objections.items() if why]
        if not self.labels:
            raise ValueError("None of its columns holds a few classes, so it has no label.")

    def others(self, chosen: Chosen) -> list[Column]:
        return [column for column in self.features if column is not self.labels[chosen["label"]]]

    def choose(self, before: Chosen | None, changes: Chosen) -> Chosen:
        """Return the choices after some changes. A new label resets the other choices."""
        if before is None or "label" in changes:
            label = changes.get("label", self.labels.index((self.likely or self.labels)[0]))
            others = self.others({"label": label})
            if len(others) < 2:
                raise ValueError(
                    f"Beside {self.labels[label].name}, it has fewer than two columns of numbers "
                    f"to draw. Not usable: {listed(self.unused, 5) or 'text'}."
                )
            flaws = [(c.is_numeric and c.strays.any(), len(c.values) <= FEW) for c in others]
            across, up = sorted(range(len(others)), key=flaws.__getitem__)[:2]
            negative, positive = self.commonest(self.labels[label])
            places = dict(label=label, negative=negative, positive=positive, across=across, up=up)
            return places | {"scale": before is None or before["scale"]}
        chosen = before | changes
        for one, other in (("across", "up"), ("negative", "positive")):
            # Choosing the option that the other picker has swaps the two.
            if chosen[one] == chosen[other]:
                chosen |= {one: before[other], other: before[one]}
        return chosen

    def commonest(self, label: Column) -> list[int]:
        """Return the indices of the two largest classes."""
        cells = (
            label.numbers.tolist() if label.is_numeric else map(label.spellings.get, label.cells)
        )
        counts, values = Counter(cells), label.values.tolist()
        return sorted(sorted(range(len(values)), key=lambda k: -counts[values[k]])[:2])

    def classes(self, chosen: Chosen) -> list[str]:
        label = self.labels[chosen["label"]]
        names = [f"{v:.0f}" if label.is_numeric else v for v in label.values.tolist()]
        return names + [REST] * (len(names) > 2)

    def choices(self, chosen: Chosen) -> list[Part]:
        classes, others = self.classes(chosen), [column.name for column in self.others(chosen)]
        return [
            choice("label", "label", chosen["label"], [column.name for column in self.labels]),
            choice("negative", f"class {SIGNS[0]}", chosen["negative"], classes),
            choice("positive", f"class {SIGNS[1]}", chosen["positive"], classes),
            choice("across", "across", chosen["across"], others),
            choice("up", "up", chosen["up"], others),
            switch("scale", "scale", chosen["scale"]),
        ]

    def points(self, chosen: Chosen, most: int) -> tuple[dict[str, Any], str]:
        """Return the state's entries that describe the points, and a message about them."""
        label, columns = self.labels[chosen["label"]], self.table.columns
        pair = [self.others(chosen)[chosen[axis]] for axis in ("across", "up")]
        target, *fields = (field_of(column, columns.index(column)) for column in (label, *pair))
        data = dataset_of(self.table, Recipe(target, fields, len(columns), False, None), [])

        sides = chosen["negative"], chosen["positive"]
        names, which = self.classes(chosen), np.searchsorted(label.values.tolist(), data.y)
        negative, positive = (
            which == k if k < len(label.values) else ~np.isin(which, sides) for k in sides
        )
        rows = sample_by_class(negative, positive, most)
        if not len(rows):
            raise ValueError("Every row of these two classes has a missing value.")
        X, axes, (minus, plus) = data.X[rows], data.feature_names, (names[k] for k in sides)
        if chosen["scale"]:
            X, axes = standardise(X).round(4), [f"{name} (scaled)" for name in axes]

        total, lost = int((negative | positive).sum()), len(label.cells) - len(data.y)
        words = [f"{self.name}: {counted(total, 'row')} in these two classes."]
        if len(rows) < total:
            shares = (f"{side[rows].sum()} of {side.sum():,}" for side in (negative, positive))
            words.append(f"Shown is a sample by class: {' and '.join(shares)}.")
        if lost:
            words.append(f"Left out: {counted(lost, 'row')} with a missing value.")
        if self.unused:
            words.append(f"Not offered: {listed(self.unused, 5)}.")
        if len(self.likely) != 1:
            words.append("Check the label: the file does not say which column it is.")
        shown = [
            f"{label.name} {n}" if label.is_numeric and n != REST else n for n in (minus, plus)
        ]
        return {
            "X": X.tolist(),
            "y": np.where(positive[rows], 1, -1).tolist(),
            "classes": [-1, 1],
            "names": shown,
            "axes": axes,
            "window": list(window_around(X)),
        }, " ".join(words)


def sample_by_class(negative: Array, positive: Array, most: int) -> Array:
    """Return a stratified sample of the rows, which keeps enough points of a rare class."""
    small, large = sorted((np.flatnonzero(side) for side in (negative, positive)), key=len)
    share = max(MIN_PER_CLASS, round(most * len(small) / max(1, len(small) + len(large))))
    rng = np.random.default_rng(0)
    few = rng.permutation(small)[:share]
    return np.sort(np.concatenate([few, rng.permutation(large)[: most - len(few)]]))
