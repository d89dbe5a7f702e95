"""A formula as a tree. Python's `ast` parses the text, which is never compiled or run."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gen_tasks.core.errors import clip

MAX_LEVELS = 50
# A derived formula wraps one of the user's in a few more levels.
MAX_DERIVED_LEVELS = 100

ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"}
COMPARISONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_TESTS = {ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"}
_INFIX: dict[type, str] = dict([*ARITHMETIC.items(), *COMPARISONS.items(), *_TESTS.items()])
_INFIX |= {ast.And: "and", ast.Or: "or"}
_BINDING = {"if": 0, "or": 1, "and": 2, "not": 3, "+": 5, "-": 5, "*": 6, "/": 6, "//": 6, "%": 6, "minus": 7}
_BINDING |= dict.fromkeys((*COMPARISONS.values(), *_TESTS.values()), 4)
_ATOM = 8

_DECIMAL = re.compile(r"[0-9]{1,16}(\.[0-9]{0,24})?|\.[0-9]{1,24}")
_BARE_DATE = re.compile(r"""(?<!["'\w.-])[12][0-9]{3}-[01][0-9](-[0-3][0-9])?(?![\w.])""")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
WORDS = {"true": "True", "false": "False", "null": "None"}  # as YAML and JSON spell them
_ADVICE = {
    ast.Pow: "Write a power as a product",
    ast.Dict: "Use a table under 'references', or 'a if c else b'",
    ast.Lambda: "Use a comprehension",
    ast.Call: "There are no methods or dicts. Call a function, such as min(a, b), or use 'a if c else b'",
}


class FormulaError(Exception):
    """The cause and the remedy. The caller adds the file and the line."""


class Node(NamedTuple):
    """`value` is the text of a literal, or the name of a step, field, function or loop variable.

    The parts of "if" are the test and both branches; those of "for" are the item, the list and the filter.
    """

    op: str
    parts: tuple["Node", ...] = ()
    value: str = ""

    def __str__(self) -> str:
        return _text(self)

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def replaced(self, path: tuple[int, ...], new: "Node") -> "Node":
        if not path:
            return new
        parts = list(self.parts)
        parts[path[0]] = parts[path[0]].replaced(path[1:], new)
        return self._replace(parts=tuple(parts))


TRUE, FALSE, NONE = (Node("constant", (), word) for word in ("True", "False", "None"))


def number(text: object) -> Node:
    return Node("number", (), str(text))


def infix(left: Node, op: str, right: Node) -> Node:
    return Node(op, (left, right))


def call(function: str, *arguments: Node) -> Node:
    return Node("call", arguments, function)


def negated(node: Node) -> Node:
    if node.op == "not":
        return node.parts[0]
    opposite = {"is": "is not", "is not": "is", "in": "not in", "not in": "in"}.get(node.op)
    return node._replace(op=opposite) if opposite else Node("not", (node,))


def joined(op: str, nodes: Iterable[Node]) -> Node:
    """The `and` or the `or` of any number of conditions."""
    parts = tuple(nodes)
    return Node(op, parts) if len(parts) > 1 else parts[0] if parts else TRUE if op == "and" else FALSE


def strict(node: Node) -> Node:
    """The formula, made to fail on every missing field that it does not test with `is None`."""
    if node.op in ("is", "is not"):
        return node
    node = node._replace(parts=tuple(map(strict, node.parts)))
    return Node("present", (node,)) if node.op == "field" else node


def with_dates(text: str) -> str:
    """Read 2026-07-01 and 2026-07 as a date and a month, where Python would subtract."""
    return _BARE_DATE.sub(lambda found: f'{"date" if found[1] else "month"}("{found[0]}")', text)


def parse(text: str, levels: int = MAX_LEVELS) -> Node:
    line = re.sub("[\n\r\t\f]", " ", text).strip()
    if bare := _BARE_DATE.search(_QUOTED.sub("", line)):
        raise FormulaError(f"{bare[0]} would be a subtraction. Write {with_dates(bare[0])}")
    # Python would read `15% + x` as a remainder.
    if percentage := re.search(r"\b[0-9.]+%(?! *[\w(])", _QUOTED.sub("", line)):
        raise FormulaError(f"{percentage[0]} is no number. Write a percentage as a fraction, such as 0.15")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(line, mode="eval")
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    except (SyntaxError, ValueError) as error:
        if "too many nested" in str(error):
            raise _too_deep() from None
        raise FormulaError(f"cannot read the formula {clip(line)}. {_syntax_advice(line, error)}") from None
    if isinstance(tree.body, ast.Tuple) and (comma := re.search("[0-9]+,[0-9]+", line)):
        raise FormulaError(f"{comma[0]} is read as two numbers. Write a number like 1500.50")
    return _Converter(line.encode()).node(tree.body, levels)


def _too_deep() -> FormulaError:
    return FormulaError(f"the formula is over the limit of {MAX_LEVELS} levels. Split it into several steps")


def _syntax_advice(line: str, error: Exception) -> str:
    if not line:
        return "It is empty"
    if re.search(r"(?<![<>=!])=(?!=)", line):
        return "Compare with ==, <= or >="
    if line.count("(") > line.count(")"):
        return "Close its parentheses. In a YAML list in brackets, put quotes around a formula with a comma"
    if " if " in line and " else " not in line and " for " not in line:
        return "Write 'a if condition else b'"
    return f"Formulas are written as in Python ({getattr(error, 'msg', error)})"


class _Converter:
    def __init__(self, source: bytes) -> None:
        self._source = source

    def _segment(self, tree: ast.expr) -> str:
        return self._source[tree.col_offset : tree.end_col_offset].decode()

    def node(self, tree: ast.expr | None, levels: int) -> Node:
        if tree is None:
            return NONE
        if not levels:
            raise _too_deep()
        if isinstance(tree, ast.Constant):
            return self._literal(tree)
        if isinstance(tree, ast.Name):
            return Node("constant", (), WORDS[tree.id]) if tree.id in WORDS else Node("name", (), tree.id)
        if isinstance(tree, ast.Compare):
            sides = [self.node(side, levels - 1) for side in (tree.left, *tree.comparators)]
            links = zip(sides, tree.ops, sides[1:], strict=False)
            return joined("and", (infix(left, _INFIX[type(op)], right) for left, op, right in links))
        op, children, value = self._shape(tree)
        node = Node(op, tuple(self.node(child, levels - 1) for child in children), value)
        if isinstance(tree, ast.Call):
            named = (Node("keyword", (self.node(k.value, levels - 1),), k.arg or "") for k in tree.keywords)
            return call(value, *node.parts, *named)
        return node.parts[0] if op == "plus" else node

    def _literal(self, tree: ast.Constant) -> Node:
        if isinstance(tree.value, str) and tree.value.isprintable():
            return Node("text", (), tree.value)
        if tree.value is None or isinstance(tree.value, bool):
            return Node("constant", (), str(tree.value))
        # The text is used, since `ast` has made a float of it.
        text = self._segment(tree)
        if not _DECIMAL.fullmatch(text.replace("_", "")):
            raise FormulaError(
                f"{clip(text)} is neither plain text nor a number up to the limit of 10^15, such as 1500.50"
            )
        return number(text.replace("_", ""))

    def _shape(self, tree: ast.expr) -> tuple[str, Iterable[ast.expr | None], str]:
        match tree:
            case ast.BinOp(left, op, right) if type(op) in _INFIX:
                return _INFIX[type(op)], (left, right), ""
            case ast.BoolOp(joiner, values):
                return _INFIX[type(joiner)], values, ""
            case ast.UnaryOp(ast.Not() | ast.USub() | ast.UAdd() as sign, operand):
                return {ast.Not: "not", ast.USub: "minus"}.get(type(sign), "plus"), (operand,), ""
            case ast.IfExp(test, then, otherwise):
                return "if", (test, then, otherwise), ""
            case ast.Attribute(record, name):
                return "field", (record,), name
            case ast.Subscript(whole, ast.Slice(start, stop, step)):
                return "slice", (whole, start, stop, step), ""
            case ast.Subscript(whole, index):
                return "index", (whole, index), ""
            case ast.List(items) | ast.Tuple(items):
                return "list", items, ""
            case ast.Call(ast.Name(function), arguments):
                return "call", arguments, function
            case ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop]) if (
                isinstance(loop.target, ast.Name) and len(loop.ifs) <= 1 and not loop.is_async
            ):
                return "for", (item, loop.iter, *(loop.ifs or [ast.Constant(True)])), loop.target.id
        raise self._unsupported(tree)

    def _unsupported(self, tree: ast.expr) -> FormulaError:
        advice = _ADVICE.get(type(getattr(tree, "op", tree)), "See the manual for what formulas can hold")
        if isinstance(tree, ast.ListComp | ast.GeneratorExp):
            advice = (
                "A comprehension has one 'for' with one name, and at most one 'if'. Put one inside another, "
                "or pair two lists by position: a[i] * b[i] for i in range(len(a))"
            )
        return FormulaError(f"{clip(self._segment(tree))} is not allowed in a formula. {advice}")


def _text(node: Node, at_least: int = 0) -> str:
    """In parentheses if the node binds less tightly than `at_least`."""
    op, parts, _ = node
    binding = _BINDING.get(op, _ATOM)
    if op == "if":
        text = f"{_text(parts[1], 1)} if {_text(parts[0], 1)} else {_text(parts[2])}"
    elif op in ("not", "minus"):
        text = ("not " if op == "not" else "-") + _text(parts[0], binding)
    elif op in _BINDING:
        # Arithmetic groups to the left. Comparisons side by side would read as a chain.
        first = _text(parts[0], binding + (op not in ARITHMETIC.values()))
        text = f" {op} ".join([first, *(_text(part, binding + 1) for part in parts[1:])])
    else:
        return _atom(node)
    return f"({text})" if binding < at_least else text


def _atom(node: Node) -> str:
    op, parts, value = node
    match op:
        case "text":
            return repr(value) if '"' in value or "\\" in value else f'"{value}"'
        case "field":
            return f"{_text(parts[0], _ATOM)}.{value}"
        case "index" | "slice":
            inside = ":".join("" if part == NONE and op == "slice" else _text(part) for part in parts[1:])
            return f"{_text(parts[0], _ATOM)}[{inside.removesuffix(':')}]"
        case "list":
            return f"[{', '.join(map(_text, parts))}]"
        case "for":
            only = "" if parts[2] == TRUE else f" if {_text(parts[2], 1)}"
            return f"[{_text(parts[0])} for {value} in {_text(parts[1], 1)}{only}]"
        case "present":
            return _atom(parts[0])
        case "keyword":
            return f"{value}={_text(parts[0])}"
        case "call":
            inside = ", ".join(map(_text, parts))
            is_generator = value not in ("len", "sorted") and [part.op for part in parts] == ["for"]
            return f"{value}({inside[1:-1] if is_generator else inside})"
    return value
