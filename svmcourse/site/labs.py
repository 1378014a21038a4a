"""Render a lab's cell output for the site. myst-nb finds this through an entry point."""

import html
import json
from typing import ClassVar

from docutils import nodes
from myst_nb.core.render import MimeData, NbElementRenderer

from svmlib.display.static import LAB_MIME_TYPE, WIDTH


class LabRenderer:
    """A still figure with its caption, beside the data from which page.js makes the live lab."""

    mime_priority_overrides: ClassVar = [("*", LAB_MIME_TYPE, 1)]

    @staticmethod
    def handle_mime(
        renderer: NbElementRenderer, data: MimeData, inline: bool
    ) -> list[nodes.Element] | None:
        if data.mime_type != LAB_MIME_TYPE:
            return None
        lab = dict(data.content)
        (image,) = renderer.render_image(MimeData("image/png", lab.pop("picture")))
        image.attributes.update(alt=lab["caption"], width=str(WIDTH))
        name = html.escape(lab["name"])
        stored = json.dumps(lab, separators=(",", ":")).replace("<", "\\u003c")
        before = (
            f'<div data-lab="{name}" id="lab-{name}" class="tex2jax_ignore mathjax_ignore">'
            f'<script type="application/json">{stored}</script><figure>'
        )
        after = (
            f"<figcaption><p><strong>Lab: {html.escape(lab['title'])}</strong><br>"
            f"{html.escape(lab['caption'])}</p></figcaption></figure></div>"
        )
        return [nodes.raw("", before, format="html"), image, nodes.raw("", after, format="html")]
