import pytest

from gen_tasks.core.errors import UsageError
from gen_tasks.gym.agents import scripted_agent
from gen_tasks.results.stats.summary import summarize
from gen_tasks.rulebooks import get_rulebook
from gen_tasks.runner.loop import RunOptions, run_agent
from gen_tasks.suite.suite import Suite

MONTHLY = get_rulebook("monthly")
ANNUAL = get_rulebook("annual")


@pytest.fixture(scope="module")
def office():
    return Suite(7, 100, style="office")


def statuses(tasks, agent, **options):
    return summarize(run_agent(tasks, agent, RunOptions(**options))).statuses


@pytest.mark.parametrize("mode", ["tools", "inline"])
def test_the_oracle_passes_everything(bundle, office, annual, mode):
    for tasks in (bundle, office, annual):
        assert statuses(tasks, "oracle", mode=mode) == {"passed": len(tasks)}


@pytest.mark.slow
def test_the_oracle_passes_ten_thousand_tasks():
    assert statuses(Suite(7, 10_000), "oracle") == {"passed": 10_000}


def test_the_oracle_gets_its_figures_from_the_calculator(bundle):
    payslips = [r for r in run_agent(bundle, "oracle").rollouts if r["given"]["decision"] == "calculate"]
    assert payslips
    for rollout in payslips:
        assert f'"net_pay":"{rollout["given"]["net_pay"]}"' in rollout["transcript"][-2]["content"]


@pytest.mark.parametrize("agent", ["always-clarify", "always-calculate", "empty"])
def test_blind_agents_read_nothing_and_score_below_zero(bundle, annual, agent):
    for tasks in (bundle, annual):
        summary = summarize(run_agent(tasks, agent))
        assert summary.scripted
        assert summary.mean_tool_calls == 0
        assert summary.overall.score.value < 0
        assert ("malformed" in summary.statuses) == (agent == "empty")


def assert_diagnosed(tasks, mistake):
    run = run_agent(tasks, f"mistake:{mistake}")
    failed = {rollout["task"] for rollout in run.rollouts if rollout["status"] != "passed"}
    assert failed
    assert failed == {rollout["task"] for rollout in run.rollouts if mistake in rollout["mistakes"]}
    assert failed >= {number for number, answer in run.answers.items() if mistake in answer["exposes"]}


@pytest.mark.parametrize("mistake", MONTHLY.mistakes)
def test_each_monthly_mistake_is_diagnosed_as_itself(bundle, office, mistake):
    assert_diagnosed(office if MONTHLY.mistakes[mistake].office_only else bundle, mistake)


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    return Suite(7, 100, rulebook="annual").write(tmp_path_factory.mktemp("ladder") / "bundle")


@pytest.mark.slow
@pytest.mark.parametrize(
    "mistake", [name for name, about in ANNUAL.mistakes.items() if not about.office_only]
)
def test_each_annual_mistake_is_diagnosed_as_itself(ladder, mistake):
    def exposes(item):
        return ANNUAL.solve(ANNUAL.read(item.task), mistake) != item.answer["expected"]

    item = next(filter(exposes, ladder))
    assert_diagnosed(OneTask(ladder, item), mistake)


class OneTask(list):
    def __init__(self, tasks, item):
        super().__init__([item])
        self.rulebook, self.rulebook_text = tasks.rulebook, tasks.rulebook_text


@pytest.mark.parametrize(("name", "hint"), [("orcale", "'oracle'"), ("mistake:ignore-caps", "'ignore-cap'")])
def test_an_unknown_agent_gets_the_nearest_name(name, hint):
    with pytest.raises(UsageError, match=hint):
        scripted_agent(name, MONTHLY)
