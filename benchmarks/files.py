"""Compare `read_dataset` with pandas on files of growing size: python -m benchmarks.files

pandas is told the separator and the decimal mark, and it finds no label and checks nothing.
"""

import multiprocessing
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from svmlib import read_dataset


def write(path: Path, n: int) -> None:
    """Write a table of n rows, each with an id, eight numbers, a category and a label."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(0, 50, (n, 8)).round(4), rng.integers(2, size=n)
    table = pd.DataFrame(X).add_prefix("x").rename_axis("id")
    table = table.assign(
        town=rng.choice(["Ely", "Rye", "Wem"], n), label=np.array(["no", "yes"])[y]
    )
    if path.suffix == ".libsvm":
        dump_svmlight_file(X, y, str(path))
    elif path.suffix == ".xlsx":
        table.to_excel(path)
    else:
        table.to_csv(path, **csv_options(path))


def csv_options(path: Path) -> dict[str, str]:
    return {"sep": ";", "decimal": ","} if path.stem == "semicolons" else {}


def read_with_peer(path: Path) -> object:
    if path.suffix == ".libsvm":
        return load_svmlight_file(path)
    return (
        pd.read_excel(path, engine="openpyxl")
        if path.suffix == ".xlsx"
        else pd.read_csv(path, **csv_options(path))
    )


def measure(ours: bool, path: Path) -> tuple[float, float]:
    """Return the seconds, and the MB by which the process grew."""
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.perf_counter()
    (read_dataset if ours else read_with_peer)(path)
    seconds = time.perf_counter() - start
    return seconds, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1000


def main() -> None:
    print("| File | Rows | MB | Seconds | Times the peer's | MB of memory | Times the peer's |")
    print("|---" * 7 + "|")
    # Each task gets a new process, so that its peak memory is its own.
    pool = multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1)
    with tempfile.TemporaryDirectory() as folder, pool:
        for name in ("commas.csv", "semicolons.csv", "pairs.libsvm", "sheet.xlsx"):
            for n in (10_000, 100_000) if name == "sheet.xlsx" else (100_000, 1_000_000):
                pool.apply(write, (path := Path(folder, name), n))
                seconds, memory = pool.apply(measure, (True, path))
                peer_seconds, peer_memory = pool.apply(measure, (False, path))
                print(
                    f"| {name} | {n:,} | {path.stat().st_size / 1e6:.0f} "
                    f"| {seconds:.1f} | {seconds / peer_seconds:.1f} "
                    f"| {memory:.0f} | {memory / peer_memory:.1f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
