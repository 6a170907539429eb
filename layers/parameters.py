"""Parameter definitions, each with its help. Those that several tools share are made here."""

from __future__ import annotations

from collections.abc import Sequence

from qgis.core import (
    QgsProcessing,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)
from qgis.core import QgsProcessingParameterDefinition as Parameter

from ..core import limits
from ..core.solvers.registry import METHODS

SourceType = QgsProcessing.SourceType
LARGEST_INTEGER = 2**31 - 1


def _described(parameter: Parameter, tip: str, advanced: bool) -> Parameter:
    parameter.setHelp(tip)
    if advanced:
        parameter.setFlags(parameter.flags() | Parameter.Flag.FlagAdvanced)
    return parameter


def choice(name: str, label: str, tip: str, options: Sequence[str], advanced: bool = True) -> Parameter:
    """The first option is the default."""
    parameter = QgsProcessingParameterEnum(name, label, list(options), defaultValue=options[0], usesStaticStrings=True)
    return _described(parameter, tip, advanced)


def number(
    name: str,
    label: str,
    tip: str,
    default: float | None = None,
    *,
    least: float = 0,
    most: float = 1e300,
    whole: bool = False,
    required: bool = False,
    advanced: bool = True,
) -> Parameter:
    kind = QgsProcessingParameterNumber.Type.Integer if whole else QgsProcessingParameterNumber.Type.Double
    parameter = QgsProcessingParameterNumber(name, label, kind, default, default is None and not required, least)
    if most <= 100:  # shares and sigmas
        parameter.setMetadata({"widget_wrapper": {"decimals": 4}})
    if whole or most < 1e300:
        parameter.setMaximum(min(most, LARGEST_INTEGER))
    return _described(parameter, tip, advanced)


def switch(name: str, label: str, tip: str) -> Parameter:
    return _described(QgsProcessingParameterBoolean(name, label, False), tip, advanced=True)


def text(name: str, label: str, tip: str, default: str | None = None) -> Parameter:
    return _described(QgsProcessingParameterString(name, label, default, optional=True), tip, advanced=True)


def field(
    name: str, label: str, tip: str, *, many: bool = False, required: bool = False, advanced: bool = False
) -> Parameter:
    parameter = QgsProcessingParameterField(name, label, None, "INPUT", allowMultiple=many, optional=not required)
    return _described(parameter, tip, advanced)


def sink(name: str, label: str, tip: str, kind: QgsProcessing.SourceType, by_default: bool = True) -> Parameter:
    return _described(QgsProcessingParameterFeatureSink(name, label, kind, None, True, by_default), tip, advanced=False)


def file_destination(name: str, label: str, tip: str, pattern: str, by_default: bool = True) -> Parameter:
    return _described(
        QgsProcessingParameterFileDestination(name, label, pattern, None, True, by_default), tip, advanced=False
    )


def source() -> Parameter:
    types = [SourceType.TypeVectorPolygon, SourceType.TypeVectorPoint]
    parameter = QgsProcessingParameterFeatureSource("INPUT", "Input layer", types)
    return _described(parameter, "Polygons or points, in any CRS.", advanced=False)


def attributes(required: bool = True) -> Parameter:
    tip = "What makes features alike: numbers, or text that holds numbers."
    optional = " Without any, only balance, contiguity and shape are measured."
    return field("FIELDS", "Attributes", tip if required else tip + optional, many=True, required=required)


def cluster_field(label: str = "Cluster field", required: bool = True) -> Parameter:
    return field("CLUSTER_FIELD", label, "Each feature's cluster, in a field of any type.", required=required)


def noise_label() -> Parameter:
    return text(
        "NOISE_LABEL", "Noise label", "The label that, like NULL, means in no cluster. 0 is an ordinary label.", "-1"
    )


def size_field(advanced: bool = False) -> Parameter:
    tip = "What a feature weighs in balance figures and the minimum size, such as population. Empty: each counts 1."
    return field("SIZE_FIELD", "Size field", tip, advanced=advanced)


def min_size(required: bool = False, advanced: bool = False) -> Parameter:
    tip = "No region will be smaller: a total of the size field or, without one, a number of features."
    return number("MIN_SIZE", "Minimum region size", tip, required=required, advanced=advanced)


def regions(
    name: str, label: str, tip: str, default: int | None = None, least: int = 2, required: bool = False
) -> Parameter:
    return number(
        name, label, tip, default, least=least, most=limits.REGIONS, whole=True, required=required, advanced=False
    )


def solver(options: Sequence[str] = tuple(METHODS), first: str = "") -> Parameter:
    tips = (f"{name}: {METHODS[name].advice}." for name in options if name in METHODS)
    return choice("SOLVER", "Solver", " ".join([first, *tips]).strip(), options)


def scaling() -> Parameter:
    tip = (
        "Divide each attribute by its standard deviation (z-score), interquartile range (robust) or range, or leave it."
    )
    return choice("SCALING", "Scaling", tip, ("z-score", "robust", "range", "none"))


def seed() -> Parameter:
    return number("SEED", "Random seed", "The same seed gives the same result.", 123456789, whole=True)


def noise(fewest: int, advanced: bool) -> list[Parameter]:
    skipping = "" if fewest else " 0 skips the stability gates."
    sigma = "The measurement error to add in refits, in standard deviations of each attribute."
    return [
        number("SIGMA", "Noise (standard deviations)", sigma, 0.25, most=100, advanced=advanced),
        number(
            "REPLICATES",
            "Refits with noise",
            f"More refits give surer stability figures, and take longer.{skipping}",
            40,
            least=fewest,
            most=limits.REPLICATES,
            whole=True,
        ),
    ]


def sample_size() -> Parameter:
    tip = "Representatives per cluster for the sampled indices. Empty: set by the number of clusters."
    return number("SAMPLE_SIZE", "Sample size per cluster", tip, least=2, most=limits.SAMPLE_SIZE, whole=True)


def measuring() -> list[Parameter]:
    """The options of validation, for one clustering or several."""
    exact = "Above 20,000 features, silhouettes are estimated from a sample unless this is on."
    return [
        field("REFERENCE_FIELD", "Reference classes", "Known classes to score the clusters against.", advanced=True),
        noise_label(),
        scaling(),
        switch("EXACT", "Exact silhouettes on large layers", exact),
        sample_size(),
    ]


def weights(advanced: bool = True) -> list[Parameter]:
    """`advanced` is false where the neighbors are the tool's subject."""
    kinds = (
        "auto: queen for polygons; for points, Delaunay without long links. queen: polygons that touch. "
        "rook: polygons that share a stretch of border. delaunay, knn, distance: by centroids. file: a GAL or GWT file."
    )
    units = "In metres; without a CRS, in layer units."
    file = QgsProcessingParameterFile(
        "WEIGHTS_FILE", "Weights file", optional=True, fileFilter="Weights (*.gal *.gwt *.GAL *.GWT);;All files (*.*)"
    )
    return [
        choice(
            "WEIGHTS", "Neighbors", kinds, ("auto", "queen", "rook", "delaunay", "knn", "distance", "file"), advanced
        ),
        number(
            "TOLERANCE", "Gap tolerance (m)", f"Polygons this close are neighbors. {units} Empty: 0.", advanced=advanced
        ),
        choice(
            "ISLANDS",
            "Islands",
            "link: join detached parts across their shortest gap. separate: no region spans two parts.",
            ("link", "separate"),
        ),
        number("NEIGHBORS", "Nearest neighbors", "How many, for knn.", 6, least=1, most=limits.NEIGHBORS, whole=True),
        number(
            "DISTANCE", "Distance band (m)", f"For distance. {units} Empty: the least that leaves no feature alone."
        ),
        _described(file, "A GAL or GWT file from GeoDa or libpysal.", advanced=True),
        field(
            "ID_FIELD", "Id field", "The ids in a weights file. Empty: the field named in its header.", advanced=True
        ),
    ]


def features_output(label: str) -> list[Parameter]:
    prefix = "Starts the name of each new field. If a name is taken, all move to the next free prefix, such as rc2_."
    tip = "Every input feature, unchanged and in order, with the new fields."
    return [
        text("PREFIX", "Prefix of new fields", prefix, "rc_"),
        sink("OUTPUT", label, tip, SourceType.TypeVectorAnyGeometry),
    ]


def clusters_output(label: str) -> Parameter:
    tip = "One feature per cluster, with its figures: dissolved polygons, or the hull of points."
    return sink("OUTPUT_CLUSTERS", label, tip, SourceType.TypeVectorPolygon)


def table_output(label: str, tip: str = "One row with the numeric outputs.", by_default: bool = False) -> Parameter:
    return sink("OUTPUT_TABLE", label, tip, SourceType.TypeVector, by_default)


def report_output(label: str) -> Parameter:
    return file_destination("OUTPUT_HTML", label, "One HTML file that needs no network.", "HTML files (*.html)")
