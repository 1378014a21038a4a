"""Copy the notebooks to a reader's folder, without overwriting any file that is there."""

from pathlib import Path

from ..project import CourseError


def copy_notebooks(built: Path, folder: Path) -> tuple[list[str], list[str]]:
    """Copy the notebooks that `folder` lacks. Return the names of those written and those kept."""
    written, kept = [], []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in sorted(built.glob("*.ipynb")):
            try:
                with (folder / notebook.name).open("xb") as copy:  # Mode "x" never overwrites.
                    copy.write(notebook.read_bytes())
                written.append(notebook.name)
            except FileExistsError:
                kept.append(notebook.name)
    except OSError as error:
        raise CourseError(
            f"The notebooks cannot be written to {folder} ({error.strerror}). Name another folder."
        ) from None
    return written, kept
