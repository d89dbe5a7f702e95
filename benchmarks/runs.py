"""`run` and `grade` at scale, against a model server on loopback. Linux only.

concurrency   the CPU time of a request, and the seconds of a rollout of 4 turns at 2 s each
memory        peak memory for 20,000 tasks
"""

import asyncio
import sys
import tempfile
from multiprocessing import Process
from pathlib import Path
from socket import create_server, socket

import orjson
from scale import command, report

from gen_tasks import summarize

LATENCY, TURNS, ROLLOUTS = 2.0, 4, 1024


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while line := await reader.readline():
        if line.lower().startswith(b"content-length:"):
            length = int(line.split(b":")[1])
        elif line == b"\r\n":
            turn = (await reader.readexactly(length)).count(b'"role":"tool"')
            call = {"id": f"c{turn}", "function": {"name": "list_documents", "arguments": "{}"}}
            message = {"content": "{}"} if turn == TURNS - 1 else {"tool_calls": [call]}
            usage = {"prompt_tokens": 2000, "completion_tokens": 50, "cost": 0.001}
            body = orjson.dumps({"choices": [{"message": message}], "usage": usage})
            await asyncio.sleep(LATENCY)
            writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))
    writer.close()


def serve(listener: socket) -> None:
    async def forever() -> None:
        await (await asyncio.start_server(answer, sock=listener, backlog=1024)).serve_forever()

    asyncio.run(forever())


def concurrency(folder: Path) -> None:
    command("--count", ROLLOUTS, "--out", folder / "small")
    with create_server(("127.0.0.1", 0), backlog=1024) as listener:
        server = Process(target=serve, args=(listener,), daemon=True)
        server.start()
        model = ("--model", "m", "--base-url", f"http://127.0.0.1:{listener.getsockname()[1]}/v1")
        # A first command of one rollout gives the cost of starting, which is no request's.
        run = ("run", folder / "small", *model, "--rollouts", 1, "--out")
        start = command(*run, folder / "one", "--tasks", 1).cpu_seconds
        for width in (64, 512):
            cost = command(*run, folder / str(width), "--concurrency", width)
            each = (cost.cpu_seconds - start) / (ROLLOUTS * TURNS)
            seconds = summarize(folder / str(width)).mean_seconds
            print(f"--concurrency {width:<4}{each * 1000:8.2f} CPU ms a request{seconds:8.1f} s a rollout")
        server.terminate()


def memory(folder: Path) -> None:
    bundle, run = folder / "large", folder / "run"
    command("--count", 20_000, "--out", bundle)
    report("run --agent oracle", command("run", bundle, "--agent", "oracle", "--out", run))
    report("  the same again", command("run", bundle, "--agent", "oracle", "--out", run))
    report("grade RUN --out", command("grade", run, "--out", folder / "regraded"))
    report(
        "grade BUNDLE REPLIES --out",
        command("grade", bundle, run / "rollouts.jsonl", "--out", folder / "graded"),
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (concurrency, memory)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
