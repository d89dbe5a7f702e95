"""95% intervals for means over tasks, where the rollouts of a task and the two twins are not independent."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import fsum, sqrt
from statistics import NormalDist
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)
_CAUTIOUS_CLUSTERS = 4


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


class TaskMean(NamedTuple):
    """One task's mean over its rollouts. Every task weighs the same, however many it has."""

    cluster: str  # shared by twins
    mean: float
    rollouts: int


def t_quantile(degrees: int) -> float:
    """Student's 97.5% point: from the table for small degrees, else by the Cornish-Fisher series."""
    if degrees <= 5:
        return (12.706, 4.303, 3.182, 2.776, 2.571)[degrees - 1]
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
    )
    return Z + sum(term / degrees**power for power, term in enumerate(terms, 1))


def clusters_of(tasks: Iterable[TaskMean]) -> list[list[float]]:
    clusters = defaultdict(list)
    for task in tasks:
        clusters[task.cluster].append(task.mean)
    return list(clusters.values())


def mean_and_variance(clusters: list[list[float]]) -> tuple[float, float]:
    """The mean over tasks, and the cluster-robust variance of that mean."""
    count = sum(map(len, clusters))
    mean = fsum(map(fsum, clusters)) / count
    squares = fsum((fsum(cluster) - mean * len(cluster)) ** 2 for cluster in clusters)
    return mean, squares / count**2 * len(clusters) / max(len(clusters) - 1, 1)


def effective_sample(tasks: list[TaskMean]) -> tuple[float, float]:
    """The mean of values from 0 to 1, and how many independent trials would be as precise.

    The size lies between the number of clusters and the number of rollouts. A small sample understates
    its variance, so the size is pulled toward the number of clusters.
    Where clusters do not vary, as at 0% and 100%, each counts as one trial.
    """
    clusters = clusters_of(tasks)
    mean, variance = mean_and_variance(clusters)
    fewest = len(tasks) ** 2 / sum(len(cluster) ** 2 for cluster in clusters)
    if variance < 1e-15:
        return mean, fewest
    most = sum(task.rollouts for task in tasks)
    seen = min(max(mean * (1 - mean) / variance, fewest), most)
    caution = _CAUTIOUS_CLUSTERS / (_CAUTIOUS_CLUSTERS + len(clusters))
    return mean, 1 / (caution / fewest + (1 - caution) / seen)


def estimate(tasks: list[TaskMean], worst: float = 0.0, best: float = 1.0) -> Estimate:
    """Wilson's interval on the effective sample, for a quantity that lies from `worst` to `best`."""
    span = best - worst
    share, size = effective_sample([task._replace(mean=(task.mean - worst) / span) for task in tasks])
    pull = Z * Z / size
    centre = (share + pull / 2) / (1 + pull)
    margin = sqrt(max(share * (1 - share), 0) * pull + pull**2 / 4) / (1 + pull)
    return Estimate(*(round(worst + span * x, 10) + 0.0 for x in (share, centre - margin, centre + margin)))
