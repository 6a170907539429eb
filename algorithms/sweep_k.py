"""Choose number of regions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core import catalog, limits
from ..core.errors import InputError
from ..core.solvers.registry import SPATIAL
from ..core.thresholds import CALIBRATED, CLASSIC, PASS_ARI, REAL_STEP
from ..layers import parameters as p
from ..layers.arguments import Arguments
from .tool import Tool

if TYPE_CHECKING:
    from ..core.sweep import Plan
    from ..layers.inputs import Inputs
    from ..layers.sheets import Results

K_MAX = 12
GATES = {
    "drop": "MIN_DROP",
    "ratio": "MAX_RATIO",
    "ari": "MIN_ARI",
    "jaccard": "MIN_JACCARD",
    "units": "MIN_UNITS",
    "pattern": "MIN_PATTERN",
}


class SweepK(Tool):
    NAME = "sweepk"
    TITLE = "Choose number of regions"
    QUESTION = "How many regions should there be?"
    TAGS = "sweep, k, optimal, elbow, how many, stability"
    NUMBERS = catalog.CHOICE | catalog.CROSS_CHECKS
    WORK = 0.9

    def parameters(self) -> list[p.Parameter]:
        rule = (
            "calibrated: gates that find the true k on most planted maps. classic: the published rule, always "
            "reported too."
        )
        again = "Sweep again under rook and queen, and with a second solver. Takes three or more times as long."
        return [
            p.source(),
            p.attributes(),
            p.regions("K_MIN", "Fewest regions", "The first k to try.", 2),
            p.regions("K_MAX", "Most regions", "The last k to try.", K_MAX),
            p.solver(SPATIAL),
            p.choice("RULE", "Rule", rule, ("calibrated", "classic")),
            p.switch("CROSS_CHECK", "Cross-check weights and solver", again),
            p.size_field(advanced=True),
            p.min_size(advanced=True),
            *p.noise(fewest=0, advanced=True),
            *self._gates(),
            p.scaling(),
            *p.weights(),
            p.sample_size(),
            p.seed(),
            *p.features_output("Features by region"),
            p.clusters_output("Regions at the chosen k"),
            p.table_output(
                "Figures for each k", "A row per k, with its figures and the gates that it failed.", by_default=True
            ),
            p.report_output("Report on the choice of k"),
        ]

    def _gates(self) -> list[p.Parameter]:
        drop = (
            "The least drop in WSS from k - 1. Calibrated: a share of the WSS at k - 1; empty is "
            f"{CALIBRATED['drop']} / k. "
            f"Classic: a share of TSS; empty is {CLASSIC['drop']}."
        )
        ratio = (
            f"The highest WSS over that of clusters that ignore the map. Empty: no gate; classic, {CLASSIC['ratio']}."
        )
        jaccard = (
            f"The least overlap of any region with its match in refits. Empty: {CALIBRATED['jaccard']}; "
            "classic, no gate."
        )
        units = (
            "The fewest features in a region. Empty: the minimum size if there is one, or else "
            f"{CALIBRATED['units']:.0%} "
            f"of the even share; classic, {CLASSIC['units']}."
        )
        pattern = (
            f"How much more alike than chance neighbors must be, as a z-score. Empty: {CALIBRATED['pattern']}; "
            "classic, no gate."
        )
        step = "Borders are called arbitrary when less than this share of the regions' difference occurs at them."
        return [
            p.number("MIN_DROP", "Gate: least drop", drop, most=1),
            p.number("MAX_RATIO", "Gate: highest price of contiguity", ratio),
            p.number(
                "MIN_ARI", "Gate: least mean ARI", f"The least agreement between refits. Empty: {PASS_ARI}.", most=1
            ),
            p.number("MIN_JACCARD", "Gate: least Jaccard", jaccard, most=1),
            p.number("MIN_UNITS", "Gate: fewest features", units, whole=True),
            p.number("MIN_PATTERN", "Gate: least likeness of neighbors", pattern, least=-1000),
            p.number("MIN_STEP", "Least border step", step, REAL_STEP, most=1),
        ]

    def check(self, arguments: Arguments) -> None:
        if arguments["K_MIN"] > arguments["K_MAX"]:
            raise InputError(
                f"K_MIN ({arguments['K_MIN']}) is above K_MAX ({arguments['K_MAX']}). Raise K_MAX or lower K_MIN."
            )
        if arguments["REPLICATES"] == 1:
            raise InputError(
                "REPLICATES is 1, and stability compares refits with each other. Use 2 or more, or 0 to skip it."
            )
        count = arguments["K_MAX"] - arguments["K_MIN"] + 1
        limits.enforce(count, limits.SWEPT_KS, "values of k", "Narrow the range from K_MIN to K_MAX.")

    def compute(self, inputs: Inputs) -> Results:
        from ..core.colors import colors_of
        from ..core.cross_check import cross_check
        from ..core.progress import stage
        from ..core.sweep import sweep
        from ..layers import sheets
        from ..layers.styles import Look
        from ..report import sweep_verdict

        arguments, study = inputs.arguments, inputs.study
        first = 0.3 if arguments["CROSS_CHECK"] else 0.95
        with stage(0, first):
            result = sweep(study, inputs.fitting(), self._plan(inputs))
        with stage(first, 0.95):
            checks = cross_check(result) if arguments["CROSS_CHECK"] else None
        labels = result.labels
        with stage(0.95, 1):
            validation = inputs.described(labels, shapes=arguments.wants("OUTPUT_CLUSTERS"))
        colors = colors_of(study, labels)

        def features() -> sheets.Sheet:
            columns = sheets.feature_columns({"region": labels.codes, "stab": result.kept}, study.units.n)
            columns += [sheets.Column(catalog.region_at(k), result.regions_at(k)) for k in result.partitions]
            return sheets.Sheet(columns, Look.of_labels(labels, colors, "region"))

        return sheets.Results(
            result.numbers | (checks.numbers if checks else {}),
            sweep_verdict.of_sweep(result, checks),
            lambda: sheets.page("sweep", result, checks, validation, colors),
            labels,
            {
                "OUTPUT": features,
                "OUTPUT_CLUSTERS": lambda: sheets.validated_clusters(study, validation, colors),
                "OUTPUT_TABLE": lambda: sheets.table(catalog.SWEEP_FIELDS, result.table()),
            },
        )

    def _plan(self, inputs: Inputs) -> Plan:
        from ..core.rules import Rule
        from ..core.sweep import Plan

        arguments, n = inputs.arguments, inputs.study.units.n
        if arguments["K_MAX"] > n and arguments["K_MAX"] != K_MAX:
            raise InputError(f"K_MAX is {arguments['K_MAX']:,}, and there are only {n:,} features. Lower K_MAX.")
        thresholds = {gate: arguments[name] for gate, name in GATES.items() if arguments[name] is not None}
        return Plan(
            ks=range(arguments["K_MIN"], arguments["K_MAX"] + 1),
            rule=Rule(arguments["RULE"], thresholds),
            replicates=arguments["REPLICATES"],
            sigma=arguments["SIGMA"],
            min_step=arguments["MIN_STEP"],
            sample_size=arguments["SAMPLE_SIZE"],
            described=arguments.wants("OUTPUT_TABLE", "OUTPUT_HTML"),
        )
