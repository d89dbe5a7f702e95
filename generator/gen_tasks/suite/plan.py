"""A recipe made ready to run: task `i` is a pure function of the recipe and `i`."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from gen_tasks.bundle.manifest import Recipe
from gen_tasks.draws import Draws
from gen_tasks.errors import GenTasksError
from gen_tasks.records import Item, Json, level_tag
from gen_tasks.rulebooks import get_rulebook
from gen_tasks.scenarios.template import Template, parse_template
from gen_tasks.suite.dealer import Dealer
from gen_tasks.suite.deck import Deck, Share

# A hand's dealer, key, ids (both tasks', then the pair's), cases and answers.
_Dealt = tuple[Dealer, bytes, tuple[int, int, int], tuple[Any, ...], list[Json]]


class Plan:
    def __init__(self, recipe: Recipe, key: bytes, templates: Mapping[str, Template] | None = None) -> None:
        """`templates` are the recipe's own, already parsed, so that errors can name the user's files."""
        self.recipe = recipe
        self.key = key
        self.rulebook = get_rulebook(recipe["rulebook"])
        self.templates = templates or {
            name: parse_template(name, text, f"{name}.yaml") for name, text in recipe["templates"].items()
        }
        self.shares = [share for name in sorted(recipe["scenarios"]) for share in self._shares(name)]
        self.deck = Deck(self.shares, key)
        pools = recipe["pools"] if recipe["style"] == "office" else None
        self._render = self.rulebook.renderer(recipe["texts"], pools)
        level = max(recipe["levels"], default=None)
        # Roughly what a task costs, in plain monthly tasks.
        self.effort = self.rulebook.effort(level) * (4 if pools and level is None else 1)
        self._batch = max(1, 100 // self.effort)
        self._last_order: tuple[int, list[tuple[int, int]]] = (-1, [])

    def __reduce__(self) -> tuple[type["Plan"], tuple[Recipe, bytes, Mapping[str, Template]]]:
        return Plan, (self.recipe, self.key, self.templates)

    @property
    def rulebook_text(self) -> str:
        texts = self.recipe["texts"]
        return "\n".join(texts[name] for name in ("rulebook.md", "authority.md") if name in texts)

    def _shares(self, name: str) -> Iterator[Share]:
        if name not in self.templates:
            raise GenTasksError(f"the recipe has no template for its scenario {name!r}")
        template, weight = self.templates[name], Fraction(self.recipe["scenarios"][name])
        template.check_levels(self.rulebook.levels)
        levels: list[int | None] = [level for level in self.recipe["levels"] if template.fits([level])]
        for level in levels or [None]:
            dealers = [
                Dealer(self.rulebook, variant, level, self.recipe["split"]) for variant in template.variants
            ]
            yield Share(dealers, weight)

    def items(self, indices: range) -> Iterator[Item]:
        size = self.deck.size
        for number in range(indices.start // size, -(-indices.stop // size)):
            first = number * size
            places = self._order(number)[max(0, indices.start - first) : indices.stop - first]
            waiting: dict[int, _Dealt] = {}
            # Taking a batch through one stage at a time is a fifth faster than each task through all.
            for start in range(0, len(places), self._batch):
                batch = places[start : start + self._batch]
                hands = [self._take(number, hand, waiting) for hand, _ in batch]
                yield from [
                    self._item(dealt, member) for dealt, (_, member) in zip(hands, batch, strict=True)
                ]

    def _take(self, number: int, hand: int, waiting: dict[int, _Dealt]) -> _Dealt:
        """Twins are drawn together, and the later one waits for its place."""
        dealt = waiting.pop(hand, None)
        if dealt is None:
            dealt = self._deal(number, hand)
            if dealt[0].variant.twin:
                waiting[hand] = dealt
        return dealt

    def _order(self, number: int) -> list[tuple[int, int]]:
        last = self._last_order
        if last[0] != number:
            last = self._last_order = (number, self.deck.order(number))
        return last[1]

    def _deal(self, number: int, hand: int) -> _Dealt:
        dealer, key = self.deck.dealer(number, hand), b"%b%d.%d:" % (self.key, number, hand)
        draws = Draws(key)
        ids = draws.word(), draws.word(), draws.word()
        return dealer, key, ids, *dealer.deal(draws)

    def _item(self, dealt: _Dealt, member: int) -> Item:
        dealer, key, ids, cases, answers = dealt
        task_id, case, claim = f"{ids[member]:016x}", cases[member], dealer.claims[member]
        tags = self.rulebook.tags(case)
        return Item(
            self._render(case, task_id, key + b"style:"),
            {
                "id": task_id,
                "scenario": dealer.variant.scenario,
                "title": claim.title,
                "expected": answers[member],
                "exposes": [word.text for word in claim.exposes],
                "pair": f"{ids[2]:016x}" if len(cases) == 2 else None,
                "tags": tags if dealer.level is None else [level_tag(dealer.level), *tags],
            },
        )
