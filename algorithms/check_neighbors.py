"""Check neighbors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core import catalog
from ..layers import parameters as p
from .tool import Tool

if TYPE_CHECKING:
    from ..layers.inputs import Inputs
    from ..layers.sheets import Results


class CheckNeighbors(Tool):
    NAME = "checkneighbors"
    TITLE = "Check neighbors"
    QUESTION = "Is the adjacency what I think it is?"
    TAGS = "weights, contiguity, adjacency, islands, slivers, gaps, gal, graph, neighbours"
    NUMBERS = catalog.GRAPH
    WORK = 0.2

    def parameters(self) -> list[p.Parameter]:
        links = "A line for each pair: contact, near miss or island link."
        gal = "The contacts, for GeoDa and libpysal. Its ids come from the id field, or are row numbers from 1."
        return [
            p.source(),
            *p.weights(advanced=False),
            *p.features_output("Neighbor counts"),
            p.sink("OUTPUT_LINKS", "Neighbor links", links, p.SourceType.TypeVectorLine),
            p.file_destination("OUTPUT_WEIGHTS", "GAL weights file", gal, "GAL files (*.gal)", by_default=False),
            p.table_output("Neighbor figures"),
            p.report_output("Neighbor report"),
        ]

    def compute(self, inputs: Inputs) -> Results:
        import numpy as np

        from ..core.colors import LINK_COLORS, NEIGHBOR_CLASSES
        from ..core.neighbor_check import KINDS, check_neighbors
        from ..core.neighbors.files import gal_text
        from ..layers import sheets
        from ..layers.styles import Look
        from ..report import verdicts

        result, units = check_neighbors(inputs.study), inputs.study.units
        ids = inputs.ids or [str(row + 1) for row in range(units.n)]

        def links() -> sheets.Sheet:
            a, b = (np.array(ids, dtype=object)[end] for end in result.links.through(units.rows))
            values = {"a": a, "b": b, "kind": np.array(KINDS, dtype=object)[result.kinds], "gap": result.gaps}
            look = Look("kind", [(kind, color, kind) for kind, color in LINK_COLORS.items()])
            return sheets.Sheet(sheets.columns(catalog.LINK_FIELDS, values, len(a)), look, result.lines(), "LineString")

        return sheets.Results(
            result.numbers,
            verdicts.of_neighbors(result),
            lambda: sheets.page("neighbors", result),
            sheets={
                "OUTPUT": lambda: sheets.Sheet(
                    sheets.feature_columns({"nbrs": result.degree, "comp": result.components + 1}, units.n),
                    Look("nbrs", classes=NEIGHBOR_CLASSES),
                ),
                "OUTPUT_LINKS": links,
            },
            files={"OUTPUT_WEIGHTS": lambda: gal_text(result.contacts.through(units.rows), ids, inputs.id_field)},
        )
