"""Mark a class's hand-ins, several at a time."""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tqdm import tqdm

from ..project import LESSONS, LIBRARY, CourseError, digest, sources
from .assignment import read_assignment
from .collecting import collect
from .marking import Marker, StudentMarks
from .reports import Report
from .running import Limits


def grade(
    source: Path, folder: Path, out: Path, limits: Limits, jobs: int
) -> tuple[list[StudentMarks], Report]:
    """Mark the hand-ins in `source` against the assignment in `folder`, and write the report."""
    source, folder, report = source.resolve(), folder.resolve(), Report(out.resolve())
    assignment = read_assignment(folder)
    generated = {folder, folder / "teacher", folder / "student", *report.paths()}
    students = collect(source, assignment, skip=generated)
    version = digest(sources(LIBRARY, LESSONS, Path(__file__).parent))
    marker = Marker(assignment, limits, report.cache, version, threading.Event())
    try:
        report.prepare()
        with ThreadPoolExecutor(jobs) as pool:
            futures = [pool.submit(marker.mark_student, *student) for student in students.items()]
            try:
                for future in tqdm(as_completed(futures), "Marking", len(futures), unit="student"):
                    future.result()
            except BaseException:
                marker.stop.set()
                pool.shutdown(cancel_futures=True)
                raise
        results = [future.result() for future in futures]
        report.write(results, [task for tasks in assignment.values() for task in tasks])
    except OSError as error:
        raise CourseError(
            f"{error.filename or out} cannot be written ({error.strerror}). If it is open in a "
            "spreadsheet, close it. The same command carries on from here."
        ) from None
    return results, report
