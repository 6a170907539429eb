"""A tool's run from end to end: read, compute, lay everything out, and only then write."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from qgis.core import Qgis

from ..core.catalog import Catalog
from ..core.parallel import one_blas_thread
from ..core.progress import monitor, stage, watched_by
from . import packages
from .arguments import Arguments
from .command import repeat_command
from .destinations import Destination
from .feedback import Feedback
from .inputs import Inputs, read_inputs
from .origin import Origin
from .sheets import Column, Results, Sheet, table
from .writer import Writer


@dataclass(frozen=True, eq=False)
class Run:
    arguments: Arguments
    origin: Origin
    destinations: dict[str, Destination]
    feedback: Feedback
    numbers: Catalog

    def deliver(self, compute: Callable[[Inputs], Results], work: float) -> dict[str, Any]:
        """`work` is the share of the progress bar for `compute`."""
        start = 0.35 * (1 - work)
        end = start + work
        with watched_by(self.feedback), one_blas_thread():
            if skipped := self.origin.skipped_records():
                monitor().warn(
                    f"Records of the text file that QGIS skipped, because it cannot read their coordinates: "
                    f"{skipped:,}. They are in no output. Check their X and Y values and the decimal mark."
                )
            with stage(0, start):
                inputs = read_inputs(self.arguments)
            with stage(start, end):
                results = compute(inputs)
            writer = Writer(inputs, results.labels)
            with writer.all_or_nothing(), stage(end, 1):
                outputs = self._write(writer, results)
            for line in (*results.verdict.sentences, *results.verdict.notices):
                monitor().info(line)
        numbers = {name: Column(own, [results.numbers.get(name)]).plain(None)[0] for name, own in self.numbers.items()}
        return numbers | {"VERDICT": " ".join(results.verdict.sentences)} | outputs

    def _write(self, writer: Writer, results: Results) -> dict[str, Any]:
        makers = {"OUTPUT_TABLE": lambda: table(self.numbers, [results.numbers]), **results.sheets}
        with stage(0, 0.1):
            sheets: dict[str, Sheet] = {name: make() for name, make in makers.items() if name in self.destinations}
        with stage(0.1, 0.4, "Drawing the report" if "OUTPUT_HTML" in self.destinations else ""):
            files = {**results.files, "OUTPUT_HTML": lambda: self._report(results)}
            texts = {name: make() for name, make in files.items() if name in self.destinations}
        prefix = writer.free_prefix(sheets["OUTPUT"], self.destinations["OUTPUT"]) if "OUTPUT" in sheets else ""
        region_field = _region_field(results, sheets.get("OUTPUT"), prefix)
        with stage(0.4, 0.9, "Writing the outputs"):
            if "OUTPUT" in sheets:
                writer.features(self.destinations["OUTPUT"], sheets.pop("OUTPUT"), prefix)
        with stage(0.9, 1):
            for name, sheet in sheets.items():
                writer.sheet(self.destinations[name], sheet)
            for name, text in texts.items():
                writer.text(self.destinations[name], text)
        outputs: dict[str, Any] = {destination.name: where for destination, where in writer.written.items()}
        return outputs | ({"REGION_FIELD": region_field} if results.labels else {})

    def _report(self, results: Results) -> str:
        from ..report.document import Provenance, render

        page = results.page()
        versions = {"QGIS": Qgis.version().partition("-")[0]}
        versions |= {name: packages.version(name) for name in ("libpysal", "numpy", "scipy", "shapely", "scikit-learn")}
        if self.arguments["SOLVER"] == "spopt-skater":
            versions["spopt"] = packages.version("spopt")
        provenance = Provenance(
            self.origin.name, versions, *repeat_command(self.arguments, self.origin), self.feedback.warnings
        )
        return render(self.arguments.algorithm.displayName(), results.verdict, page, provenance)


def _region_field(results: Results, sheet: Sheet | None, prefix: str) -> str | None:
    if sheet and any(column.measure.name == "region" for column in sheet.columns):
        return f"{prefix}region"
    return (results.labels.field or None) if results.labels else None
