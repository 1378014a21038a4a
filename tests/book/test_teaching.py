"""The teacher's guide. Each demonstration is acted out from the link on the built page."""

import json
import re
import tomllib

import numpy as np
import pytest
from bs4 import BeautifulSoup
from playing import play, shown

from svmcourse.project import ROOT
from svmcourse.site.demos import demo_link
from svmlib import Gaussian, train
from svmlib.labs import LABS
from svmlib.labs.marks import field_values


def read_page(site, name):
    return BeautifulSoup((site / "chapters" / name).read_bytes(), "html.parser")


def numbers_in(text):
    """The numbers in a text, with their signs, except for subscripts and chapters' numbers."""
    text = re.sub(r"_\d|(?i:chapter) \d+", "", text).replace("−", "-")
    return [float(number) for number in re.findall(r"(?:(?<!\w)-)?\d+(?:\.\d+)?", text)]


class Demo:
    """A lab, opened by the guide's link on the page to which that link leads."""

    def __init__(self, site, guide, name):
        (link,) = guide.select(f"a.svm-demo[href*='#lab-{name}:']")
        page, state = link["href"].split(f"#lab-{name}:")
        stored = read_page(site, page).select_one(f"#lab-{name} script").string
        self.name, self.state = name, json.loads(json.loads(stored)["state"])
        self.section = link.find_parent("section")
        self.do({"open": state})
        assert "The link" not in self.scene["message"]

    def do(self, *events):
        self.state, self.scene = play(self.name, *events, state=self.state)
        return self

    def set(self, **values):
        for name, value in values.items():
            assert not isinstance(value, float | int) or value in self.stops(name)
        return self.do({"set": values})

    def move(self, key, xy):
        return self.do({"move": {str(key): list(xy)}})

    def press(self, label):
        assert label in [em.text for em in self.section("em")]
        (name,) = (button["name"] for button in self.scene["buttons"] if button["label"] == label)
        return self.do({"press": name})

    def choose(self, picker, option):
        assert option in [em.text for em in self.section("em")]
        return self.set(**{picker: option})

    def play_to_the_end(self):
        """Yield after each frame that Play shows."""
        while any(b["name"] == "play" and b["enabled"] for b in self.scene["buttons"]):
            yield self.press("Play")

    def stops(self, name):
        return next(c for c in LABS[self.name].controls_for(self.state) if c.name == name).stops()

    def __getitem__(self, readout):
        return float(re.sub("[%,°]", "", shown(self.scene)[readout]).replace("−", "-"))

    @property
    def model(self):
        return LABS[self.name].fit(self.state)

    def quotes(self, *numbers):
        """These must be all the numbers in the last column, which says what the class sees."""
        seen = " ".join(cell.text for cell in self.section.select("td:last-child"))
        assert numbers_in(seen) == list(numbers)

    def gives(self, *numbers, row=None):
        """These must be adjacent numbers in what a row asks or does, or else in the opening."""
        if row is None:
            parts = self.section.find_all("p", recursive=False)
        else:
            parts = self.section.tbody("tr")[row]("td")[:-1]
        found = numbers_in(" ".join(part.text for part in parts))
        assert any(tuple(found[k : k + len(numbers)]) == numbers for k in range(len(found))), found


@pytest.fixture(scope="module")
def guide(site):
    return read_page(site, "teaching.html").article


@pytest.fixture
def demo(site, guide):
    return lambda name: Demo(site, guide, name)


def near(x, y, reach=0.1):
    """Where a hand that aims at (x, y) may land."""
    return [(x + dx, y + dy) for dx in (-reach, 0, reach) for dy in (-reach, 0, reach)]


def marks_named(scene, label):
    return [m for panel in scene["panels"] for m in panel["marks"] if m.get("label") == label]


def test_each_demonstration_opens_a_different_lab(guide):
    """Each also has a test of its own below, which fails if the demonstration is missing."""
    names = [re.search("#lab-(.*):", link["href"])[1] for link in guide.select("a.svm-demo")]
    assert names and sorted(names) == sorted(set(names) & set(LABS))


@pytest.mark.parametrize(
    ("plan", "lengths"),
    [("one", [50]), ("three", [75] * 3), ("five", [50] * 10), ("practice", [50] * 4)],
)
def test_each_lecture_fills_its_time(guide, plan, lengths):
    section = guide.find(id=f"sec-teaching-{plan}").find_parent("section")
    columns = [
        [cell.text for cell in column]
        for table in section("table")
        for column in zip(*(row("td") for row in table.tbody("tr")), strict=True)
    ]
    assert [sum(map(int, column)) for column in columns if column[0].isdecimal()] == lengths


def test_homework_takes_about_as_long_as_its_exercises_say():
    text = "".join(path.read_text("utf-8") for path in (ROOT / "chapters").glob("*.md"))
    minutes = dict(re.findall(r":label: (ex-.*)\n(?::.*\n)*?:minutes: (\d+)", text))
    # A set of homework is a paragraph of the guide that gives a time and then cites exercises.
    paragraphs = (ROOT / "chapters/teaching.md").read_text("utf-8").split("\n\n")
    homework = re.compile(r"[^|]*?(\d+)\s+min[^|]*?(`ex-[^|]*)")
    sets = [found.groups() for found in map(homework.fullmatch, paragraphs) if found]
    assert len(sets) == 1 + 3 + 5 + 2
    for about, exercises in sets:
        total = sum(int(minutes[label]) for label in re.findall("`(ex-.*?)`", exercises))
        assert int(about) == pytest.approx(total, rel=0.1), exercises


def test_five_weeks_set_every_piece_of_the_project():
    project = (ROOT / "chapters/06-kernels.md").read_text("utf-8").split("(sec-project)=")[1]
    weeks = (ROOT / "chapters/teaching.md").read_text("utf-8").split("(sec-teaching-five)=")[1]
    pieces = re.findall(r"(`ex-.*`) \|\n", project)
    assert pieces and all(piece in weeks for piece in pieces)


def test_the_best_line(demo):
    lab = demo("best-line")
    (top, bottom), jammed, best = lab.state["ends"], lab["share"], lab.model
    distances = np.abs(best.X[:, 0] - top[0])
    assert top[0] == bottom[0] and top[1] > bottom[1]
    assert sorted(best.y[distances < distances.min() + 0.002]) == [-1, 1]
    lab.gives(round(jammed), row=0)
    for shift in (-0.3, -0.05, 0.05, 0.3):
        assert lab.move("first", (top[0] + shift, top[1]))["share"] < jammed

    lab.gives(-0.5, 0.15, row=1)
    turned = lab.move("first", (-0.5, top[1])).move("second", (0.15, bottom[1]))["share"]
    assert marks_named(lab.press("Reveal the best line").scene, "best line")
    lab.quotes(int(turned), np.isclose(best.y * best.decision(best.X), 1).sum(), len(best.y))


def test_two_kinds_of_margin(demo):
    lab = demo("margins")
    assert lab["norm"] == lab["functional"] == lab["geometric"] == 1
    width, before = lab["width"], field_values(lab.scene["panels"][0]["marks"][0])
    lab.set(scale=lab.stops("scale")[-1])
    lab.gives(lab["norm"], row=0)
    after = field_values(lab.scene["panels"][0]["marks"][0])
    assert (np.sign(before) == np.sign(after))[np.abs(before) > 0.01].all()
    scaled = lab["width"], lab["functional"], lab["geometric"]
    (c,) = (c for c in lab.stops("scale") if "touch" in lab.set(scale=c).scene["message"])
    lab.quotes(width, *scaled, c, lab.set(scale=c)["least"])


def test_which_points_hold_the_line(demo):
    lab = demo("support-vectors")
    first, width = lab.model, lab["width"]
    assert len(first.support) == 3
    square = first.X.sum(axis=1).argmax()
    for place in near(1.5, 1.5, reach=0.7):
        assert np.allclose(lab.move(square, place).model.decision(first.X), first.decision(first.X))

    (circle,) = (i for i in first.support if first.y[i] < 0)
    lab.gives(-1, -1.5, row=1)
    widths, sums = [], []
    for place in np.linspace(first.X[circle], (-1, -1.5), 11):
        widths.append(lab.move(circle, place)["width"])
        sums.append(lab["minus"])
        assert lab["minus"] == lab["plus"]
    assert widths[0] < widths[1] < widths[-3] == widths[-1] and sums[0] != sums[-1]
    for place in near(-1, -1.5):
        assert lab.move(circle, place)["width"] == widths[-1]
        assert circle not in lab.model.support and (first.y[lab.model.support] < 0).sum() == 2
    lab.quotes(width, widths[-1])


def test_the_fine(demo):
    lab = demo("duality")
    assert lab.state["controls"]["alpha"] == 0
    lab.gives(lab.state["controls"]["wall"])
    fines = lab.stops("alpha")
    enough = next(alpha for alpha in fines if lab.set(alpha=alpha)["room"] >= 0)
    gap, peak = lab["gap"], lab["bound"]
    assert peak == max(lab.set(alpha=alpha)["bound"] for alpha in fines)
    lab.gives(5, row=1)
    heavier = lab.set(alpha=5)["bound"]
    lab.gives(-1, row=2)
    closing = [alpha for alpha in fines if lab.set(wall=-1, alpha=alpha)["gap"] == 0]
    lab.quotes(enough, gap, peak, heavier, *closing)


def test_the_outlier(demo):
    lab = demo("soft-margin")
    first, width, prices = lab.model, lab["width"], lab.stops("C")
    lab.gives(first.C)
    assert prices[-1] == 100 * first.C
    for C in (prices[-1], first.C):
        assert np.allclose(lab.set(C=C).model.decision(first.X), first.decision(first.X))
        assert lab["slack"] == 0

    lab.gives(-1.2, -1, row=1)
    pushes, supports = set(), set()
    for place in near(-1.2, -1):
        model = lab.set(C=first.C).move(len(first.y) - 1, place).model
        assert lab["width"] > 2 * width
        assert (model.predict(model.X) == model.y).tolist() == [True] * 19 + [False]
        pushes.add(model.alpha[-1])
        supports.add(lab.set(C=prices[0])["support"])
    assert pushes == {first.C} and supports == {len(first.y)}
    lab.quotes(width, *pushes, *supports)


def test_a_solver_that_only_looks_finished(demo):
    lab = demo("smo")
    assert lab.state["pairs"] == [[i, i + 1] for i in range(0, 20, 2)] * 6
    stalled = round(lab["dual"], 2)
    assert {round(lab.press("Step")["dual"], 2) for _ in range(10)} == {stalled}
    primal = lab["primal"]
    lifted = lab.choose("rule", "most violating").press("Step")["dual"]
    list(lab.play_to_the_end())
    assert "SMO has converged" in lab.scene["message"]
    assert round(lab["dual"], 2) == round(lab["primal"], 2)
    lab.quotes(stalled, round(primal, 1), round(lifted, 1), round(lab["dual"], 2))


def test_the_lift(demo):
    lab = demo("lift")
    assert lab.state["controls"] | {"data": "Rings", "lift": 0} == lab.state["controls"]
    lifts = lab.stops("lift")
    fits = next(t for t in lifts if marks_named(lab.set(lift=t).scene, "plane f = 0"))
    assert lab.set(lift=lifts[-1])["angle"] > 0
    assert lab.press("See the plane edge-on")["angle"] == 0
    f = field_values(lab.scene["panels"][1]["marks"][0])
    assert f[len(f) // 2, len(f) // 2] > 0 > np.max([f[0], f[-1], f[:, 0], f[:, -1]])
    lab.quotes(fits, lab["width"])


def test_overfitting(demo):
    lab = demo("kernels")
    assert lab.model.kernel == Gaussian(lab.stops("sigma")[0]) and lab["training"] == 100
    narrow = lab["accuracy"], lab["support"], len(lab.model.y)
    lab.gives(0.5, row=1)
    middle = lab.set(sigma=0.5)["training"], lab["accuracy"]
    wide = lab.set(sigma=lab.stops("sigma")[-1])["training"], lab["accuracy"]
    assert middle[1] > narrow[0] and np.less(wide, middle).all()
    lab.quotes(*narrow, *middle, *wide)


def test_accurate_but_not_the_svm(demo):
    def disputed():
        """The share of the picture on which descent and SMO disagree."""
        by_smo, by_descent = lab.scene["panels"][0]["marks"][:2]
        corners, f = field_values(by_smo), field_values(by_descent)
        t = np.linspace(0, 1, len(f))
        blend = np.column_stack([1 - t, t])  # SMO's line is sent as the window's four corners
        return np.mean(blend @ corners @ blend.T * f < 0)

    lab = demo("descent")
    assert lab.state["controls"]["run"] == "Iris, τ = 0.01"
    assert shown(lab.scene)["step"] == "500 of 500" and lab["accuracy"] == 100
    slow = lab["excess"]
    assert disputed() > 0.03

    lab.choose("run", "Iris, τ = 1")
    last_frames = [lab["accuracy"] for _ in lab.play_to_the_end()][-6:]
    assert np.ptp(last_frames) > 10
    assert lab.choose("run", "Iris, Adam")["excess"] < 0.1 and disputed() < 0.005

    stalled = lab.choose("run", "Moons, C = 100")["excess"]
    slider = lab.state["runs"][-1]["slider"]
    earlier = lab.set(**{slider: lab.stops(slider)[-2]})["excess"]
    assert stalled > 5 and stalled == pytest.approx(earlier, rel=0.2)
    lab.quotes(round(slow), 0.1, 5)


def test_the_prices_of_three_points_on_a_line(guide):
    hard, soft = (train([[0], [0.5], [1]], [-1, 1, 1], C) for C in (np.inf, 1))
    assert (soft.predict(soft.X) != soft.y).sum() == 1
    costs = hard.certificate.primal, soft.certificate.primal
    (cell,) = guide.select("td:has(a[href$='#sec-soft-misclassify'])")
    assert numbers_in(cell.text) == pytest.approx([soft.C, *costs])


@pytest.mark.parametrize(
    ("name", "source", "reason"),
    [
        ("soft-margin", "set = { c = 1 }", "no control 'c'"),
        ("soft-margin", "set = { C = 101 }", "offers 101"),
        ("kernels", "set = { kernel = 'RBF' }", "offers 'RBF'"),
        ("soft-margin", "C = 1", "not a table named"),
        ("soft-margin", "move = { 20 = [0, 0] }", "no handle '20'"),
        ("smo", "move = { 1 = [0, 0] }", "no handle '1'"),
        ("margins", "move = { probe = [9, 0] }", "outside"),
        ("smo", "press = { stop = 1 }", "no button 'stop'"),
        ("smo", "press = { back = 8 }", "no button 'back'"),
        ("smo", "press = { step = 0 }", "0 times"),
    ],
)
def test_a_bad_setting_is_refused(name, source, reason):
    with pytest.raises(ValueError, match=reason):
        demo_link(LABS[name], LABS[name].begin(), tomllib.loads(source))


@pytest.mark.parametrize(
    ("run", "step", "reason"), [("Iris", 1, "not here"), ("Iris, τ = 1", 501, "no recorded frame")]
)
def test_a_frame_that_was_not_recorded_is_refused(demo, run, step, reason):
    with pytest.raises(ValueError, match=reason):
        demo_link(LABS["descent"], demo("descent").state, {"run": run, "step": step})


def test_a_lucky_winner(demo):
    lab = demo("tuning")
    assert lab.state["controls"]["sample"] == 5
    while lab.scene["more"]:
        lab.do({"more": True})
    lab.do({"click": [7, 1]})
    ragged = lab["training"], lab["fresh"], lab["validation"]
    (best,) = marks_named(lab.scene, "best cell")
    lab.do({"click": np.mean(best["xy"][:4], axis=0).tolist()})
    assert (lab.model.C, lab.model.kernel) == (100, Gaussian(2.2))
    lucky = lab["validation"], lab["fresh"]
    lab.gives(2, row=2)
    lab.set(sample=2)
    assert lab["validation"] < lucky[0] and lab["fresh"] > lucky[1]
    lab.quotes(*ragged, *lucky, lab["validation"], lab["fresh"])


def test_perfect_svms_that_disagree(demo):
    def share(name):
        return lab[f"{name}-disputed"]

    lab = demo("multiclass")
    assert all((m.predict(m.X) == m.y).all() for m in lab.model.rest + lab.model.pairs)
    assert lab["rest-probe"] == lab["pairs-probe"] == 0
    for xy in near(0, 0):
        seen = shown(lab.move("probe", xy).scene)
        assert (seen["rest-probe"], seen["pairs-probe"]) == ("none", "0, 1, 2")
    disputed = share("rest"), share("pairs")
    lab.choose("disputes", "Settled")
    assert share("rest") == share("pairs") == 0

    lab.gives(0.1, row=3)
    lab.choose("data", "Three in a row").set(C=0.1)
    assert "class 1 has w = 0" in lab.scene["message"]
    land = [mark for mark in lab.scene["panels"][0]["marks"] if mark["mark"] == "curve"]
    assert not any(mark["colour"] == "positive" for mark in land)
    lab.quotes(*disputed, lab["rest-right"], lab["pairs-right"])


def test_the_tube(demo):
    lab = demo("regression")
    every, before = lab["support"], lab["error"]
    assert every == len(lab.model.X)
    lab.gives(0.2, row=0)
    fewer, error, first = lab.set(epsilon=0.2)["support"], lab["error"], lab.model
    assert error == pytest.approx(before, rel=0.1)
    top = int(np.argmax(np.array(lab.state["X"])[:, 1]))
    raised = lab.move(top, (first.X[top, 0], 9)).model
    assert np.allclose(raised.decision(first.X), first.decision(first.X))
    assert raised.beta[top] == lab.state["controls"]["C"]
    none = lab.set(epsilon=lab.stops("epsilon")[-1])["support"]
    lab.quotes(every, fewer, round(error, 2), raised.beta[top], none)


def test_the_fence(demo):
    lab = demo("novelty")
    lab.gives(lab["outside"], lab["support"], row=0)
    counts = lab.set(nu=0.6)["outside"], lab["support"], lab["total"]
    assert lab.set(nu=lab.stops("nu")[0])["outside"] == 0
    loose = round(lab["alarms"]), lab["support"]
    tight = round(lab.set(sigma=lab.stops("sigma")[0])["alarms"]), lab["support"]
    lab.quotes(*counts, *loose, *tight)
