"""The style that all the book's figures share."""

from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib import font_manager
from matplotlib_inline.backend_inline import set_matplotlib_formats

# The hues are from Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = {
    "negative": "#0072b2",
    "positive": "#d55e00",
    "accent": "#00835f",
    "extra": "#cc79a7",
    "ink": "#1f2328",
    "muted": "#636c76",
    "faint": "#a8b0b9",
}

# Matplotlib's own font has no Chinese; it falls back on whichever of these are installed.
CHINESE_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "WenQuanYi Micro Hei",
    "SimHei",
    "Arial Unicode MS",
)


def style() -> dict[Any, Any]:
    """Return the book's Matplotlib settings."""
    installed = set(font_manager.get_font_names())
    order = ("negative", "positive", "accent", "extra", "muted")
    return {
        "font.family": ["DejaVu Sans", *(font for font in CHINESE_FONTS if font in installed)],
        "font.size": 11,
        "figure.figsize": (5.4, 3.8),
        "figure.dpi": 100,
        "figure.constrained_layout.use": True,
        "axes.prop_cycle": cycler(color=[COLOURS[role] for role in order]),
        "axes.titlesize": 11,
        "axes.edgecolor": COLOURS["muted"],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "xtick.labelsize": 10,
        "ytick.labelsize": 10,
        "legend.fontsize": 10,
        "legend.frameon": False,
        "lines.linewidth": 1.8,
    }


def use_style() -> None:
    """Give all later figures the book's style, and make them sharp on high-resolution screens."""
    set_matplotlib_formats("retina")
    mpl.rcParams.update(style())
