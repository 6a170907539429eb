"""Validate clusters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core import catalog
from ..layers import parameters as p
from .tool import Tool

if TYPE_CHECKING:
    from ..layers.inputs import Inputs
    from ..layers.sheets import Results


class ValidateClusters(Tool):
    NAME = "validateclusters"
    TITLE = "Validate clusters"
    QUESTION = "How good is this clustering?"
    TAGS = "validation, silhouette, compactness, fragmentation, join count, entropy, geoda"
    NUMBERS = catalog.VALIDITY

    def parameters(self) -> list[p.Parameter]:
        paths = "Also score each feature by paths through its neighbors. Slow, and limited to 20,000 features."
        return [
            p.source(),
            p.cluster_field(),
            p.attributes(required=False),
            p.size_field(),
            *p.measuring(),
            p.switch("PATH_SILHOUETTE", "Path silhouettes", paths),
            *p.weights(),
            p.seed(),
            *p.features_output("Validated features"),
            p.clusters_output("Validated clusters"),
            p.table_output("Validity figures"),
            p.report_output("Validation report"),
        ]

    def compute(self, inputs: Inputs) -> Results:
        from ..core.colors import colors_of
        from ..core.validation import validate
        from ..layers import sheets
        from ..layers.styles import Look
        from ..report import verdicts

        arguments, study, labels = inputs.arguments, inputs.study, inputs.clusterings[0]
        scope = inputs.scope(
            shapes=arguments.wants("OUTPUT_CLUSTERS", "OUTPUT_HTML"),
            path_silhouettes=arguments["PATH_SILHOUETTE"] and arguments.wants("OUTPUT", "OUTPUT_HTML"),
        )
        validation = validate(study, labels, scope)
        values, colors = validation.figures.units, colors_of(study, labels)
        names = ["sil", "next", "bsil", "psil", "dist", "join", "piece"] + ["silerr"] * ("silerr" in values)
        return sheets.Results(
            validation.figures.overall,
            verdicts.of_validation(study, validation),
            lambda: sheets.page("validation", study, validation, scope, colors),
            labels,
            {
                "OUTPUT": lambda: sheets.Sheet(
                    sheets.feature_columns(values, study.units.n, *names), Look.of_labels(labels, colors, "")
                ),
                "OUTPUT_CLUSTERS": lambda: sheets.validated_clusters(study, validation, colors),
            },
        )
