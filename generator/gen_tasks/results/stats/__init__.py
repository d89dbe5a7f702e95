"""The statistics of runs. The closing summary and the report both take their figures from here."""

from gen_tasks.results.stats.comparison import Comparison, Difference, compare
from gen_tasks.results.stats.intervals import Estimate
from gen_tasks.results.stats.levels import HalfLevel
from gen_tasks.results.stats.summary import Count, Group, Summary, summarize

__all__ = [
    "Comparison",
    "Count",
    "Difference",
    "Estimate",
    "Group",
    "HalfLevel",
    "Summary",
    "compare",
    "summarize",
]
