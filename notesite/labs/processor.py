"""Replaces the placeholder of each code cell with its code and output."""

from markdown import Markdown
from markdown.preprocessors import Preprocessor

from notesite.book.blocks import Block, RenderedBlock
from notesite.book.page import get_asset_path
from notesite.core.errors import SourceError
from notesite.core.notebooks import Cell
from notesite.examples.display import ExampleRenderer, Fold
from notesite.examples.highlighting import highlight_python
from notesite.examples.recorded_runs import list_heavy_distributions
from notesite.execution.pool import WorkerPool
from notesite.labs.cells import get_tags
from notesite.labs.diagnostics import (
    find_omitted_definitions,
    find_syntax_errors,
    get_failure,
    make_alt_error,
)
from notesite.labs.download import encode_notebook, make_data_cell
from notesite.labs.execute import LabResult
from notesite.labs.lab import CELL_PLACEHOLDER, Lab, read_lab
from notesite.labs.outputs import CellOutput, Output, collect_outputs
from notesite.labs.recorded import read_recorded_outputs
from notesite.labs.running import find_cell_errors, run_lab
from notesite.markdown.conversion import PageConversion
from notesite.templates import render_template
from notesite.widgets.svg import render_panels


class CellProcessor(Preprocessor):
    def __init__(
        self, md: Markdown, conversion: PageConversion, pool: WorkerPool
    ) -> None:
        super().__init__(md)
        self.conversion, self.pool = conversion, pool
        self.page = conversion.page
        # A cell's line is already the file's, so its errors need no mapping.
        self.errors = conversion.errors

    def reject_line(self, line: int, cause: str, fix: str) -> None:
        self.errors.append(SourceError(self.page.path, line, cause, fix))

    def execute_cells(self, lab: Lab) -> LabResult:
        """Return the outputs of the visible cells, and report each error."""
        book, path = self.page.book, self.page.path
        try:
            if list_heavy_distributions(book, lab.snippets):
                result = read_recorded_outputs(book, path, lab)
            else:
                result = run_lab(self.pool, book, path, lab)
        except SourceError as error:
            self.errors.append(error)
            return LabResult([], [])
        self.errors += find_cell_errors(book, path, lab, result)
        outputs = result.cell_outputs[len(lab.setup_code) :]
        return LabResult(outputs, result.data_files)

    def add_download(self, lab: Lab, data_files: list[str]) -> tuple[str, str]:
        """Return the link's HTML, and the URL if the notebook holds data."""
        path, setup_code = self.page.path, lab.setup_code
        if data_files:
            files = {
                n: (lab.data_directory / n).read_bytes() for n in data_files
            }
            data_cell = make_data_cell("The lab's own data", ".", files)
            setup_code = [*setup_code, data_cell]
        notebook = encode_notebook(setup_code, lab.cells)
        asset_path = get_asset_path(self.page.source, f"{path.stem}.ipynb")
        self.conversion.assets[asset_path] = notebook
        has_data = len(setup_code) > 1
        html = render_template(
            "lab_download.html",
            url=f"/{asset_path}",
            has_data=has_data,
            megabytes=max(len(notebook) / 1e6, 0.1),
        )
        return html, f"/{asset_path}" if has_data else ""

    def render_snippets(self, lab: Lab) -> str:
        if not (requested := lab.snippets.requested):
            return ""
        renderer = ExampleRenderer(self.page.book, self.page.path)
        references = [*map(renderer.make_reference, requested)]
        html = render_template(
            "lab_setup.html",
            snippets=Fold(lab.snippets.text, references, requested),
            distributions=["jupyter", *lab.snippets.distributions],
        )
        definitions = {d.name: d.text for d in lab.snippets.definitions}
        metadata = Block("cell", hidden_definitions=definitions)
        return self.conversion.add_block(RenderedBlock(html, metadata))

    def render_output(self, cell: Cell, output: CellOutput) -> str:
        page, alt = self.page, cell.metadata.get("alt", "")
        panels_html = ""
        if output.svgs:
            try:
                prefix = f"cell{cell.line}"
                panels_html = render_panels(output.svgs, alt, prefix)
            except ValueError as error:
                self.reject_line(cell.line, str(error), "change the figure")
        return render_template(
            "lab_output.html",
            text=output.text,
            panels_html=panels_html,
            bitmap_urls=output.image_urls,
            alt=alt,
            is_draft=page.is_draft,
        )

    def check_outputs(
        self, lab: Lab, cell: Cell, outputs: list[Output]
    ) -> CellOutput:
        """Return what to display, and report a figure with no alt text."""
        page = self.page
        output = collect_outputs(
            [] if "remove-output" in get_tags(cell) else outputs,
            is_imported=lab.is_imported,
            allows_markup=not page.is_draft,  # saved HTML is not trusted
        )
        # The importer gives an empty `alt` to a cell with a saved figure.
        would_draw = "alt" in cell.metadata and get_failure(cell, outputs)
        has_figure = output.svgs or output.image_urls or would_draw
        if has_figure and not cell.metadata.get("alt"):
            self.errors.append(make_alt_error(page.path, page.file_text, cell))
        return output

    def render_cell(
        self, cell: Cell, output: CellOutput, data_url: str
    ) -> str:
        html = render_template(
            "lab_cell.html",
            code_html=highlight_python(f"{cell.text}\n"),
            data_url=data_url,
            output_html=self.render_output(cell, output),
        )
        label = cell.metadata.get("alt", "")
        metadata = Block(
            "cell", label=label, code=cell.text, output=output.text
        )
        return self.conversion.add_block(RenderedBlock(html, metadata))

    def run(self, lines: list[str]) -> list[str]:
        page = self.page
        try:
            lab = read_lab(page.book, page.path, page.file_text)
        except SourceError as error:
            self.errors.append(error)
            return lines
        self.errors += find_omitted_definitions(page.path, lab.code_cells)
        if page.is_draft:  # it may hold untrusted code, so it is never run
            self.errors += find_syntax_errors(page.path, lab.code_cells)
            result = LabResult([cell.outputs for cell in lab.code_cells], [])
        else:
            result = self.execute_cells(lab)
        introduction, data_url = self.add_download(lab, result.data_files)
        introduction += self.render_snippets(lab)
        replacements, cell_outputs = {}, iter(result.cell_outputs)
        for index, cell in enumerate(lab.cells):
            if cell.kind != "code":
                continue
            output = self.check_outputs(lab, cell, next(cell_outputs, []))
            html = introduction + self.render_cell(cell, output, data_url)
            parts = [self.md.htmlStash.store(html), *output.markup]
            replacements[CELL_PLACEHOLDER.format(index)] = "\n\n".join(parts)
            introduction = ""
        text = "\n".join(replacements.get(line, line) for line in lines)
        return text.split("\n")
