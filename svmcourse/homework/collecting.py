"""Find who handed in which files, in a folder or a zip as learning platforms export them."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

import chardet

from ..project import CourseError

MAX_BYTES = 100 * 2**20  # of a notebook, or of one student's zip
CLUTTER = re.compile(r"\..*|__MACOSX|__pycache__|thumbs\.db|desktop\.ini|index\.html", re.I)
# How Moodle, Blackboard and Canvas name what they export.
CANVAS = re.compile(r"(?P<name>[^_]+)(_late)?_(?P<id>[1-9]\d*)_\d+_.*", re.I)
PLATFORMS = (
    re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_.*"),
    re.compile(r".*_(?P<name>(?P<id>[^_]+))_attempt_\d{4}(-\d\d){5}.*"),
    CANVAS,
)
NO_NAME = r"copy of|copy\d*|final|(hw|homework|assignment|week|ch|chapter)[ -]?\d*"
UNREADABLE = (OSError, RuntimeError, EOFError, ValueError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class File:
    """A file in a folder or a zip. Nothing is ever unpacked to disk."""

    name: str
    size: int
    load: Callable[[], bytes]
    fault: str = ""  # why it cannot be read, where that is known already

    def read(self) -> bytes:
        """Return the contents, or raise a ValueError that completes "The file …"."""
        if self.fault or self.size > MAX_BYTES:
            raise ValueError(self.fault or f"is over the limit of {MAX_BYTES // 2**20} MB")
        try:
            return self.load()
        except UNREADABLE as error:
            raise ValueError(
                f"cannot be read ({getattr(error, 'strerror', '') or error})"
            ) from None


Tree = dict[str, "Tree | File"]


def folder_tree(folder: Path, skip: Collection[Path]) -> Tree:
    tree: Tree = {}
    for path in sorted(folder.iterdir()):
        if CLUTTER.fullmatch(path.name) or path in skip or path.is_symlink():
            continue
        try:
            if path.is_dir():
                tree[path.name] = folder_tree(path, skip)
            elif path.is_file():
                tree[path.name] = File(path.name, path.stat().st_size, path.read_bytes)
        except OSError as error:
            tree[path.name] = File(path.name, 0, bytes, f"cannot be read ({error.strerror})")
    return tree


def zip_tree(archive: zipfile.ZipFile) -> Tree:
    # Names without the UTF-8 flag are in the maker's own encoding, which zipfile reads as cp437.
    raw = {
        i: i.filename.encode("cp437", "replace")
        for i in archive.infolist()
        if not i.flag_bits & 0x800
    }
    encoding = chardet.detect(b"\n".join(raw.values()))["encoding"] or "utf-8"
    tree: Tree = {}
    for info in archive.infolist():
        name = raw[info].decode(encoding, "replace") if info in raw else info.filename
        *folders, last = name.replace("\\", "/").split("/")
        if any(CLUTTER.fullmatch(part) for part in (*folders, last) if part != "."):
            continue
        branch = tree
        for part in (part for part in folders if part not in ("", ".")):
            branch = inner if isinstance(inner := branch.setdefault(part, {}), dict) else branch
        if last:
            branch[last] = File(last, info.file_size, partial(archive.read, info))
    return tree


def opened(name: str, node: "Tree | File") -> "Tree | File":
    """Treat a zip as the folder that it stands for."""
    if not (isinstance(node, File) and name.lower().endswith(".zip")):
        return node
    try:
        return zip_tree(zipfile.ZipFile(io.BytesIO(node.read())))
    except UNREADABLE as error:
        return File(name, 0, bytes, f"cannot be opened as a zip ({error})")


def files_in(name: str, node: "Tree | File", zips: int = 2) -> Iterator[File]:
    inner = opened(name, node) if zips else node
    if isinstance(inner, File):
        yield inner
    else:
        for entry in inner.items():
            yield from files_in(*entry, zips - (inner is not node))


def without_wrapper(tree: Tree, notebooks: Collection[str], zipped: bool) -> Tree:
    """Step into a lone folder or zip, if it holds the class and not one student's work."""
    if len(tree) != 1:
        return tree
    ((name, node),) = tree.items()
    inner = opened(name, node)
    if isinstance(inner, File) or set(inner) & set(notebooks) or platform_name(name):
        return tree
    zipped |= inner is not node
    if (zipped and inner) or sum(isinstance(child, dict) for child in inner.values()) > 1:
        return without_wrapper(inner, notebooks, zipped)
    return tree


def platform_name(entry: str) -> tuple[str, str] | None:
    found = next(filter(None, (pattern.fullmatch(entry) for pattern in PLATFORMS)), None)
    return (found["name"], found["id"]) if found else None


def name_in(entry: str, notebooks: Collection[str]) -> str:
    """Return a file's name less the words that are about the homework. It may be empty."""
    stem = re.sub(r"(?i)(\.ipynb)?\.\w+$", "", entry)
    ours = (re.sub(r"\W", "[ -]?", PurePosixPath(notebook).stem) for notebook in notebooks)
    name = re.sub(
        rf"(?i)\b({'|'.join([*ours, NO_NAME])})\b( ?\(\d+\))?", "", stem.replace("_", " ")
    )
    # Browsers number downloads (1), (2), …, and those may be different people's.
    return " ".join(name.split()).strip(" -") or ("" if entry in notebooks else stem)


def owners(tree: Tree, notebooks: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield, for each entry, a student's name and what tells them from a namesake."""
    # Students name files as Canvas does, as in hw_5_20231234_Dee, but then all begin alike.
    canvas = [found["id"] for entry in tree if (found := CANVAS.fullmatch(entry))]
    lookalike = len(set(canvas)) == 1 and len(canvas) > 1
    spellings: dict[str, str] = {}
    for entry, node in tree.items():
        entry = unicodedata.normalize("NFC", entry)
        if (known := platform_name(entry)) and not (lookalike and CANVAS.fullmatch(entry)):
            yield known
        elif isinstance(node, dict):
            yield entry, ""
        else:
            name = name_in(entry, notebooks)
            yield spellings.setdefault(name.casefold(), name), ""


def collect(
    source: Path, notebooks: Collection[str], skip: Collection[Path]
) -> dict[str, list[File]]:
    """Return each student's files. Whoever has a folder or a file has an entry."""
    try:
        if source.is_dir():
            tree = without_wrapper(folder_tree(source, skip), notebooks, zipped=False)
        elif source.suffix.lower() == ".ipynb":
            tree = {source.name: File(source.name, source.stat().st_size, source.read_bytes)}
        else:
            tree = without_wrapper(zip_tree(zipfile.ZipFile(source)), notebooks, zipped=True)
    except UNREADABLE as error:
        cause = getattr(error, "strerror", "") or error
        raise CourseError(f"{source} cannot be read as a folder or a zip: {cause}.") from None
    files: dict[tuple[str, str], list[File]] = {}
    tree = dict(sorted(tree.items()))
    for (entry, node), (name, number) in zip(tree.items(), owners(tree, notebooks), strict=True):
        files.setdefault((name or source.stem, number), []).extend(files_in(entry, node))
    if not files:
        raise CourseError(f"{source} holds no hand-ins.")
    namesakes = Counter(name for name, _ in files)
    return {
        f"{name} ({number})" if number and namesakes[name] > 1 else name: theirs
        for (name, number), theirs in files.items()
    }
