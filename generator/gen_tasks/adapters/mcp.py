"""An `McpSession` as an MCP server, over stdio or streamable HTTP."""

import asyncio
import socket
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread

from gen_tasks.adapters.mcp_session import INSTRUCTIONS, McpSession, Refusal
from gen_tasks.core.errors import GenTasksError, clip, needs
from gen_tasks.core.version import VERSION

with needs("mcp"):
    import uvicorn
    from mcp import types
    from mcp.server.context import ServerRequestContext
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server


def make_server(session: McpSession, warn: Callable[[str], None]) -> Server:
    """The low-level server, since the session has its own schemas and checks. `warn` reaches the operator."""
    tools = [
        types.Tool(
            name=name,
            description=function["description"],
            input_schema=function["parameters"],
            annotations=_annotations(name),
        )
        for name, function in session.functions.items()
    ]

    async def list_tools(context: ServerRequestContext, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    # It never awaits, so the calls of several clients cannot interleave.
    async def call_tool(
        context: ServerRequestContext, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            text = session.call(params.name, params.arguments or {})
            failed = text.startswith('{"error":')  # A bad call's advice is the same as in `gen-tasks run`.
        except Refusal as refusal:
            text, failed = str(refusal), True
        except GenTasksError as error:
            # The client must not see this message, which may quote a path or an answer.
            warn(f"error: {error}")
            text, failed = "the server failed, and has told its operator why. Try the call again", True
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)

    return Server(
        "gen-tasks",
        version=VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _annotations(name: str) -> types.ToolAnnotations:
    """Without these, a client must assume that each tool can destroy things, and asks before every call."""
    read_only = name not in ("start_task", "submit")
    return types.ToolAnnotations(read_only_hint=read_only, destructive_hint=False, open_world_hint=False)


def serve_stdio(server: Server) -> None:
    async def serve() -> None:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    def run() -> None:
        try:
            ended.set_result(asyncio.run(serve()))
        except BaseException as error:
            ended.set_exception(error)

    # A read of standard input cannot be cancelled, so in the main thread it would outlast Ctrl-C and SIGTERM.
    ended: Future[None] = Future()
    Thread(target=run, daemon=True).start()
    ended.result()


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise GenTasksError(f"cannot listen on {clip(host)}, port {port}: {cause}") from None


def serve_http(server: Server, listener: socket.socket) -> None:
    # Given a loopback host, the app checks the Host header, which prevents DNS rebinding.
    app = server.streamable_http_app(host=listener.getsockname()[0], stateless_http=True, json_response=True)
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run(sockets=[listener])
