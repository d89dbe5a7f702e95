"""A model's turns as they are saved, and the link between an episode and the run that saves them."""

from collections.abc import Sequence
from typing import Any, NotRequired, TypedDict

from gen_tasks.core.chat import Message
from gen_tasks.core.records import Json


class Turn(TypedDict):
    """What one request gave. Tool results are not saved, since the tools give the same again."""

    usage: Json  # the fields of a `Usage`, with the cost as text
    seconds: float
    message: NotRequired[Message]  # absent if the response was paid for but is of no use
    received: NotRequired[Any]  # the message in its API's own form, to be sent back
    stop: NotRequired[list[str]]  # the status and the cause, if this ends the episode without a reply


class TurnLog:
    """An episode outside a run has this one, which saves nothing and allows every request."""

    rollout = 1  # which attempt at its task the episode is
    saved: Sequence[Turn] = ()  # from before a resume

    def before_request(self) -> None:
        """Raises `RunStopped` if no more requests may be made."""

    def add(self, turn: Turn) -> None:
        """Save a turn, and count its cost."""

    def discard(self) -> None:
        """The conversation cannot go on, so a retry must start afresh."""
