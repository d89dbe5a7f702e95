"""The tools of one task. They are given the task alone, so no call can reach an answer."""

import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from gen_tasks.core.errors import clip, unknown
from gen_tasks.core.jsontext import STRICT, to_text
from gen_tasks.core.records import Json, Task
from gen_tasks.task_types.calculator import calculate
from gen_tasks.task_types.exact import CalculatorError

PAGE_SIZE = 20


class _BadCall(Exception):
    """The message tells the model how to mend its call."""


def _spec(name: str, description: str, **parameters: Json) -> Json:
    required = [key for key, schema in parameters.items() if "default" not in schema]
    schema = {"type": "object", "properties": parameters, "required": required, "additionalProperties": False}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}


def tool_specs(rows: list[str], searchable: bool) -> list[Json]:
    """The tools in OpenAI's function format. `rows` are the names of the task's reference rows, if known."""
    row: Json = {"type": "string", "description": "The name of the row."}
    specs = [
        _spec("list_documents", "List the id and kind of every document of this case."),
        _spec(
            "read_document",
            "Read one document of this case.",
            document_id={"type": "string", "description": "An id from list_documents."},
        ),
        _spec(
            "lookup_reference",
            "Get one reference row of this case: the months that it covers, and its rates and limits.",
            reference={**row, "enum": rows} if rows else row,
        ),
        _spec(
            "calculate",
            "Do exact decimal arithmetic, and get the value of every line. Names last for one call only.",
            program={
                "type": "string",
                "description": "One `name = expression` or bare expression a line. Use numbers, earlier "
                "names, + - * /, parentheses, min, max, abs, round(x, n) (half up), round_even(x, n) and "
                "round_down(x, n) (toward zero).",
            },
        ),
    ]
    if searchable:
        specs.append(
            _spec(
                "search_documents",
                f"Get the documents that contain a text, in full, {PAGE_SIZE} a page.",
                text={"type": "string", "description": "Case is ignored. Empty text matches every document."},
                page={"type": "integer", "description": "Which page of matches, from 1.", "default": 1},
            )
        )
    return specs


class Toolbox:
    """Stateless: it counts nothing and records nothing. `Episode` does both."""

    def __init__(self, task: Task, searchable: bool) -> None:
        self._documents = {document["id"]: document for document in task["documents"]}
        self._rows = {row["reference"]: row for row in task["references"]}
        self._searchable = searchable
        self.specs = tool_specs(list(self._rows), searchable)
        self._schemas = {spec["function"]["name"]: spec["function"]["parameters"] for spec in self.specs}

    def call(self, name: str, arguments: object = None) -> str:
        """A tool's result as JSON text. `arguments` is an object, or its JSON text as a model wrote it."""
        try:
            if name not in self._schemas:
                raise _BadCall(unknown("tool", name, self._schemas))
            checked = _check(name, _decode(arguments), self._schemas[name])
            return to_text(getattr(self, f"_{name}")(**checked))
        except (_BadCall, CalculatorError) as error:
            return to_text({"error": str(error)})

    def _list_documents(self) -> list[Json]:
        return [{"id": id_, "kind": document["kind"]} for id_, document in self._documents.items()]

    def _read_document(self, document_id: str) -> Json:
        if document_id not in self._documents:
            finders = "list_documents" + (", or search_documents for a ref" if self._searchable else "")
            raise _BadCall(f"no document has the id {clip(document_id)}. Use an id from {finders}")
        return {key: value for key, value in self._documents[document_id].items() if key != "id"}

    def _lookup_reference(self, reference: str) -> Json:
        if reference not in self._rows:
            raise _BadCall(unknown("reference", reference, self._rows))
        return self._rows[reference]

    def _calculate(self, program: str) -> Json:
        return {"results": calculate(program)}

    def _search_documents(self, text: str, page: int = 1) -> Json:
        wanted = _fold(text)
        matches = [self._documents[id_] for id_, content in self._contents.items() if wanted in content]
        pages = max(-(-len(matches) // PAGE_SIZE), 1)
        if not 1 <= page <= pages:
            raise _BadCall(f"page must be from 1 to {pages} for this text")
        documents = matches[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        return {"matches": len(matches), "page": page, "pages": pages, "documents": documents}

    @cached_property
    def _contents(self) -> dict[str, str]:
        return {id_: "\n".join(map(_fold, _texts(document))) for id_, document in self._documents.items()}


def _decode(arguments: object) -> object:
    if not isinstance(arguments, str):
        return {} if arguments is None else arguments
    try:
        return STRICT.decode(arguments) if arguments.strip() else {}
    except (ValueError, RecursionError) as error:
        cause = "nested too deeply" if isinstance(error, RecursionError) else error
        raise _BadCall(f"the arguments are not valid JSON ({cause}). Send one JSON object") from None


def _check(tool: str, arguments: object, schema: Json) -> Json:
    parameters = schema["properties"]
    if not isinstance(arguments, dict):
        example = to_text(dict.fromkeys(schema["required"], "..."))
        raise _BadCall(f"the arguments must be a JSON object, such as {example}")
    for key, value in arguments.items():
        if key not in parameters:
            raise _BadCall(f"{tool}: {unknown('argument', str(key), parameters)}")
        kind = parameters[key]["type"]
        if type(value) is not (str if kind == "string" else int):
            raise _BadCall(f"{tool}: {key} must be a JSON {kind}")
    for key in schema["required"]:
        if key not in arguments:
            raise _BadCall(f"{tool} needs the argument {key!r}. {parameters[key]['description']}")
    return arguments


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
    else:
        yield value if isinstance(value, str) else to_text(value)


def _fold(text: str) -> str:
    """The same for texts that differ only in case, spacing or how accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
