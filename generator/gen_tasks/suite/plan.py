"""A recipe made ready to run: task `i` is a pure function of the recipe and `i`."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from gen_tasks.bundle.manifest import Recipe
from gen_tasks.core.draws import Draws
from gen_tasks.core.errors import GenTasksError
from gen_tasks.core.records import Item, Reply, level_tag
from gen_tasks.rulebooks import get_rulebook
from gen_tasks.scenarios.template import Template, parse_template
from gen_tasks.suite.blocks import Blocks, Share
from gen_tasks.suite.verified_sampler import VerifiedSampler

# A hand's dealer, key, ids (both tasks', then the pair's), cases and answers.
_Drawn = tuple[VerifiedSampler, bytes, tuple[int, int, int], tuple[Any, ...], list[Reply]]


class Plan:
    def __init__(self, recipe: Recipe, key: bytes, templates: Mapping[str, Template] | None = None) -> None:
        """`templates` are the recipe's own, already parsed, so that errors can name the user's files."""
        self.recipe = recipe
        self.key = key
        self.rulebook = get_rulebook(recipe["rulebook"], recipe["sampler_version"])
        self.templates = templates or {
            name: parse_template(name, text, f"{name}.yaml") for name, text in recipe["templates"].items()
        }
        self.shares = [share for name in sorted(recipe["scenarios"]) for share in self._shares(name)]
        self.blocks = Blocks(self.shares, key)
        pools = recipe["pools"] if recipe["style"] == "office" else None
        self._render = self.rulebook.renderer(recipe["texts"], pools)
        level = max(recipe["levels"], default=None)
        # Roughly what a task costs, where a plain one without levels is 1. It sizes batches and jobs.
        self.effort = (4 if pools else 1) if level is None else 20 << level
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
            samplers = [
                VerifiedSampler(self.rulebook, variant, level, self.recipe["split"])
                for variant in template.variants
            ]
            yield Share(samplers, weight)

    def items(self, indices: range) -> Iterator[Item]:
        size = self.blocks.size
        for number in range(indices.start // size, -(-indices.stop // size)):
            first = number * size
            places = self._order(number)[max(0, indices.start - first) : indices.stop - first]
            waiting: dict[int, _Drawn] = {}
            # Taking a batch through one stage at a time is a fifth faster than each task through all.
            for start in range(0, len(places), self._batch):
                batch = places[start : start + self._batch]
                drawn_cases = [self._take(number, slot, waiting) for slot, _ in batch]
                yield from [
                    self._item(drawn, member) for drawn, (_, member) in zip(drawn_cases, batch, strict=True)
                ]

    def _take(self, number: int, slot: int, waiting: dict[int, _Drawn]) -> _Drawn:
        """Twins are drawn together, and the later one waits for its place."""
        drawn = waiting.pop(slot, None)
        if drawn is None:
            drawn = self._draw(number, slot)
            if drawn[0].variant.twin:
                waiting[slot] = drawn
        return drawn

    def _order(self, number: int) -> list[tuple[int, int]]:
        last = self._last_order
        if last[0] != number:
            last = self._last_order = (number, self.blocks.order(number))
        return last[1]

    def _draw(self, number: int, slot: int) -> _Drawn:
        sampler, key = self.blocks.sampler(number, slot), b"%b%d.%d:" % (self.key, number, slot)
        draws = Draws(key)
        ids = draws.word(), draws.word(), draws.word()
        return sampler, key, ids, *sampler.draw(draws)

    def _item(self, drawn: _Drawn, member: int) -> Item:
        sampler, key, ids, cases, answers = drawn
        task_id, case, claim = f"{ids[member]:016x}", cases[member], sampler.claims[member]
        tags = self.rulebook.tags(case)
        return Item(
            self._render(case, task_id, key + b"style:"),
            {
                "id": task_id,
                "scenario": sampler.variant.scenario,
                "title": claim.title,
                "expected": answers[member],
                "exposes": [word.text for word in claim.exposes],
                "pair": f"{ids[2]:016x}" if len(cases) == 2 else None,
                "tags": tags if sampler.level is None else [level_tag(sampler.level), *tags],
            },
        )
