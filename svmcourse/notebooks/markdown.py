"""Turn the book's subset of MyST (see docs/writing.md) into Markdown that JupyterLab renders."""

import ast
import html
import json
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

from ..exercises.expanding import option_list
from ..project import LIBRARY
from .targets import Target

PARSER = create_md_parser(
    MdParserConfig(enable_extensions={"colon_fence", "dollarmath"}), RendererHTML
)
# This matches roles and links to labels. It also matches code and maths, so that they are skipped.
INLINE = re.compile(
    r"\{(?P<role>[\w:]+)\}`(?P<content>[^`]+)`"
    r"|\[(?P<words>[^\[\]]+)\]\(#(?P<label>[\w-]+)\)"
    r"|`[^`]+`|\$[^$]+\$"
)
OPTION = re.compile(r":([\w-]+):[ \t]*(.*)\n?")
# In the converted text, these match the place for an answer cell, and a whole solution.
ANSWER_MARKER = re.compile(r"<!-- answer (.*) -->")
SOLUTION = re.compile(r"<details>\n<summary><b>Solution to .*?</details><!-- solution -->", re.S)


@dataclass
class Converter:
    """Converts the text of one page."""

    page: str
    targets: dict[str, Target]
    quoted: dict[str, str]
    has_notebook: Callable[[str], bool]

    def convert(self, source: str) -> str:
        """Rewrite the blocks and inlines that are MyST's own, and leave the rest as typed."""
        lines, converted = source.split("\n"), None
        # Working backwards keeps the line numbers of the remaining tokens valid.
        for token in reversed(PARSER.parse(source)):
            if token.map is None:
                continue
            first, last = token.map
            if token.type == "inline":
                if token.map == converted:
                    continue  # All the cells in a row of a table map to the same line.
                converted = token.map
                lines[first:last] = self.inline("\n".join(lines[first:last])).split("\n")
            elif (text := self.block(token)) is not None:
                indent = re.match(r"[ >]*", lines[first])[0]  # type: ignore[index]
                lines[first:last] = [indent + line for line in ("", *text.split("\n"), "")]
        return "\n".join(lines).strip("\n")

    def block(self, token: Token) -> str | None:
        """Return the plain Markdown for a block, or None if it is plain already."""
        if token.type in ("myst_target", "front_matter"):
            return ""
        if token.type in ("math_block", "math_block_label"):
            tag = rf" \tag{{{self.targets[f'equation-{token.info}'].number}}}" if token.info else ""
            # This must be one line, or the > of a block quote would become part of the formula.
            return f"$${' '.join(token.content.split())}{tag}$$"
        directive = re.fullmatch(r"\{([\w:-]+)\}\s*(.*)", token.info.strip())
        if token.type in ("fence", "colon_fence") and directive:
            body, options = token.content, {}
            while option := OPTION.match(body):
                options[option[1]], body = option[2].strip(), body[option.end() :]
            return self.directive(directive[1], directive[2], options, body)
        return None

    def directive(self, name: str, argument: str, options: dict[str, str], raw: str) -> str:
        body = "" if name in ("answer", "code-cell") else self.convert(raw)
        match name:
            case "admonition" if "dropdown" in options.get("class", ""):
                return f"{details_start(argument)}\n\n{body}\n\n</details>"
            case "admonition":
                return block_quote(self.inline(argument), body)
            case "exercise":
                title = ": ".join(filter(None, [self.targets[options["label"]].name, argument]))
                forms = "".join(f"\n\n{form[0]}" for form in ANSWER_MARKER.finditer(body))
                return block_quote(title, ANSWER_MARKER.sub("", body)) + forms
            case "badge":
                return f"*{argument}*"
            case "answer":
                return f"{option_list(json.loads(raw)['options'])}\n\n<!-- answer {raw.strip()} -->"
            case "solution-start":
                return details_start(f"Solution to {self.targets[argument].name}")
            case "solution-end":
                return "</details><!-- solution -->"
            case "code-cell":
                # Only a teacher's model solution gets here. A chapter is already split into cells.
                return "" if "remove-cell" in options.get("tags", "") else f"```python\n{raw}```"
            case "literalinclude":
                source = (LIBRARY / argument.partition("svmlib/")[2]).read_text(encoding="utf-8")
                named = {getattr(node, "name", ""): node for node in ast.parse(source).body}
                return (
                    f"```python\n{ast.get_source_segment(source, named[options['pyobject']])}\n```"
                )
        raise ValueError(f"{self.page}: a notebook cannot show the directive {{{name}}}.")

    def inline(self, text: str) -> str:
        return INLINE.sub(self.replace, text)

    def replace(self, found: re.Match[str]) -> str:
        if found["label"]:
            return self.link(found["words"], self.targets[found["label"]])
        match found["role"]:
            case None:
                return found[0]
            case "glue:text":
                return self.quoted[found["content"]]
            case "eq" | "numref":
                target = self.targets[
                    ("equation-" if found["role"] == "eq" else "") + found["content"]
                ]
                return self.link(target.name, target)
        raise ValueError(f"{self.page}: a notebook cannot show the role {{{found['role']}}}.")

    def link(self, words: str, target: Target) -> str:
        return (
            f"[{words}]({target.address(self.page)})" if self.has_notebook(target.page) else words
        )


def block_quote(title: str, body: str) -> str:
    """Return an admonition as a block quote under a bold title."""
    return textwrap.indent(f"**{title}**\n\n{body}", "> ", lambda line: True)


def details_start(title: str) -> str:
    """Return the start of a collapsed box. Its title may hold maths and HTML, but no Markdown."""
    title = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(title, quote=False))
    return f"<details>\n<summary><b>{title}</b></summary>"
