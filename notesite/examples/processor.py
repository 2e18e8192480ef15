"""Replaces each example with its standalone program, and checks its output."""

import re

from markdown import Markdown
from markdown.preprocessors import Preprocessor

from notesite.book.book import is_lab
from notesite.core.errors import SourceError
from notesite.examples.display import ExampleRenderer, render_unchecked_code
from notesite.examples.fences import Example, Fence, scan_fences
from notesite.examples.outputs import (
    check_output,
    submit_program,
    wait_for_output,
)
from notesite.examples.recorded_runs import (
    check_record,
    list_heavy_distributions,
)
from notesite.execution.pool import Job, WorkerPool
from notesite.inliner.program import Program
from notesite.markdown.conversion import PageConversion


class ExampleProcessor(Preprocessor):
    def __init__(
        self, md: Markdown, conversion: PageConversion, pool: WorkerPool
    ) -> None:
        super().__init__(md)
        self.conversion, self.pool = conversion, pool
        self.page = conversion.page
        self.renderer = ExampleRenderer(self.page.book, self.page.path)
        self.jobs: list[tuple[Example, Job]] = []

    def assemble_program(self, code: Fence) -> Program | None:
        try:
            return self.page.book.inliner.assemble_program(
                self.page.path, code.text, code.first_line + 1
            )
        except SourceError as error:
            self.conversion.add_error(error)
            return None

    def render_example(self, example: Example) -> str:
        page, (code, output) = self.page, example
        if is_lab(page.source):
            cause, fix = "Python in a lab's prose is not run", "make it a cell"
            self.conversion.reject_line(code.first_line, cause, fix)
        program = self.assemble_program(code)
        # A draft may hold untrusted code, so a build never runs it.
        if not program or page.is_draft:
            return render_unchecked_code(code.text, output.text)
        if list_heavy_distributions(page.book, program):
            try:
                check_record(page.book, page.path, example, program)
            except SourceError as error:
                self.conversion.add_error(error)
        else:
            job = submit_program(self.pool, page.book, program)
            self.jobs.append((example, job))
        block = self.renderer.render_example(program, output.text)
        return self.conversion.add_block(block)

    def run(self, lines: list[str]) -> list[str]:
        scanner = scan_fences(self.page.path, "\n".join(lines))
        for error in scanner.errors:
            self.conversion.add_error(error)
        replacements = [
            (each.code, each.output.last_line, self.render_example(each))
            for each in scanner.examples
        ]
        for code in scanner.unchecked:
            if not code.text.startswith(">>>"):
                self.assemble_program(code)  # to report its errors too
            markup = render_unchecked_code(code.text)
            replacements.append((code, code.last_line, markup))
        for code, last_line, markup in sorted(replacements, reverse=True):
            blank = re.sub("[^>]", " ", code.indent)
            placeholder = code.indent + self.md.htmlStash.store(markup)
            lines[code.first_line - 1 : last_line] = [
                blank,
                placeholder,
                blank,
            ]
        return lines

    def check_outputs(self) -> None:
        """Wait for the programs, which ran while the page was converted."""
        path = self.page.path
        for example, job in self.jobs:
            try:
                output = wait_for_output(self.pool, job, path, example)
                if example.output.text.strip():  # else already reported
                    check_output(path, example, output)
            except SourceError as error:
                self.conversion.add_error(error)
