"""Wording composed from a grammar: each symbol lists its alternatives, and `{symbol}` is a slot."""

import re
from collections.abc import Mapping

from gen_tasks.core.draws import Draws
from gen_tasks.scenarios.source import read_yaml

_SLOT = re.compile(r"\{([a-z_]+)\}")
# Empty alternatives leave gaps, and a name such as "Acme Inc." may end a sentence.
_UNTIDY = re.compile(r"(?<= ) +| +$|^ +|(?<=\n\n)\n+|(?<=\w\.)\.(?!\.)", re.MULTILINE)


class Grammar:
    def __init__(self, texts: Mapping[str, str]) -> None:
        """The shared symbols of notes, and then the rulebook's own, which may replace them."""
        self._rules = {
            symbol: [_SLOT.split(text) for text in ([options] if isinstance(options, str) else options)]
            for file in ("notes.yaml", "wording.yaml")
            for symbol, options in read_yaml(texts[file], file).data.items()
        }

    def compose(self, symbol: str, draws: Draws, values: Mapping[str, str]) -> str:
        """`values` fill slots as they are, and come before a symbol of the same name."""
        return _UNTIDY.sub("", self._expand(symbol, draws, values)).strip()

    def _expand(self, symbol: str, draws: Draws, values: Mapping[str, str]) -> str:
        if symbol in values:
            return values[symbol]
        parts = draws.pick(self._rules[symbol]).copy()
        for index in range(1, len(parts), 2):
            parts[index] = self._expand(parts[index], draws, values)
        return "".join(parts)
