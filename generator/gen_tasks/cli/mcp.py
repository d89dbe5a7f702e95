import socket
from contextlib import ExitStack, suppress
from ipaddress import ip_address
from pathlib import Path

import click

from gen_tasks.adapters.mcp_session import McpSession
from gen_tasks.bundle.reader import Bundle
from gen_tasks.cli import options
from gen_tasks.cli.console import say
from gen_tasks.core.errors import UsageError, many
from gen_tasks.results.info import RunInfo
from gen_tasks.results.writer import RunWriter

_HOST, _PORT = "127.0.0.1", 8765


@click.command("mcp")
@click.argument("bundle", type=options.PATH)
@click.option(
    "--out", type=options.PATH, metavar="RUN", help="The run folder, new or to resume.  [default: under out/]"
)
@click.option("--model", default="mcp-client", show_default=True, metavar="NAME", help="The run's label.")
@click.option(
    "--rollouts", type=click.IntRange(min=1), default=1, metavar="N", help="Of each task.  [default: 1]"
)
@click.option("--http", is_flag=True, help="Serve streamable HTTP, not stdio.")
@click.option("--host", metavar="HOST", help=f"With --http.  [default: {_HOST}]")
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help=f"With --http; 0 for any.  [default: {_PORT}]"
)
def command(
    bundle: Path, out: Path | None, model: str, rollouts: int, http: bool, host: str | None, port: int | None
) -> None:
    """Serve a bundle's tasks and tools to MCP clients.

    Grades go to the run folder, never to the client. Repeat the command to resume.
    """
    if not http and (host is not None or port is not None):
        raise UsageError("--host and --port need --http")
    if not model.strip():
        raise UsageError("--model needs a name")
    from gen_tasks.adapters import mcp

    tasks = Bundle(bundle)
    out = out or Path("out", f"mcp-{tasks.digest[:8]}")
    info = RunInfo(model, options={"harness": "mcp"}, tasks=len(tasks), rollouts=rollouts)
    with ExitStack() as stack:
        address = host or _HOST, _PORT if port is None else port
        listener = stack.enter_context(mcp.listen(*address)) if http else None
        writer = stack.enter_context(RunWriter(out, tasks, info))
        server = mcp.make_server(McpSession(tasks, writer, rollouts), say)
        where = _announce(listener) if listener else "on stdio"
        # Ctrl-C is how a server ends, and each grade is on disk already.
        with suppress(KeyboardInterrupt):
            say(f"Serving {many(len(tasks), 'task')} {where}. Grades go to {out.absolute()}")
            if listener:
                mcp.serve_http(server, listener)
            else:
                mcp.serve_stdio(server)


def _announce(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if not ip_address(host).is_loopback:
        say("warning: there is no authentication, so whoever reaches this port can read tasks and submit")
    return f"at http://{f'[{host}]' if ':' in host else host}:{port}/mcp"
