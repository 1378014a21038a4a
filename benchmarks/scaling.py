"""Time and memory as the rows grow, a first call, and Ctrl-C: python -m benchmarks.scaling

Each fit has a new process, so that its peak memory is its own. This needs Linux.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time

FIT = """
import json, resource, sys, time
from sklearn.datasets import make_classification
module, kernel, n, C, warm = json.loads(sys.argv[1])
SVC = __import__(module, fromlist=["SVC"]).SVC
X, y = make_classification(n, 20, n_informative=8, random_state=3)
if warm:
    SVC().fit(X[:1100], y[:1100])
print(flush=True)
start = time.perf_counter()
try:
    SVC(kernel=kernel, C=C).fit(X, y)
finally:
    print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def start(*settings: object, **variables: str) -> subprocess.Popen[str]:
    command = [sys.executable, "-c", FIT, json.dumps(settings)]
    return subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=os.environ | variables,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell may ignore it
    )


def measure(*settings: object, **variables: str) -> list[float]:
    """Return the seconds that a fit takes, and the megabytes that its process ever held."""
    return [float(word) for word in start(*settings, **variables).communicate()[0].split()]


def main() -> None:
    print("| Kernel | Rows | Seconds | Peak MB | Speed over scikit-learn's |\n" + "|---" * 5 + "|")
    for kernel in ("rbf", "linear"):
        for n in (10_000, 30_000, 100_000):
            seconds, megabytes = measure("svmlib", kernel, n, 1, True)
            bearable = kernel == "rbf" or n < 100_000
            ratio = (
                f"{measure('sklearn.svm', kernel, n, 1, True)[0] / seconds:.1f}"
                if bearable
                else "not run"
            )
            print(f"| {kernel} | {n:,} | {seconds:.2f} | {megabytes:.0f} | {ratio} |", flush=True)
    with tempfile.TemporaryDirectory() as empty:
        for label, warm in (("a new install", False), ("a new process", False), ("warm", True)):
            seconds, _ = measure("svmlib", "rbf", 10_000, 1, warm, NUMBA_CACHE_DIR=empty)
            print(f"10,000 rows, {label}: {seconds:.2f} s")
    for wait in (1, 3, 7):
        process = start("svmlib", "rbf", 100_000, 1000, True)
        assert process.stdout and process.stdout.readline()
        time.sleep(wait)
        process.send_signal(signal.SIGINT)
        stopped = float(process.communicate()[0].split()[0])
        print(f"Ctrl-C, {wait} s into a long fit, ended it {stopped - wait:.2f} s later.")


if __name__ == "__main__":
    main()
