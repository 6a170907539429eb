"""Compare clusterings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core import catalog, limits
from ..core.errors import InputError
from ..layers import parameters as p
from ..layers.arguments import Arguments
from .tool import Tool

if TYPE_CHECKING:
    from ..layers.inputs import Inputs
    from ..layers.sheets import Results


class CompareClusterings(Tool):
    NAME = "compareclusterings"
    TITLE = "Compare clusterings"
    QUESTION = "Which of these clusterings is better, and how alike are they?"
    TAGS = "agreement, rand index, ari, redistricting, proposal, side by side"
    WORK = 0.7

    def parameters(self) -> list[p.Parameter]:
        fields = "Two or more fields of labels, such as the current districts and a proposal."
        pairs = "A row per pair of fields, with their agreement."
        return [
            p.source(),
            p.field("CLUSTER_FIELDS", "Cluster fields", fields, many=True, required=True),
            p.attributes(required=False),
            p.size_field(),
            *p.measuring(),
            *p.weights(),
            p.seed(),
            p.table_output(
                "Figures for each clustering",
                "A row per field, with the figures of Validate clusters.",
                by_default=True,
            ),
            p.sink("OUTPUT_PAIRS", "Agreement between clusterings", pairs, p.SourceType.TypeVector),
            p.report_output("Comparison report"),
        ]

    def check(self, arguments: Arguments) -> None:
        count = len(arguments["CLUSTER_FIELDS"])
        if count < 2:
            raise InputError("CLUSTER_FIELDS needs at least two fields. For one, use Validate clusters.")
        limits.enforce(count, limits.COMPARED_FIELDS, "fields in CLUSTER_FIELDS", "Compare fewer at a time.")

    def compute(self, inputs: Inputs) -> Results:
        from ..core.comparison import compare
        from ..layers import sheets
        from ..report import verdicts

        measured = inputs.arguments.wants("OUTPUT_TABLE", "OUTPUT_HTML")
        scope = inputs.scope(shapes=False, silhouettes=measured, indices=measured)
        result = compare(inputs.study, inputs.clusterings, scope)
        return sheets.Results(
            result.counts,
            verdicts.of_comparison(result),
            lambda: sheets.page("comparison", inputs.study, result, scope),
            sheets={
                "OUTPUT_TABLE": lambda: sheets.table(catalog.COMPARISON_FIELDS, result.table()),
                "OUTPUT_PAIRS": lambda: sheets.table(catalog.PAIR_FIELDS, result.pairs()),
            },
        )
