"""Convert MathJax's fonts to TrueType.

Chromium would embed their PostScript outlines as Type 3 fonts, which many PDF viewers draw uneven
and too bold.
"""

from io import BytesIO
from pathlib import Path

from fontTools.fontBuilder import FontBuilder  # type: ignore[import-untyped]
from fontTools.pens.cu2quPen import Cu2QuPen  # type: ignore[import-untyped]
from fontTools.pens.ttGlyphPen import TTGlyphPen  # type: ignore[import-untyped]
from fontTools.ttLib import TTFont  # type: ignore[import-untyped]


def as_truetype(path: Path) -> bytes:
    font = TTFont(path)
    glyphs = {}
    for name, outline in font.getGlyphSet().items():
        pen = TTGlyphPen(None)
        outline.draw(Cu2QuPen(pen, max_err=0.5, reverse_direction=True))
        glyphs[name] = pen.glyph()
    del font["CFF "]
    font.flavor, font.sfntVersion = None, "\0\1\0\0"
    builder = FontBuilder(font=font)
    builder.isTTF = True
    builder.setupGlyf(glyphs)
    builder.setupMaxp()
    # TrueType places a glyph by its left bearing, which must therefore be its leftmost point.
    builder.setupHorizontalMetrics({n: (font["hmtx"][n][0], g.xMin) for n, g in glyphs.items()})
    builder.save(result := BytesIO())
    return result.getvalue()
