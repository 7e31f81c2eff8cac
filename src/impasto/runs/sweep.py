"""A sweep: every episode that some plans ask for, checked before any money is spent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from impasto.core.agent import AgentFactory
from impasto.errors import InputError, suggest
from impasto.runs.factories import find_factory
from impasto.runs.job import Job, jobs_of
from impasto.runs.plan import Plan
from impasto.runs.tasks import tasks_of
from impasto.scoring.grading import automatic_metrics, find_metric

MAX_EPISODES = 1_000_000


@dataclass
class Sweep:
    plan: Plan
    """The first plan, whose folder and caps hold for all."""
    jobs: list[Job]
    factories: dict[str, AgentFactory]
    missing: list[str]
    """A sentence for each task that could not be had."""

    @classmethod
    def of(cls, plans: Sequence[Plan]) -> "Sweep":
        """Plans that ask for the same episode, as a batch file's entries may, are its repeats."""
        first = plans[0]
        if first.out.exists() and not first.out.is_dir():
            raise InputError(f"{first.out} is a file; --out needs a folder.")
        for name in first.metrics:
            find_metric(name)
        sweep, asked = cls(first, [], {}, []), Counter[str]()
        jobs: dict[str, Job] = {}
        for plan in plans:
            for agent in plan.agents:
                if (key := agent.model_dump_json()) not in sweep.factories:
                    sweep.factories[key] = find_factory(agent)
            factories = [sweep.factories[agent.model_dump_json()] for agent in plan.agents]
            tasks = tasks_of(plan, sweep.missing.append)
            if len(tasks) * len(factories) * plan.repeats > MAX_EPISODES:
                raise InputError(f"A run may have at most {MAX_EPISODES:,} episodes.")
            done = asked[plan.model_dump_json()]
            asked[plan.model_dump_json()] += plan.repeats
            for job in jobs_of(
                tasks, factories, range(done + 1, done + plan.repeats + 1), first.out
            ):
                other = jobs.setdefault(job.spec.id, job)
                if other.agent.base_url != job.agent.base_url:
                    raise InputError(f"Two servers offer {job.agent.name}; give each a `label`.")
        sweep.jobs, sweep.missing = list(jobs.values()), list(dict.fromkeys(sweep.missing))
        if not sweep.jobs and not sweep.missing:
            raise InputError("No task matches, so there is nothing to draw.")
        sweep._check_concurrency()
        return sweep

    @property
    def metrics(self) -> list[str]:
        return list(dict.fromkeys([*automatic_metrics(), *self.plan.metrics]))

    def factory(self, job: Job) -> AgentFactory:
        return self.factories[job.agent.model_dump_json()]

    def concurrency(self, factory: AgentFactory) -> int:
        chosen = self.plan.concurrency
        limit = chosen.get(factory.spec.kind) if isinstance(chosen, dict) else chosen
        return limit or factory.concurrency

    def check_prices(self, jobs: Sequence[Job]) -> None:
        if self.plan.max_cost is None and self.plan.max_episode_cost is None:
            return
        for job in {job.agent.model_dump_json(): job for job in jobs}.values():
            if self.factory(job).estimate(job.task) is None:
                raise InputError(
                    f"The price of {job.agent.name} is unknown, so its cost cannot be capped; "
                    "give it with --price INPUT,OUTPUT in dollars for a million tokens."
                )

    def _check_concurrency(self) -> None:
        kinds = {factory.spec.kind for factory in self.factories.values()}
        chosen = self.plan.concurrency
        for kind in chosen.keys() - kinds if isinstance(chosen, dict) else ():
            hint = suggest(kind, kinds)
            raise InputError(
                f"The concurrency is set for {kind!r}, which is not in the run; {hint}"
            )


def shard_of(jobs: list[Job], text: str | None) -> list[Job]:
    """Shard I of N, counted from 1. Its episodes follow from their ids alone.

    Every machine then agrees, even one that could not fetch some task.
    """
    if text is None:
        return jobs
    index, _, count = (part.strip() for part in text.partition("/"))
    if not (index.isdecimal() and count.isdecimal() and int(index) <= int(count) > 0):
        raise InputError(f"--shard must be I/N with I from 1 to N, such as 2/8, not {text!r}.")
    # Job arrays that count from 0 work too: shard 0 is shard N.
    return [job for job in jobs if int(job.spec.id, 16) % int(count) == int(index) % int(count)]
