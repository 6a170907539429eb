"""Each tool's answer in plain sentences, for the log, the VERDICT output and the head of the report."""

from __future__ import annotations

import numpy as np

from ..core.comparison import Comparison
from ..core.neighbor_check import NeighborCheck
from ..core.regions import Regions
from ..core.stability import Stability, failed_tests
from ..core.study import Study
from ..core.text_values import label_text
from ..core.thresholds import FEW_REPLICATES, LOOSE_ARI, PASS_ARI, PASS_JACCARD
from ..core.validation import Validation
from .parts import Verdict
from .words import counted, series

# The usual reading of a mean silhouette (Kaufman and Rousseeuw 1990).
_SEPARATION = ((0.5, "well separated"), (0.25, "weakly separated"), (-2, "largely overlapping"))


def of_validation(study: Study, validation: Validation) -> Verdict:
    overall, clusters, k = validation.figures.overall, validation.figures.clusters, validation.labels.count
    subject = f'The {counted(k, "cluster")} in "{validation.labels.field}"'
    if k == 1:
        return Verdict([f"{subject} has nothing to be compared with.", _layout(study, validation)])
    if np.isfinite(overall.get("BSS_TSS", np.nan)):
        opening = (
            f"{subject} explain {overall['BSS_TSS']:.0%} of the variation in "
            f"{counted(len(study.units.fields), 'attribute')}"
        )
        if np.isfinite(width := overall["SILHOUETTE"]):
            reading = next(words for least, words in _SEPARATION if width > least)
            opening += (
                f", and their values are {reading} ({'estimated ' * bool(overall['ESTIMATED'])}silhouette {width:.2f})"
            )
    else:
        opening = f"{subject} cover {counted(clusters['n'].sum(), 'feature')}"
    sentences = [f"{opening}.", _layout(study, validation)]
    if "ARI" in overall:
        sentences.append(f"Their agreement with the reference classes is {overall['ARI']:.2f} (ARI; 1 is identical).")
    return Verdict(sentences)


def _layout(study: Study, validation: Validation) -> str:
    clusters, k = validation.figures.clusters, validation.labels.count
    broken = int((clusters.get("pieces", np.zeros(1)) > 1).sum())
    pieces = (
        f"{broken:,} of {k:,} {'is' if broken == 1 else 'are'} split into pieces"
        if broken
        else "Each is one connected piece"
    )
    unit = f'in "{study.units.size_field}"' if study.units.size_field else "features"
    smallest, largest = (
        f"{size:,.0f}" if size >= 100 else f"{size:.3g}" for size in (clusters["size"].min(), clusters["size"].max())
    )
    sizes = f"each has {largest}" if smallest == largest else f"sizes run from {smallest} to {largest}"
    return f"{pieces}, and {sizes} {unit}." if "pieces" in clusters else f"{sizes.capitalize()} {unit}."


def of_regions(regions: Regions, validation: Validation) -> Verdict:
    setup, k = regions.setup, regions.labels.count
    sentences = [
        f"{counted(setup.problem.n, 'feature')} were merged into {counted(k, 'region')}, with "
        f"{np.nan_to_num(validation.figures.overall['BSS_TSS']):.0%} of the variation in the attributes explained.",
        _layout(setup.study, validation),
    ]
    if regions.max_p:
        sentences.append(
            f"With a minimum size of {setup.fitting.min_size:,.10g}, no method could fit more than {setup.room.most:,}."
        )
    return Verdict(sentences)


def of_stability(result: Stability) -> Verdict:
    row, k = result.curve[0], len(result.persisted.jaccard)
    noise = (
        "the supplied standard errors"
        if result.noise.error_fields
        else f"noise of {row['sigma']:g} standard deviations"
    )
    weak = [label_text(result.labels.names[code]) for code in np.flatnonzero(result.clusters["jaccard"] < PASS_JACCARD)]
    reading = "firm cores with loose edges" if row["MEAN_ARI"] >= LOOSE_ARI else "no reproducible map"
    faults = {
        "MEAN_ARI": f"refits agree at only {row['MEAN_ARI']:.2f} (mean ARI; {PASS_ARI} passes), which means {reading}",
        "WEAKEST_JACCARD": f"{'region' if len(weak) == 1 else 'regions'} {series(weak)} "
        f"{'does' if len(weak) == 1 else 'do'} not hold (weakest Jaccard {row['WEAKEST_JACCARD']:.2f}; "
        f"{PASS_JACCARD:.2f} passes)",
        "CHANCE_P": f"the fit is no better than chance (p = {row['CHANCE_P']:.2f})",
        "FIT_ARI": f"the {result.setup.fitting.method.name} solver does not reproduce these labels even without noise "
        f"(ARI {row['FIT_ARI']:.2f}), which is not the same as noise moving them",
    }
    reasons = "; ".join(faults[name] for name in failed_tests(row)) or (
        f"refits agree at {row['MEAN_ARI']:.2f} (mean ARI), the weakest region's Jaccard is "
        f"{row['WEAKEST_JACCARD']:.2f}, and the fit is better than chance"
    )
    firm = np.mean(result.persisted.kept >= 0.9)
    sentences = [
        f"The {k:,} regions are {'stable' if row['STABLE'] else 'not stable'} under {noise}.",
        f"{reasons[0].upper()}{reasons[1:]}.",
        f"{np.floor(100 * firm):.0f}% of the features stay in their region in at least nine refits out of ten.",
    ]
    notices = replicate_notices(result.noise.replicates)
    if row["ARI_LOW"] < PASS_ARI < row["ARI_HIGH"]:
        notices.append(
            f"The interval of the mean ARI, {row['ARI_LOW']:.2f} to {row['ARI_HIGH']:.2f}, straddles the threshold of "
            f"{PASS_ARI}, so more replicates are needed. Raise REPLICATES."
        )
    weakest = result.persisted.jaccards[:, result.persisted.jaccard.argmin()]
    if abs(weakest.mean() - PASS_JACCARD) < 2 * weakest.std() / len(weakest) ** 0.5:
        notices.append(
            f"The weakest Jaccard, {weakest.mean():.3f}, is within sampling error of its threshold. Raise "
            "REPLICATES to be sure."
        )
    if k <= 3:
        notices.append(COARSE)
    return Verdict(sentences, notices, bool(row["STABLE"]))


COARSE = "Coarse partitions are stable almost for free, so stability at a small k is weak evidence."


def replicate_notices(replicates: int) -> list[str]:
    few = (
        f"With fewer than {FEW_REPLICATES} replicates ({replicates}), the stability figures are rough. "
        "Raise REPLICATES."
    )
    return [few] if 0 < replicates < FEW_REPLICATES else []


def of_comparison(result: Comparison) -> Verdict:
    def leaders(name: str) -> tuple[str, float]:
        values = np.array([own.figures.overall.get(name, np.nan) for own in result.validations], dtype=float)
        best = np.fmax.reduce(values)
        return series([f'"{field}"' for field, value in zip(result.fields, values) if value >= best - 1e-12]), best

    claims = {
        "BSS_TSS": "the best fit is in {} (BSS/TSS {:.2f})",
        "ENTROPY_STD": "the most even sizes are in {} (standardized entropy {:.2f})",
        "JOIN_RATIO": "the most neighbors are kept together in {} (join count ratio {:.2f})",
    }
    found = [claim.format(*best) for name, claim in claims.items() if (best := leaders(name))[0]]
    sentences = [f"Of {len(result.fields)} clusterings, {'; '.join(found) or 'none has figures to compare'}."]
    ranked = sorted((pair for pair in result.pairs() if "ari" in pair), key=lambda pair: pair["ari"])
    pairs = [f'"{pair["a"]}" and "{pair["b"]}" (ARI {pair["ari"]:.2f})' for pair in ranked]
    if len(pairs) > 1:
        sentences.append(f"The most alike are {pairs[-1]}, and the least {pairs[0]}.")
    elif pairs:
        sentences.append(f"The two agree at {ranked[0]['ari']:.2f} (ARI: 1 is identical, 0 is chance).")
    unequal = (
        "The clusterings differ in their number of clusters. More clusters fit better and keep fewer "
        "neighbors together."
    )
    return Verdict(sentences, [unequal] * (len({own.labels.count for own in result.validations}) > 1))


def of_neighbors(result: NeighborCheck) -> Verdict:
    numbers, graph = result.numbers, result.graph
    sentences = [
        f"Under {graph.description}, {counted(graph.n, 'feature')} have {counted(graph.n_links, 'link')}, "
        f"or {graph.n_links / graph.n:.1f} neighbors each."
    ]
    if numbers["N_COMPONENTS"] > 1:
        joined = f", joined by {counted(graph.island_links.size, 'island link')}" * bool(graph.island_links.size)
        sentences.append(
            f"The map is in {numbers['N_COMPONENTS']:,} detached parts{joined}; "
            f"{counted(numbers['N_ISLANDS'], 'feature has', 'features have')} no neighbor."
        )
    else:
        sentences.append("The map is one connected whole.")
    if result.misses.pairs.size:
        sentences.append(result.misses.advice(result.study.units.shapes.surface))
    return Verdict(sentences, good=numbers["N_COMPONENTS"] == 1 and not result.misses.pairs.size)
