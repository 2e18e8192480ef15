"""A snippet's execution, one table cell at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from notesite.book.blocks import Block, RenderedBlock
from notesite.runtime.frames import INPUT_LIMITS, render_trace_frames
from notesite.runtime.tracer import MAX_CELLS, MAX_STEPS
from notesite.widgets.base import Widget, WidgetContext


class Show(NamedTuple):
    """A variable to draw, with expressions that give its headings."""

    name: str
    columns: str = ""
    rows: str = ""


@dataclass
class Steps(Widget):
    """Each argument is a string, a whole number or a list of numbers."""

    function: Callable[..., Any]
    arguments: dict[str, Any]
    show: Sequence[Show]

    def render(self, context: WidgetContext) -> RenderedBlock:
        specification = {
            "program": context.assemble_program(self.function).text,
            "function": self.function.__name__,
            "arguments": self.arguments,
            "show": self.show,
        }
        inputs = {
            name: value if isinstance(value, str) else str(value).strip("[]()")
            for name, value in self.arguments.items()
        }
        trace = render_trace_frames(specification, inputs)
        frames, index = trace["frames"], trace["still"]
        return context.render_block(
            Block("steps"),
            trace | {"recipe": specification},
            frame=frames[index],
            index=index,
            frame_count=len(frames),
            longest=trace["longest"],
            inputs=inputs,
            limits=f"{INPUT_LIMITS} At most {MAX_CELLS} cells and "
            f"{MAX_STEPS:,} steps.",
            final_cells_html=frames[-1]["cells"],
        )
