"""A program written against release 1, from its manual. It runs in an empty folder. Never edit it."""

import json
import logging
import pickle
from decimal import Decimal
from pathlib import Path

import gen_tasks
from gen_tasks import Bundle, Episode, Run, RunInfo, RunOptions, Suite, TaskStream
from gen_tasks.adapters.trl import payroll_environment, payroll_reward
from gen_tasks.adapters.verl import compute_score

seen = {}

# Suites and bundles
suite = Suite(seed=7, count=1_000_000)
task, answer = suite[123_456]
rulebook = suite.rulebook
case = rulebook.read(task)
seen["far task"] = [task, answer, rulebook.name, rulebook.solve(case), rulebook.solve(case, "flat-tax")]
seen["clauses"] = [step.clause for step in rulebook.explain(case) if step.text]
seen["flat-tax"] = rulebook.mistakes["flat-tax"].summary
bundle = Suite(seed=7, count=100).write("suite")
seen["found"] = bundle.find(19)
seen["counts"] = pickle.loads(pickle.dumps(bundle)).manifest["counts"]
seen["faults"] = gen_tasks.validate(bundle)
audit = gen_tasks.audit(bundle)
seen["audit"] = [[check["name"], check["status"], check["value"]] for check in audit["bundles"][0]["checks"]]
shards = [Suite(7, 100).write(f"shard{number}", shard=(number, 2)) for number in (1, 2)]
seen["merged"] = gen_tasks.merge(shards, "merged").manifest["files"]
seen["regenerated"] = gen_tasks.regenerate(bundle, "again").manifest["files"]
splits = gen_tasks.write_splits(7, {"train": 5, "heldout": 3}, "splits", secret="sixteen letters or more")
seen["splits"] = {name: [item.task["id"] for item in part] for name, part in splits.items()}
seen["scenario"] = gen_tasks.list_scenarios("annual")[0]
seen["mistake"] = gen_tasks.list_mistakes("annual")[0]
Path("cases.csv").write_text("gross_pay,payroll_month\n4500.10,2026-03\n", encoding="utf-8")
seen["imported"] = gen_tasks.import_cases("cases.csv", "imported")[0]
try:
    Bundle("nowhere")
except gen_tasks.GenTasksError as error:
    seen["error"] = "nowhere" in str(error)

# Episodes and grades
episode = Episode(task, rulebook, suite.rulebook_text)
seen["tools"] = episode.tools
seen["documents"] = episode.call("list_documents")
episode.step({"role": "assistant", "content": "{}"})
seen["episode"] = [episode.over, episode.reply, episode.turns, episode.limits, episode.transcript]
wrong = json.dumps(rulebook.solve(case, "wrong-row"))
seen["grade"] = gen_tasks.grade_reply(rulebook, suite[123_456], f"```json\n{wrong}\n```")
annual = Suite(7, 3, rulebook="annual", levels=[4], style="office")
episode = Episode(annual[0].task, annual.rulebook, annual.rulebook_text, max_turns=5)
seen["annual episode"] = [
    episode.tools,
    episode.limits,
    episode.call("search_documents", {"text": "none such"}),
]


# Runs
def cautious(episode):
    documents = json.loads(episode.call("list_documents"))
    reason = "CONFLICTING_GROSS_PAY" if len(documents) > 1 else "MISSING_GROSS_PAY"
    return {"decision": "clarify", "reason_code": reason, "clauses": ["R7"]}


class Notes(logging.Handler):
    def emit(self, record):
        seen["resumed"] = "Resuming" in record.getMessage()


logging.getLogger("gen_tasks.runner").addHandler(Notes())
logging.getLogger("gen_tasks.runner").setLevel(logging.INFO)
gen_tasks.run_agent(bundle, cautious, RunOptions(tasks=10), out="run")
run = gen_tasks.run_agent(bundle, cautious, RunOptions(rollouts=2, tasks=20), out="run")
summary = gen_tasks.summarize("run")
seen["summary"] = [summary.model, summary.overall.score.value, summary.statuses, summary.pass_k]
seen["transcript"] = Run.open("run").rollouts[0]["transcript"]
seen["mistaken"] = gen_tasks.summarize(gen_tasks.run_agent(annual, "mistake:wrong-row")).mistakes
lines = [{"id": item.task["id"], "reply": json.dumps(item.answer["expected"])} for item in bundle[:5]]
graded = Run(RunInfo("elsewhere"), bundle, gen_tasks.grade_replies(bundle, lines)).save("graded")
seen["graded"] = [rollout["score"] for rollout in graded.regraded().rollouts]
seen["report"] = gen_tasks.write_report([run, graded], "site").as_posix()
endpoint = gen_tasks.Endpoint("http://127.0.0.1:9/v1")  # never called
prices = gen_tasks.Prices(Decimal(1), Decimal(2))
with (
    gen_tasks.ModelAgent("m", endpoint, {"temperature": 0.7}, prices=prices) as agent,
    gen_tasks.ModelJudge("j", endpoint, rulebook) as judge,
):
    seen["names"] = [agent.name, judge.name]

# Exports, the stream and the trainers
for form in ("hf", "sft", "verl"):
    index = gen_tasks.export(splits["train"], form, form)
    seen[f"{form} part"] = {key: index["parts"][0][key] for key in ("split", "file", "tasks", "answers")}
seen["export is still a function"] = callable(gen_tasks.export)
row, _, verl_row = (
    json.loads(Path(form, "train.jsonl").read_bytes().splitlines()[0]) for form in ("hf", "sft", "verl")
)
environment = pickle.loads(pickle.dumps(payroll_environment("monthly")))()
seen["trl"] = [environment.reset(**row), environment.list_documents(), environment.calculate("1 + 1")]
reply = json.dumps(splits["train"][0].answer["expected"])
seen["trl reward"] = payroll_reward([reply], **{name: [value] for name, value in row.items()})
truth = verl_row["reward_model"]["ground_truth"]
seen["verl reward"] = compute_score(verl_row["data_source"], reply, truth, verl_row["extra_info"])
stream = TaskStream(seed=7, rulebook="annual", levels=[1])
stream.set_mix(levels=[1, 2], scenarios={next(stream).answer["scenario"]: 0.7})
seen["stream"] = next(TaskStream.resume(json.loads(json.dumps(stream.state())))).task["id"]

print(json.dumps(seen, indent=1))
