"""Tools in general: their specs for a model, and the checking of its calls."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from gen_tasks.core.chat import FunctionSpec, ToolSpec
from gen_tasks.core.errors import unknown
from gen_tasks.core.jsontext import STRICT, to_text
from gen_tasks.core.records import Json


class BadCall(Exception):
    """The message tells the model how to correct its call."""


class Tool(NamedTuple):
    name: str
    description: str
    parameters: dict[str, Json]  # the schema of each. One without a `default` is required.
    run: Callable[..., object]  # takes the arguments by name, and returns JSON or raises `BadCall`

    @property
    def required(self) -> list[str]:
        return [name for name, schema in self.parameters.items() if "default" not in schema]

    @property
    def spec(self) -> ToolSpec:
        # Copied, because an agent may edit its specs to suit a server, and episodes share some tools.
        properties = {name: dict(schema) for name, schema in self.parameters.items()}
        function = function_spec(self.name, self.description, properties, self.required)
        return {"type": "function", "function": function}


def function_spec(name: str, description: str, properties: Json, required: list[str]) -> FunctionSpec:
    schema = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
    return {"name": name, "description": description, "parameters": schema}


def text_parameter(description: str) -> Json:
    return {"type": "string", "description": description}


class Toolbox:
    """Answers calls. It neither counts nor records them: `Episode` does both."""

    def __init__(self, tools: Iterable[Tool]) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self.specs = [tool.spec for tool in self._tools.values()]

    def call(self, name: str, arguments: object = None) -> str:
        """A tool's result as JSON text. `arguments` is an object, or its JSON text as a model wrote it."""
        try:
            if not self._tools:
                raise BadCall("there are no tools here. All that you need is in the prompt")
            if name not in self._tools:
                raise BadCall(unknown("tool", name, self._tools))
            tool = self._tools[name]
            return to_text(tool.run(**_check(tool, _decode(arguments))))
        except BadCall as error:
            return to_text({"error": str(error)})


def _decode(arguments: object) -> object:
    if not isinstance(arguments, str):
        return {} if arguments is None else arguments
    try:
        return STRICT.decode(arguments) if arguments.strip() else {}
    except (ValueError, RecursionError) as error:
        cause = "nested too deeply" if isinstance(error, RecursionError) else error
        raise BadCall(f"the arguments are not valid JSON ({cause}). Send one JSON object") from None


def _check(tool: Tool, arguments: object) -> Json:
    parameters = tool.parameters
    if not isinstance(arguments, dict):
        example = to_text(dict.fromkeys(tool.required, "..."))
        raise BadCall(f"the arguments must be a JSON object, such as {example}")
    for key, value in arguments.items():
        if key not in parameters:
            raise BadCall(f"{tool.name}: {unknown('argument', str(key), parameters)}")
        kind = parameters[key]["type"]
        if type(value) is not (str if kind == "string" else int):
            raise BadCall(f"{tool.name}: {key} must be a JSON {kind}")
    for key in tool.required:
        if key not in arguments:
            raise BadCall(f"{tool.name} needs the argument {key!r}. {parameters[key]['description']}")
    return arguments
