"""The lab of chapter 5: plain SMO, one step at a time. panels.py draws it."""

import math
from typing import Any

import numpy as np

from svmlib.data.toy import blobs
from svmlib.labs.base import State
from svmlib.labs.controls import Picker, Slider
from svmlib.labs.links import DamagedLinkError, Saved, check_choices
from svmlib.labs.model_lab import ModelLab
from svmlib.labs.picture import AXES, model_tips
from svmlib.labs.scene import Scene, Window, button, handle, readout, window_around
from svmlib.maths.arrays import Array
from svmlib.maths.certificate import certify
from svmlib.maths.dual import Dual
from svmlib.maths.kernels import Linear, kernel_matrix
from svmlib.maths.model import Model
from svmlib.maths.pairs import fixed_pairs, most_violating, random_pairs, second_order
from svmlib.maths.smo import Step, update_pair

from .panels import bounds_panel, box_panel, data_marks, step_message, working

RULES = ("fixed", "random", "most violating", "second order")
TOL = 1e-3  # the KKT violation at which SMO stops
MAX_STEPS = 200
OPENING_STEPS = 7  # steps taken before the first picture


class Smo(ModelLab):
    """The state holds α, and for each step its pair, the α₁ and α₂ that it replaced, and (W, P).

    So Step and Back each change two multipliers, and no frame has to replay the run.
    """

    name = "smo"
    title = "SMO, step by step"
    caption = (
        "Step 7 of SMO. Among the points, a pair with unequal labels is ringed. In the square, its "
        "two multipliers rise together towards the peak of W, until α₁ meets the wall at C. Over "
        "the steps so far, the dual W has climbed towards the primal P."
    )
    hint = "Press Step or Play, or tap two points to choose the pair yourself. A new C restarts."
    draggable = False
    max_points = 200
    controls = (
        Picker("rule", "pair rule", "most violating", RULES),
        Slider("C", "C", 1.0, low=0.01, high=100, log=True),
    )

    def example(self) -> tuple[Array, Array]:
        X, y = blobs(20, seed=464)
        order = np.random.default_rng(0).permutation(20)
        return X[order], y[order]

    def begin(self, *args: Any, **kwargs: Any) -> State:
        state = super().begin(*args, **kwargs)
        X = np.array(state["X"])
        state["window"] = list(window_around(X))
        # In this chapter, x₁ and x₂ are the two points of the pair.
        if state["axes"] == list(AXES):
            state["axes"] = ["first feature", "second feature"]
        # Moving the origin changes no step, and an origin far from the points would make K inexact.
        state["origin"] = X.mean(axis=0).tolist() if state["own"] else [0.0, 0.0]
        state = self.restart(state)
        for _ in range(OPENING_STEPS):
            state = self.on_press(state, "step")
        return state

    # ---- SMO ----

    def problem(self, state: State) -> tuple[Dual, Array, Array]:
        """Return the dual, the present α and its errors E."""
        X = np.subtract(state["X"], state["origin"], dtype=float)
        alpha = np.array(state["alpha"])
        dual = Dual(kernel_matrix(Linear(), X, X), state["y"], state["controls"]["C"])
        return dual, alpha, dual.errors(alpha)

    def next_pair(self, state: State, dual: Dual, alpha: Array, E: Array) -> tuple[int, int] | None:
        """Return the pair that the rule takes next, or None if the run is over."""
        k = len(state["pairs"])
        if k >= MAX_STEPS or dual.violation(alpha, E) <= TOL:
            return None
        match state["controls"]["rule"]:
            case "fixed":
                sweep = fixed_pairs()
                return [sweep(dual, alpha, E) for _ in range(1 + k % (len(alpha) // 2))][-1]
            case "random":
                return random_pairs(seed=k)(dual, alpha, E)
            case "second order":
                return second_order(dual, alpha, E)
        return most_violating(dual, alpha, E)

    def restart(self, state: State) -> State:
        """Return to α = 0."""
        state = state | {"alpha": [0.0] * len(state["y"]), "pairs": [], "undo": [], "held": None}
        start = certify(*self.problem(state))
        return state | {"bounds": [[start.dual, start.primal]]}

    def step(self, state: State, i: int, j: int) -> State:
        """Update one pair."""
        dual, alpha, E = self.problem(state)
        step = update_pair(dual, alpha, E, i, j)
        alpha[[i, j]] = step.after
        bound = certify(dual, alpha, dual.errors(alpha))
        return state | {
            "alpha": alpha.tolist(),
            "pairs": [*state["pairs"], [i, j]],
            "undo": [*state["undo"], [*map(float, step.before)]],
            "bounds": [*state["bounds"], [bound.dual, bound.primal]],
            "held": None,
        }

    def back(self, state: State) -> State:
        """Undo the last step."""
        (i, j), alpha = state["pairs"][-1], list(state["alpha"])
        alpha[i], alpha[j] = state["undo"][-1]
        earlier = {key: state[key][:-1] for key in ("pairs", "undo", "bounds")}
        return state | earlier | {"alpha": alpha, "held": None}

    def fit(self, state: State) -> Model:
        """Return the classifier that SMO has reached so far."""
        dual, alpha, E = self.problem(state)
        X, classes, C = np.array(state["X"], float), np.array(state["classes"]), float(dual.C[0])
        w = (alpha * dual.y) @ (X - state["origin"])
        return Model(
            X=X,
            y=dual.y,
            kernel=Linear(),
            alpha=alpha,
            b=dual.bias(alpha, E) - float(w @ state["origin"]),
            certificate=certify(dual, alpha, E),
            linear_w=w,
            classes=classes,
            C=C,
            w_norm=math.hypot(*w),
        )

    def next_start(self, state: State, model: Model) -> None:
        """Return no warm start, since the state already holds α."""

    # ---- Events ----

    def on_set(self, state: State, values: dict[str, Any]) -> State:
        new = super().on_set(state, values)
        if new["controls"]["C"] == state["controls"]["C"]:
            return new  # A new rule continues from the same α.
        return self.on_press(self.restart(new), "step")

    def on_press(self, state: State, name: str) -> State:
        match name:
            case "step" | "play" if pair := self.next_pair(state, *self.problem(state)):
                return self.step(state, *pair)
            case "back" if state["pairs"]:
                return self.back(state)
            case "restart":
                return self.restart(state)
        return state

    def on_tap(self, state: State, key: str) -> State:
        held, row = state["held"], int(key)
        if row == held or len(state["pairs"]) >= MAX_STEPS:
            return state | {"held": None}
        return state | {"held": row} if held is None else self.step(state, held, row)

    # ---- The picture ----

    def draw(self, state: State, model: Model) -> Scene:
        dual, alpha, E = self.problem(state)
        k, violation = len(state["pairs"]), dual.violation(alpha, E)
        step, earlier, lines = None, model, ["No step has been taken: every αᵢ is 0."]
        if k:  # Repeat the last step, to get its intermediate values.
            before = self.back(state)
            _, old_alpha, old_E = self.problem(before)
            step = update_pair(dual, old_alpha, old_E, *state["pairs"][-1])
            earlier, lines = self.fit(before), working(dual, old_E, step)
            lines += ["K and E measure the points from their mean."] * state["own"]

        window, places = Window(*state["window"]), enumerate(state["X"])
        data = self.plane(
            state,
            data_marks(model, earlier, step, state["held"], window, state["names"]),
            title="The pair and the boundary",
            handles=[handle(str(i), f"point {i + 1}", x, movable=False) for i, x in places],
            tips=model_tips(model, model.decision(model.X)),
        )

        pair = self.next_pair(state, dual, alpha, E)
        readouts = [
            readout("steps", "Steps taken", k),
            readout("next", "Next pair", f"{pair[0] + 1} and {pair[1] + 1}" if pair else "none"),
            readout("primal", "Primal P", f"{model.certificate.primal:.5g}"),
            readout("dual", "Dual W", f"{model.certificate.dual:.5g}"),
            readout("violation", "KKT violation", round(violation, 9)),
        ]
        buttons = [
            button("restart", "Restart", k > 0),
            button("back", "Back", k > 0),
            button("step", "Step", pair is not None),
            button("play", "Play", pair is not None, repeats=True),
        ]
        panels = [data, box_panel(dual, step), bounds_panel(state["bounds"])]
        return Scene(panels, readouts, self.message(state, step, violation), buttons, lines)

    def message(self, state: State, step: Step | None, violation: float) -> str:
        """Say what the last step did, and whether the run is over."""
        if state["held"] is not None:
            return f"Point {state['held'] + 1} will give α₁. Now tap a second point, for α₂."
        if step is None:
            return "SMO starts from α = 0, where w = 0 and there is no boundary yet."
        words = step_message(step)
        if violation <= TOL:
            return f"{words} SMO has converged: the KKT violation is at most {TOL}."
        if len(state["pairs"]) >= MAX_STEPS:
            return f"{words} The lab stops at {MAX_STEPS} steps. SMO has not converged yet."
        return words

    # ---- Links ----

    def save(self, state: State) -> Saved:
        # Save the pairs and not only their number, since rounding can break a rule's ties
        # differently on another machine.
        return super().save(state) | {"pairs": state["pairs"], "held": state["held"]}

    def restore(self, first: State, saved: Saved) -> State:
        state, rows = self.restart(super().restore(first, saved)), range(len(first["y"]))
        pairs = check_choices(saved["pairs"], (-1, 2), rows)
        if len(pairs) > MAX_STEPS or any(i == j for i, j in pairs):
            raise DamagedLinkError
        for i, j in pairs:
            state = self.step(state, i, j)
        if saved["held"] is None:
            return state
        return self.on_tap(state, str(check_choices(saved["held"], (), rows)))
