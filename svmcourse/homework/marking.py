"""Mark one student's files."""

import hashlib
import json
import threading
import uuid
from dataclasses import dataclass
from pathlib import Path

from nbformat.v4 import new_code_cell, new_output
from nbgrader.utils import determine_grade

from svmlib.exercises.checking import named

from .assignment import Assignment, Task
from .collecting import File
from .handins import Cell, HandIn, find_hand_ins
from .running import Limits, Result, Step, run_steps


@dataclass(frozen=True)
class Mark:
    score: float | None  # None is for the teacher to mark
    feedback: str
    work: list[Cell]


@dataclass(frozen=True)
class Sheet:
    student: str
    marks: dict[str, Mark]  # by the exercise's name
    notes: list[str]

    @property
    def total(self) -> float:
        return round(sum(mark.score or 0 for mark in self.marks.values()), 2)


def steps_of(hand_in: HandIn, tasks: list[Task]) -> list[Step]:
    """Return the student's code in its own order, with the teacher's tests in their places."""
    checked = {task.name: task for task in tasks if not task.by_hand}
    first: dict[str, int] = {}
    last: dict[str, int] = {}
    for k, cell in enumerate(hand_in.cells):
        first.setdefault(cell.task, k)
        # A test runs where the student's copy stood, or failing that after their last cell for it.
        was_test = cell.task in last and hand_in.cells[last[cell.task]].role == "test"
        if cell.role in ("answer", "test") or not was_test:
            last[cell.task] = k
    steps = []
    for k, cell in enumerate(hand_in.cells):
        task = checked.get(cell.task)
        if task and k == first[task.name]:  # an earlier exercise's answer must not stand in
            steps.append(Step(task.name, "answer", " = ".join([*named(task.name).asks, "..."])))
        if cell.is_code and cell.role in ("answer", "own") and (task or not cell.task):
            steps.append(Step(cell.task, cell.role, cell.source))
        if task and k == last[task.name]:
            steps.append(Step(task.name, "test", task.tests[1]))
    return steps


def score_of(task: Task, result: Result) -> float:
    """Have nbgrader score the test cell, as if its own kernel had given this result."""
    if not isinstance(score := result.get("score"), float) or not 0 <= score <= task.points:
        return 0
    output = new_output("execute_result", {"text/plain": repr(score)})
    cell = new_code_cell(metadata=task.cells["test"].metadata, outputs=[output])
    return round(determine_grade(cell)[0], 2)


@dataclass(frozen=True)
class Marker:
    assignment: Assignment
    limits: Limits
    cache: Path  # a file for each notebook that has been run, so that an interrupted run resumes
    version: str  # of the code that marks
    stop: threading.Event

    def results(self, steps: list[Step]) -> list[Result]:
        key = hashlib.sha256(json.dumps([steps, repr(self.limits), self.version]).encode())
        path = self.cache / f"{key.hexdigest()[:32]}.json"
        if not path.exists():
            results, partial = (
                run_steps(steps, self.limits, self.stop),
                self.cache / uuid.uuid4().hex,
            )
            partial.write_text(json.dumps(results), encoding="ascii")
            partial.replace(path)
        return json.loads(path.read_bytes())

    def sheet(self, student: str, files: list[File]) -> Sheet:
        hand_ins, notes = find_hand_ins(files, self.assignment)
        marks = {}
        for notebook, tasks in self.assignment.items():
            hand_in = hand_ins.get(notebook, HandIn("", []))
            steps = steps_of(hand_in, tasks)
            ran = list(zip(steps, self.results(steps), strict=True))
            notes += mishaps([(step, result) for step, result in ran if not step.task])
            for task in tasks:
                theirs = [(step, result) for step, result in ran if step.task == task.name]
                marks[task.name] = mark(task, hand_in.work(task), theirs)
                notes += [f"{task.number}: {mishap}" for mishap in mishaps(theirs)]
        return Sheet(student, marks, notes)


def mishaps(ran: list[tuple[Step, Result]]) -> list[str]:
    """Say which cells had to be stopped, and which answers failed to run."""
    found = []
    for step, result in ran:
        cell = "an added cell" if step.role == "own" else "the answer"
        if "stopped" in result:
            found.append(f"{cell} {result['stopped']}")
        elif "error" in result and step.role != "own":
            found.append(f"{cell} raised {str(result['error'])[:200]}")
    return found


def mark(task: Task, work: list[Cell], ran: list[tuple[Step, Result]]) -> Mark:
    if task.by_hand:
        return Mark(None, "Your teacher marks this one." if work else "Not answered.", work)
    test = next((result for step, result in ran if step.role == "test"), None)
    if test is None:
        return Mark(0, "This exercise was not in what you handed in.", work)
    lines = [f"{mishap[0].upper()}{mishap[1:]}." for mishap in mishaps(ran)]
    verdict = str(test.get("output", "")).replace("Not answered yet.", "Not answered.").strip()
    return Mark(score_of(task, test), "\n".join([*lines, verdict]).strip(), work)
