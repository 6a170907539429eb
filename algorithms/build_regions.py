"""Build regions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core import catalog
from ..layers import parameters as p
from .tool import Tool

if TYPE_CHECKING:
    from ..core.regions import Regions
    from ..layers.inputs import Inputs
    from ..layers.sheets import Results


class BuildRegions(Tool):
    NAME = "buildregions"
    TITLE = "Build regions"
    QUESTION = "Merge features into k connected regions."
    TAGS = "skater, redcap, ward, azp, annealing, k-means, contiguous, territories"
    NUMBERS = catalog.REGIONS

    def parameters(self) -> list[p.Parameter]:
        return [
            p.source(),
            p.attributes(),
            p.regions("K", "Number of regions", "How many regions to build.", least=1, required=True),
            p.size_field(),
            p.min_size(),
            p.solver(),
            *self.closing_parameters(),
        ]

    def closing_parameters(self) -> list[p.Parameter]:
        return [
            p.scaling(),
            *p.weights(),
            p.seed(),
            *p.features_output("Features by region"),
            p.clusters_output("Regions"),
            p.table_output("Fit of the regions"),
            p.report_output("Report on the regions"),
        ]

    def build(self, inputs: Inputs) -> Regions:
        from ..core.regions import build_regions

        return build_regions(inputs.study, inputs.fitting(), inputs.arguments["K"])

    def compute(self, inputs: Inputs) -> Results:
        from ..core.colors import colors_of
        from ..core.progress import stage
        from ..layers import sheets
        from ..layers.styles import Look
        from ..report import verdicts

        with stage(0, 0.5):
            regions = self.build(inputs)
        study, labels = inputs.study, regions.labels
        with stage(0.5, 1):
            validation = inputs.described(labels, shapes=inputs.arguments.wants("OUTPUT_CLUSTERS", "OUTPUT_HTML"))
        colors = colors_of(study, labels)
        return sheets.Results(
            validation.figures.overall,
            verdicts.of_regions(regions, validation),
            lambda: sheets.page("regions", regions, validation, colors),
            labels,
            {
                "OUTPUT": lambda: sheets.Sheet(
                    sheets.feature_columns({"region": labels.codes}, study.units.n),
                    Look.of_labels(labels, colors, "region"),
                ),
                "OUTPUT_CLUSTERS": lambda: sheets.validated_clusters(study, validation, colors),
            },
        )
