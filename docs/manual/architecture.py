"""The figure of architecture.md."""

from notesite.kit import (
    BLUE,
    GREEN,
    MUTED,
    ORANGE,
    Figure,
    arrow,
    box,
    label,
    sketch,
)

BOX_HEIGHT = 1.3


def draw_data_flow() -> Figure:
    figure, axes = sketch(10, 13.6, width=4.2)
    # The centre, width, title, subtitle and colour of each box.
    for (x, y), width, title, subtitle, color in [
        ((2.9, 0.8), 5.6, "Page source", "Markdown or notebook", MUTED),
        ((8.3, 0.8), 3.2, "snippets/", "and widget code", MUTED),
        ((2.9, 2.8), 5.6, "PageContext", "text, front matter, URL", BLUE),
        ((8.3, 2.8), 3.2, "Inliner", "builds programs", ORANGE),
        (
            (2.9, 4.8),
            5.6,
            "Markdown processors",
            "examples, labs, widgets",
            ORANGE,
        ),
        ((8.3, 4.8), 3.2, "WorkerPool", "runs programs", ORANGE),
        ((2.9, 6.8), 5.6, "RenderedPage", "HTML and block metadata", BLUE),
        ((8.3, 6.8), 3.2, "Cache", "pages, results", MUTED),
        (
            (5, 8.8),
            9.8,
            "SiteBuilder",
            "review pages, redirects, link validation",
            ORANGE,
        ),
        ((1.6, 10.8), 3, "Pages", "HTML, JSON", GREEN),
        ((5, 10.8), 3, "Indexes", "search, Practice", GREEN),
        ((8.4, 10.8), 3, "Exports", "PDF, Anki deck", GREEN),
        ((5, 12.8), 9.8, "Static site", "served to the browser", GREEN),
    ]:
        box(axes, (x, y), color=color, size=(width, BOX_HEIGHT))
        label(axes, (x, y - 0.25), title, weight="bold")
        label(axes, (x, y + 0.3), subtitle, size=10)
    # Each vertical arrow joins the row at `y` to the next.
    for x, rows in [
        (2.9, (0.8, 2.8, 4.8, 6.8)),
        (8.3, (0.8, 2.8, 4.8)),
        *((x, (8.8, 10.8)) for x in (1.6, 5, 8.4)),
    ]:
        for y in rows:
            arrow(axes, (x, y + BOX_HEIGHT / 2), (x, y + 2 - BOX_HEIGHT / 2))
    for y in (4.8, 6.8):
        arrow(axes, (5.7, y - 0.2), (6.7, y - 0.2))
        arrow(axes, (6.7, y + 0.2), (5.7, y + 0.2))
    return figure
