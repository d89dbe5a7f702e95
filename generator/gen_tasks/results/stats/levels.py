"""The level at which the pass rate falls to half."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import exp, log1p

from gen_tasks.results.stats.intervals import TaskMean, Z, effective_sample

_STEPS_A_LEVEL = 20
_BEYOND = tuple(0.05 * 1.5**step for step in range(28))
_LOG_SLOPES = (-9.0, 3.0)  # from a flat line to a cliff between two levels


@dataclass(frozen=True)
class HalfLevel:
    """A figure is None if it lies outside the levels that were run."""

    level: float | None
    low: float | None
    high: float | None
    position: str  # of the estimate: "below", "within" or "above" the levels run
    first: int
    last: int

    def __str__(self) -> str:
        if self.level is not None:
            low = f"below {self.first}" if self.low is None else f"{self.low:.1f}"
            high = f"above {self.last}" if self.high is None else f"{self.high:.1f}"
            return f"{self.level:.1f} (95% interval: {low} to {high})"
        if self.position == "above":
            text, bound, word = f"above {self.last}, the highest level run", self.low, "low"
        else:
            text, bound, word = f"below {self.first}, the lowest level run", self.high, "high"
        return text if bound is None else f"{text} (but possibly as {word} as {bound:.1f})"


def half_level(passes: Mapping[int, list[TaskMean]]) -> HalfLevel | None:
    """Fit a falling logistic curve, and bound its midpoint by profile likelihood. It needs two levels."""
    if len(passes) < 2:
        return None
    samples = [(level, *effective_sample(tasks)) for level, tasks in passes.items()]
    first, last = min(passes), max(passes)
    inside = [first + step / _STEPS_A_LEVEL for step in range((last - first) * _STEPS_A_LEVEL + 1)]
    midpoints = [*inside, *(first - gap for gap in _BEYOND), *(last + gap for gap in _BEYOND)]
    fits = {midpoint: _best_fit(samples, midpoint) for midpoint in midpoints}
    best = max(fits, key=fits.__getitem__)
    plausible = [midpoint for midpoint, fit in fits.items() if fits[best] - fit <= Z * Z / 2]
    low, high = min(plausible), max(plausible)
    position = "below" if best < first else "above" if best > last else "within"
    # An interval that runs from below the levels to above them must not read as a firm "above" or "below".
    if position == "above":
        low = max(low, first)
    elif position == "below":
        high = min(high, last)
    level, lowest, highest = (round(x, 2) if first <= x <= last else None for x in (best, low, high))
    return HalfLevel(level, lowest, highest, position, first, last)


def _best_fit(samples: list[tuple[int, float, float]], midpoint: float) -> float:
    """The log-likelihood at the best slope. It has one peak, which a ternary search finds."""

    def fit(log_slope: float) -> float:
        slope = exp(log_slope)
        logits = ((slope * (level - midpoint), rate, size) for level, rate, size in samples)
        return -sum(size * (rate * _softplus(x) + (1 - rate) * _softplus(-x)) for x, rate, size in logits)

    low, high = _LOG_SLOPES
    while high - low > 0.002:
        left, right = low + (high - low) * 0.45, high - (high - low) * 0.45
        low, high = (left, high) if fit(left) < fit(right) else (low, right)
    return fit(low)


def _softplus(x: float) -> float:
    return max(x, 0) + log1p(exp(-abs(x)))
