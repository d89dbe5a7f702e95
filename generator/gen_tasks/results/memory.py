"""Rollouts and answers in little memory, for runs of many thousand tasks.

Equal parts are one object, so none of them may be changed in place. That halves what a run holds
(`benchmarks/runs.py memory`).
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, cast

import orjson

from gen_tasks.core.records import Answer
from gen_tasks.results.rollouts import Rollout

_LONGEST_SHARED = 1000
_parsed = lru_cache(maxsize=4096)(orjson.loads)


def without_transcript(rollout: Rollout) -> Rollout:
    return cast(Rollout, _with_shared_parts({**rollout, "transcript": []}, "given"))


def small_answer(answer: Answer) -> Answer:
    return cast(Answer, _with_shared_parts(answer, "expected"))


def _with_shared_parts(record: Mapping[str, Any], reply_key: str = "") -> dict[str, Any]:
    """Two replies are seldom equal, but most of their fields are."""
    return {
        key: _with_shared_parts(value) if key == reply_key and value else _shared(value)
        for key, value in record.items()
    }


def _shared(value: Any) -> Any:
    try:
        text = orjson.dumps(value)
    except orjson.JSONEncodeError:
        return value
    # The copy is exactly as large as the text. orjson's own buffer is at least a kilobyte.
    return _parsed(bytes(memoryview(text))) if len(text) <= _LONGEST_SHARED else value
