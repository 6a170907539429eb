"""Clusters that ignore the map, which show what contiguity costs."""

from __future__ import annotations

from scipy.cluster.vq import vq

from .arrays import Array, compact, group_means
from .progress import checkpoint

K_MEANS_STEPS = 10


def polished(data: Array, labels: Array) -> Array:
    """The clusters after k-means steps, which do for a baseline what boundary moves do for regions."""
    for _ in range(K_MEANS_STEPS):
        checkpoint()
        moved = compact(vq(data, group_means(data, labels, labels.max() + 1), check_finite=False)[0])
        if moved.max() < labels.max() or (moved == labels).all():
            break
        labels = moved
    return labels
