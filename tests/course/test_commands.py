"""course.py and svm-course: what they skip, what they keep, and what they say when they cannot."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tomllib
import urllib.request

import pytest
from packaging.requirements import Requirement

import course
from svmcourse import building, cli, toolchain
from svmcourse.project import ROOT, CourseError, digest, sources
from svmcourse.serving import make_server


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """course.py in a new folder, with its commands recorded and not run."""
    root = tmp_path / "my course 课程"
    python = root / ".venv" / "python"
    root.mkdir()
    for name in ("requirements.txt", "pyproject.toml"):
        (root / name).write_text("1", encoding="utf-8")
    ran, failing = [], set()

    def call(*command, cwd=None):
        ran.append(command[2])
        print(*command[2:])
        python.parent.mkdir(exist_ok=True)
        python.touch()
        return int(command[2] in failing)

    for name, value in {
        "ROOT": root,
        "VENV": python.parent,
        "PYTHON": str(python),
        "call": call,
    }.items():
        monkeypatch.setattr(course, name, value)
    monkeypatch.setattr(course.shutil, "which", lambda name: name)
    monkeypatch.setattr(os, "environ", {})
    return root, ran, failing


def test_set_up_happens_once_and_again_when_the_pins_change(checkout):
    root, ran, _ = checkout
    course.main([])
    course.main([])
    (root / "requirements.txt").write_text("2", encoding="utf-8")
    course.main([])
    assert ran == ["venv", "pip", "svmcourse", "svmcourse", "pip", "svmcourse"]


def test_a_failed_install_says_what_to_do_and_resumes(checkout):
    _, ran, failing = checkout
    failing.add("pip")
    with pytest.raises(SystemExit, match="internet connection"):
        course.main([])
    failing.clear()
    course.main([])
    assert ran == ["venv", "pip", "pip", "svmcourse"]


def test_a_failed_check_fails_the_test_command(checkout):
    _, ran, failing = checkout
    failing.add("mypy")
    assert course.main(["test"]) == 1
    assert ran[-1] == "mypy"


def test_the_quick_test_needs_no_npm_and_no_build_and_passes_options_on(
    checkout, monkeypatch, capsys
):
    _, ran, _ = checkout
    assert course.main(["test"]) == 0
    assert ran[2:] == ["ruff", "ruff", "mypy", "svmcourse", "pytest"]
    ran.clear()
    monkeypatch.setattr(course.shutil, "which", lambda name: None)
    assert course.main(["test", "-x", "--quick", "-k", "smo"]) == 0
    assert ran == ["ruff", "ruff", "mypy", "pytest"]
    assert capsys.readouterr().out.endswith(" -x --quick -k smo\n")
    with pytest.raises(SystemExit, match=r"Node\.js"):
        course.main(["test"])


def test_help_for_the_test_command_runs_nothing(checkout, capsys):
    assert course.main(["test", "--help"]) == 0
    assert "--quick" in capsys.readouterr().out and checkout[1] == []


def test_the_tests_cache_bytecode_but_not_where_that_is_forbidden(checkout):
    course.main(["test"])
    assert "PYTHONPYCACHEPREFIX" not in os.environ
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    course.main(["test"])
    assert "PYTHONDONTWRITEBYTECODE" not in os.environ
    assert os.environ["PYTHONPYCACHEPREFIX"] == str(checkout[0] / "_build" / "pycache")


def test_pytest_selects_the_quick_tests_by_folder_and_fixture_and_runs_slow_ones_first(tmp_path):
    shutil.copy(ROOT / "tests/conftest.py", tmp_path)
    fixtures = {"apart": "tmp_path", "book": "", "browser": "", "homework": "notebooks"}
    for folder, fixture in fixtures.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"test_{folder}.py").write_text(f"def test({fixture}): pass", "ascii")

    def selected(*options):
        command = [sys.executable, "-m", "pytest", "--collect-only", "-q", *options]
        output = subprocess.check_output(command, cwd=tmp_path, text=True)
        return re.findall(r"(?m)^(\w+)/test_", output)

    assert selected() == ["browser", "book", "homework", "apart"]
    assert selected("--quick") == ["apart"]


def test_without_npm_the_book_is_refused_at_once_and_notebooks_work(checkout, monkeypatch):
    _, ran, _ = checkout
    monkeypatch.setattr(course.shutil, "which", lambda name: None)
    with pytest.raises(SystemExit, match=r"Node\.js"):
        course.main([])
    assert ran == []
    assert course.main(["notebooks"]) == 0


@pytest.mark.parametrize("version", [(3, 10, 0), (3, 15, 0)])
def test_an_unsupported_python_is_named(checkout, monkeypatch, version):
    monkeypatch.setattr(sys, "version_info", version)
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 to 3\.14"):
        course.main([])


def test_the_toolchain_says_that_npm_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CourseError, match=r"Node\.js"):
        toolchain.toolchain(tmp_path)


def test_the_toolchain_says_that_there_is_no_network(site, tmp_path, monkeypatch):
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "empty"))
    with pytest.raises(CourseError, match="internet connection"):
        toolchain.toolchain(tmp_path)
    assert not list(tmp_path.rglob("*.done"))


def test_a_busy_port(tmp_path, monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(CourseError, match=f"Port {port} is busy.*--port"):
            make_server(tmp_path, port)
        monkeypatch.setattr("svmcourse.serving.DEFAULT_PORT", port)
        with make_server(tmp_path) as server:
            assert server.server_address[0] == "127.0.0.1"
            assert server.server_port != port
    assert "is busy" in capsys.readouterr().out


def test_read_serves_the_book_without_building_it_again(site):
    command = [sys.executable, "-m", "svmcourse", "read", "--no-open", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.match(r"The book is at (\S+)", process.stdout.readline())[1]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"{address}chapters/04-soft-margin.html") as response:
                assert b'data-lab="soft-margin"' in response.read()
        finally:
            process.terminate()


def test_notebooks_never_overwrite_a_readers_work(notebooks, tmp_path, capsys):
    folder = tmp_path / "my notes 笔记"
    cli.main(["notebooks", str(folder), "--no-open"])
    mine, lost = folder / "02-margins.ipynb", folder / "03-duality.ipynb"
    mine.write_text("my work", encoding="utf-8")
    lost.unlink()
    cli.main(["notebooks", str(folder), "--no-open"])
    assert mine.read_text(encoding="utf-8") == "my work"
    assert lost.read_bytes() == (notebooks / lost.name).read_bytes()
    assert "Wrote 1 notebook" in capsys.readouterr().out


def test_a_folder_that_is_a_file_is_named(notebooks, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="cannot be written"):
        cli.main(["notebooks", str(tmp_path / "file"), "--no-open"])


def test_a_failed_build_is_not_taken_for_a_finished_one(tmp_path, monkeypatch):
    (tmp_path / ".built-from").write_text("same", encoding="ascii")
    monkeypatch.setattr(subprocess, "run", lambda *a, **k: subprocess.CompletedProcess(a, 1))
    with pytest.raises(CourseError, match="build failed"):
        building.jupyter_book([], [tmp_path], "same")
    assert not building.is_current(tmp_path, "same")


def test_the_fingerprint_follows_sources_and_ignores_caches(tmp_path):
    (tmp_path / "a.py").write_bytes(b"1")
    before = digest(sources(tmp_path))
    (tmp_path / "__pycache__").mkdir()
    (tmp_path / "__pycache__" / "a.pyc").write_bytes(b"x")
    assert digest(sources(tmp_path)) == before
    (tmp_path / "a.py").write_bytes(b"2")
    assert digest(sources(tmp_path)) != before


def test_the_pins_satisfy_what_pyproject_declares():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    pins = re.findall(
        r"(?m)^([\w-]+)==(\S+)", (ROOT / "requirements.txt").read_text(encoding="utf-8")
    )
    extras = project["optional-dependencies"]
    for wanted in map(Requirement, project["dependencies"] + extras["course"] + extras["test"]):
        versions = [version for name, version in pins if name == wanted.name]
        assert versions, wanted
        assert all(version in wanted.specifier for version in versions), wanted
        if wanted.name == "jupyter-book":
            assert "2.0" not in wanted.specifier


def test_lock_files_name_no_download_address():
    for name in (
        "requirements.txt",
        "svmcourse/browser/package-lock.json",
        "svmcourse/browser/wheels.txt",
    ):
        assert "://" not in (ROOT / name).read_text(encoding="utf-8")
