"""The figures' palette. Each colour follows the reader's theme."""

from typing import Any

from cycler import cycler

INK = "#22252a"
MUTED = "#626873"
FAINT = "#d5d3cc"
PAPER = "#fdfcf9"
BLUE = "#1d63b5"
ORANGE = "#b8500b"
GREEN = "#1c7a4a"
PURPLE = "#7d47b8"
RED = "#c0304a"
TEAL = "#0c7882"

CSS_VARIABLES = {
    INK: "ink",
    MUTED: "muted",
    FAINT: "faint",
    PAPER: "paper",
    BLUE: "blue",
    ORANGE: "orange",
    GREEN: "green",
    PURPLE: "purple",
    RED: "red",
    TEAL: "teal",
    "#000000": "ink",
    "#ffffff": "paper",
}

# At 5.4 inches, 11-point text is still legible on a 360-pixel phone.
FULL_WIDTH = 5.4
PANEL_WIDTH = 3.5

RC_PARAMS: Any = {
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PURPLE, RED, TEAL]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.facecolor": "none",
    "figure.constrained_layout.use": True,
    "figure.facecolor": "none",
    "figure.figsize": (FULL_WIDTH, 3.2),
    "font.size": 11,
    "grid.color": FAINT,
    "legend.edgecolor": FAINT,
    "legend.fontsize": 10,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "lines.markersize": 5,
    "svg.fonttype": "none",
    "svg.hashsalt": "worked-notes",
    "text.color": INK,
    "xtick.color": MUTED,
    "xtick.labelsize": 10,
    "ytick.color": MUTED,
    "ytick.labelsize": 10,
}
