"""How well `refined` and `anneal` fit real maps, beside the best of pygeoda's methods."""

from __future__ import annotations

import numpy as np

from regioncheck.benchmarks import maps
from regioncheck.benchmarks.geoda import FIT, Geoda
from regioncheck.benchmarks.timing import heading, row
from regioncheck.core.solvers.registry import METHODS
from regioncheck.core.solvers.solve import solve

KS = (4, 8, 12)
PEERS = {
    "refined": (Geoda.skater, Geoda.ward, Geoda.redcap),
    "anneal": (Geoda.azp_greedy, Geoda.azp_tabu, Geoda.azp_annealing, Geoda.azp_annealing_from_ward),
}
ANNEALED_BY_PEER = 1_000  # units; pygeoda takes minutes for each fit of a larger map


def main() -> None:
    heading("BSS/TSS, and the gain over pygeoda's best", "Map", "Solver", *(f"k = {k}" for k in KS))
    gains: dict[str, list[float]] = {name: [] for name in PEERS}
    for place in maps.available():
        cells = maps.real(place)
        problem, geoda = maps.problem_of(cells), Geoda(cells)
        for name, peers in PEERS.items():
            if name == "refined" or problem.n <= ANNEALED_BY_PEER:
                fits = [
                    problem.explained(own) / problem.data.size
                    for own in solve(METHODS[name], problem, KS).partitions.values()
                ]
                own_gains = [fit - max(peer(geoda, k)[FIT] for peer in peers) for k, fit in zip(KS, fits)]
                gains[name] += own_gains
                row(place, f"`{name}`", *(f"{fit:.4f} ({gain:+.4f})" for fit, gain in zip(fits, own_gains)))
    heading("Gain in BSS/TSS over pygeoda's best", "Solver", "Cases", "Least", "Mean")
    for name, own in gains.items():
        row(f"`{name}`", len(own), f"{round(min(own), 9) + 0.0:+.4f}", f"{np.mean(own):+.4f}")


if __name__ == "__main__":
    main()
