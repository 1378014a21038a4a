"""Find what each label in the book points to, with the number that Sphinx gave it on the site."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from docutils import nodes
from sphinx.environment import BuildEnvironment

NAME_FORMATS = {"displaymath": "({})", "figure": "Fig. {}", "exercise": "Exercise {}"}


@dataclass(frozen=True)
class Target:
    """A labelled place in the book, with a number such as "4.2" and a name such as "Fig. 4.2"."""

    page: str
    heading: str  # This is the nearest heading above, since a notebook can link only to headings.
    number: str = ""
    name: str = ""

    def address(self, here: str) -> str:
        """Return the link to this place from the notebook of page `here`."""
        file = "" if self.page == here else f"{PurePosixPath(self.page).name}.ipynb"
        # JupyterLab's anchor for a heading is its text, with hyphens for spaces. It decodes no
        # escapes, so a link to a heading with a Greek letter opens only the top of its notebook.
        return f"{file}#" + quote(self.heading.replace(" ", "-"), safe="/?:,'")


def heading_above(node: nodes.Node) -> str:
    """Return the heading of the section that holds a node, as its author typed it."""
    while not (isinstance(node, nodes.section) and node.children):
        node = node.parent
    return str(node[0].rawsource or node[0].astext())


def find_targets(env: BuildEnvironment) -> dict[str, Target]:
    """Return the target of every label of a section, paragraph, equation, figure or exercise."""
    targets = {}
    for page in env.found_docs:
        numbers = env.toc_fignumbers.get(page, {})
        for node in env.get_doctree(page).findall(nodes.Element):
            for anchor in node["ids"]:
                kind = next(
                    (kind for kind in NAME_FORMATS if anchor in numbers.get(kind, {})), None
                )
                number = ".".join(map(str, numbers[kind][anchor])) if kind else ""
                name = NAME_FORMATS[kind].format(number) if kind else ""
                if node.parent is not None and not isinstance(node.parent, nodes.document):
                    targets[anchor] = Target(page, heading_above(node), number, name)
                elif isinstance(node, nodes.section):
                    targets[anchor] = Target(page, heading_above(node))
    return targets
