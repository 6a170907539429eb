"""Check stability."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..core import catalog, limits
from ..core.errors import InputError
from ..core.solvers.registry import METHODS
from ..layers import parameters as p
from ..layers.arguments import Arguments
from .tool import Tool

if TYPE_CHECKING:
    from ..layers.inputs import Inputs
    from ..layers.sheets import Results


class CheckStability(Tool):
    NAME = "checkstability"
    TITLE = "Check stability"
    QUESTION = "Would the regions survive measurement error, and where not?"
    TAGS = "robustness, uncertainty, perturbation, noise, jaccard, consensus, margin of error"
    NUMBERS = catalog.STABILITY
    WORK = 0.85

    def parameters(self) -> list[p.Parameter]:
        curve = "More noise levels for the table and the report's curve, such as 0.05, 0.1, 0.5."
        errors = (
            "A field of standard errors for each attribute, in the same order. They replace SIGMA, and the further "
            "levels are multiples of them. Divide a 90% margin of error by 1.645 first."
        )
        return [
            p.source(),
            p.attributes(),
            p.regions("K", "Number of regions", "How many regions to build and test. Empty: test the clusters below."),
            p.cluster_field("Or test these clusters", required=False),
            *p.noise(fewest=2, advanced=False),
            p.text("SIGMA_CURVE", "Further noise levels", curve),
            p.field("ERROR_FIELDS", "Standard errors", errors, many=True, advanced=True),
            p.solver(("auto", *METHODS), "auto: refined, or kmeans for supplied clusters that are fragmented."),
            p.size_field(advanced=True),
            p.min_size(advanced=True),
            p.noise_label(),
            p.scaling(),
            *p.weights(),
            p.seed(),
            *p.features_output("Stability of features"),
            p.clusters_output("Stability of regions"),
            p.table_output("Stability by noise level", "A row per sigma."),
            p.report_output("Stability report"),
        ]

    def check(self, arguments: Arguments) -> None:
        if bool(arguments["K"]) == bool(arguments["CLUSTER_FIELD"]):
            raise InputError(
                "Give either K, the number of regions to build, or CLUSTER_FIELD, the clusters to test, but not both."
            )
        errors, fields = arguments["ERROR_FIELDS"], arguments["FIELDS"]
        if errors and len(errors) != len(fields):
            raise InputError(
                f"ERROR_FIELDS has {len(errors)} fields and FIELDS has {len(fields)}. Give one field of "
                "standard errors "
                "for each attribute, in the same order."
            )
        _sigmas(arguments)

    def compute(self, inputs: Inputs) -> Results:
        from ..core.colors import STABILITY_CLASSES, colors_of
        from ..core.stability import Noise, check_stability, solver_for
        from ..core.validation import outlines_of
        from ..layers import sheets
        from ..layers.styles import Look
        from ..report import verdicts

        arguments, study, fitting = inputs.arguments, inputs.study, inputs.fitting()
        if inputs.clusterings and arguments["SOLVER"] == "auto":
            fitting = solver_for(study, fitting, inputs.clusterings[0])
        noise = Noise(_sigmas(arguments), arguments["REPLICATES"], inputs.errors, tuple(arguments["ERROR_FIELDS"]))
        result = check_stability(
            study, fitting, arguments["K"] or inputs.clusterings[0], noise, arguments.wants("OUTPUT")
        )
        labels = result.labels
        return sheets.Results(
            result.numbers,
            verdicts.of_stability(result),
            lambda: sheets.page("stability", result, colors_of(study, labels)),
            labels,
            {
                "OUTPUT": lambda: sheets.Sheet(
                    sheets.feature_columns({"region": labels.codes, **result.units}, study.units.n),
                    Look("stab", classes=STABILITY_CLASSES),
                ),
                "OUTPUT_CLUSTERS": lambda: sheets.cluster_sheet(
                    catalog.pick(catalog.CLUSTER_FIELDS, "cluster", *result.clusters),
                    result.clusters,
                    outlines_of(study, labels),
                    Look("cluster", regions=True, opacity=0.0),
                ),
                "OUTPUT_TABLE": lambda: sheets.table(catalog.SIGMA_FIELDS, result.rising_curve),
            },
        )


def _sigmas(arguments: Arguments) -> list[float]:
    """The sigma of the verdict, then the further ones."""
    text = arguments["SIGMA_CURVE"]
    words = [word for word in re.split(r"[,;\s\[\]]+", text) if word]
    in_range = all(re.fullmatch(r"\d{0,3}\.?\d+", word) and float(word) <= 100 for word in words)
    decimal_comma = re.search(r"(?<![\d.])0,\d+(?![\d.])", text)
    if decimal_comma or not in_range:
        raise InputError(
            f'SIGMA_CURVE is "{text}". List numbers from 0 to 100 with a decimal point, such as 0.05, 0.1, 0.5.'
        )
    sigmas = list(dict.fromkeys([1.0 if arguments["ERROR_FIELDS"] else arguments["SIGMA"], *map(float, words)]))
    limits.enforce(len(sigmas), limits.SIGMAS, "noise levels", "Shorten SIGMA_CURVE.")
    return sigmas
