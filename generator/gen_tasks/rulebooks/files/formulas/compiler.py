"""From a formula's tree to a checked `Term`."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from itertools import count
from operator import itemgetter

from gen_tasks.core.errors import clip, unknown
from gen_tasks.rulebooks.files.formulas.evaluation import MAX_OPERATIONS, Fact, Term
from gen_tasks.rulebooks.files.formulas.functions import each_item, items_of
from gen_tasks.rulebooks.files.formulas.operators import OPERATORS
from gen_tasks.rulebooks.files.formulas.syntax import FormulaError, Node
from gen_tasks.rulebooks.files.formulas.values import Type

Scope = Mapping[str, Term]
_MAX_NESTED_LISTS = 5

# Each comprehension has its own key, so a step that is worked out in mid-loop cannot overwrite its item.
_variables = count(1)


def named(name: str, kind: Type, reads: frozenset[Fact] = frozenset(), key: int = 0) -> Term:
    """What a name in a formula stands for."""
    return Term(Node("name", (), name), kind, itemgetter(key or name), reads=reads, variable=key)


def free_names(node: Node) -> Iterator[str]:
    """The names that a formula takes from outside."""
    if node.op == "name":
        yield node.value
    for index, part in enumerate(node.parts):
        bound = node.value if node.op == "for" and index != 1 else None
        yield from (name for name in free_names(part) if name != bound)


def compile_formula(node: Node, scope: Scope) -> Term:
    if node.op == "name":
        if node.value not in scope:
            raise FormulaError(unknown("name", node.value, scope, _advice_on_name(node.value, scope)))
        return scope[node.value]
    variable = 0
    if node.op == "for":
        source, variable = compile_formula(node.parts[1], scope), next(_variables)
        item = named(node.value, items_of(source)[0], source.reads, variable)
        inner = ChainMap({node.value: item}, scope)  # type: ignore[arg-type]
        parts = compile_formula(node.parts[0], inner), source, compile_formula(node.parts[2], inner)
        each = each_item(parts, variable)
        term = Term(node, Type("list", parts[0].type), lambda run: list(each(run)), parts, variable=variable)
    else:
        compiled = tuple(compile_formula(part, scope) for part in node.parts)
        try:
            term = Term(node, *OPERATORS[node.op](node, compiled), compiled)
        except FormulaError as error:
            raise FormulaError(f"in {clip(str(node))}: {error}") from None
    return _measured(term)


def _measured(term: Term) -> Term:
    for part in term.parts:
        term.reads |= part.reads
        term.size += part.size
        term.height = max(term.height, part.height + 1)
    if term.node.op == "field":
        term.reads |= {(source, term.node.value) for source in term.parts[0].type.sources}
    if term.node.op in ("==", "!=", "in", "not in"):
        record = term.parts[0].type  # Equal records are equal in every field.
        term.reads |= {(source, name) for source in record.sources for name in record.fields}
    if term.size > MAX_OPERATIONS:
        raise FormulaError(f"the formula is over the limit of {MAX_OPERATIONS:,} operations a case")
    inner: Type | None = term.type
    for _ in range(_MAX_NESTED_LISTS + 1):
        inner = inner and inner.item
    if inner:
        raise FormulaError(f"lists are nested past the limit of {_MAX_NESTED_LISTS} levels")
    return term


def _advice_on_name(name: str, scope: Scope) -> str:
    for owner, term in scope.items():
        if name in term.type.fields:
            return f"For the field of that name, write {owner}.{name}."
    return f'''If it is text, write "{name}", or \'"{name}"\' at the start of a formula.'''
