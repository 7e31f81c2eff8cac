"""A sweep: every episode that some plans ask for, checked before any money is spent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from impasto.core.agent import AgentFactory
from impasto.core.episode import Episode
from impasto.core.events import Result
from impasto.core.spec import Spec
from impasto.core.stored import StoredEpisodes
from impasto.errors import InputError, suggest
from impasto.files import read_text
from impasto.runs.agent_settings import check_keys
from impasto.runs.factories import find_factory
from impasto.runs.job import Job
from impasto.runs.plan import Plan
from impasto.runs.tasks import tasks_of
from impasto.scoring.grading import chosen_metrics

MAX_EPISODES = 1_000_000
MAX_INSTRUCTIONS_BYTES = 200_000


@dataclass
class Sweep:
    plan: Plan
    """The first plan, whose folder, metrics and caps hold for all."""
    metrics: list[str]
    jobs: list[Job] = field(default_factory=list)
    factories: dict[str, AgentFactory] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    """A sentence for each task that could not be had."""
    _stored: dict[str, Episode] = field(default_factory=dict)
    _estimates: dict[Any, float | None] = field(default_factory=dict)

    @classmethod
    def of(cls, plans: Sequence[Plan]) -> "Sweep":
        """Plans that ask for the same episode, as a batch file's entries may, are its repeats."""
        first = plans[0]
        if first.out.exists() and not first.out.is_dir():
            raise InputError(f"{first.out} is a file; --out needs a folder.")
        check_keys([agent for plan in plans for agent in plan.agents])
        sweep, asked = cls(first, chosen_metrics(first.metrics, first.no_metrics)), Counter[str]()
        jobs: dict[str, Job] = {}
        for plan in plans:
            done = asked[plan.model_dump_json()]
            asked[plan.model_dump_json()] += plan.repeats
            for job in sweep._jobs_of(plan, range(done + 1, done + plan.repeats + 1)):
                other = jobs.setdefault(job.spec.id, job)
                if other.agent.base_url != job.agent.base_url:
                    raise InputError(f"Two servers offer {job.agent.name}; give each a `label`.")
        sweep.missing = list(dict.fromkeys(sweep.missing))
        if not jobs and not sweep.missing:
            raise InputError("No task matches, so there is nothing to draw.")
        sweep._match_stored(list(jobs.values()))
        sweep._check_concurrency()
        return sweep

    def factory(self, job: Job) -> AgentFactory:
        return self.factories[job.agent.model_dump_json()]

    def stored(self, job: Job) -> Episode | None:
        """The job's episode as it stood when the sweep was planned."""
        return self._stored.get(job.spec.id)

    def result(self, job: Job) -> Result:
        episode = self.stored(job)
        try:
            return episode.result if episode else Result()
        except InputError:
            return Result()

    def estimate(self, job: Job) -> float | None:
        """In dollars, as if the whole budget were used. None if the price is unknown."""
        task, spec = job.task, job.spec
        key = (
            job.agent.model_dump_json(),
            task.medium,
            task.budget,
            task.is_question,
            str(spec.options),
        )
        if key not in self._estimates:
            self._estimates[key] = self.factory(job).estimate(task)
        return self._estimates[key]

    def concurrency(self, factory: AgentFactory) -> int:
        chosen = self.plan.concurrency
        limit = chosen.get(factory.spec.kind) if isinstance(chosen, dict) else chosen
        return limit or factory.concurrency

    def _jobs_of(self, plan: Plan, repeats: range) -> Iterator[Job]:
        """Agents take turns on each task, so that a run that is cut short still compares them."""
        for agent in plan.agents:
            if (key := agent.model_dump_json()) not in self.factories:
                self.factories[key] = find_factory(agent)
        factories = [self.factories[agent.model_dump_json()] for agent in plan.agents]
        files = [(p.name, read_text(p, MAX_INSTRUCTIONS_BYTES).strip()) for p in plan.instructions]
        tasks = tasks_of(plan, self.missing.append)
        if len(tasks) * len(factories) * len(files or [0]) * len(repeats) > MAX_EPISODES:
            raise InputError(f"A run may have at most {MAX_EPISODES:,} episodes.")
        firsts = []
        for task, factory, (name, text) in product(tasks, factories, files or [("", "")]):
            spec = Spec.of(task, factory.identity(task), instructions=text)
            spec = spec.model_copy(update={"instructions_file": name}) if text else spec
            firsts.append((task, factory.spec, spec))
        out = self.plan.out.absolute()
        for repeat, (task, agent, first) in product(repeats, firsts):
            spec = first if repeat == 1 else first.repeated(repeat)
            yield Job(task, agent, spec, spec.folder_in(out))

    def _match_stored(self, jobs: list[Job]) -> None:
        stored, planned = StoredEpisodes(self.plan.out), frozenset(job.folder for job in jobs)
        for job in jobs:
            episode = stored.match(job.spec, planned)
            if episode and (episode.spec.has_harness_of(job.spec) or not self.plan.redo_outdated):
                self._stored[job.spec.id] = episode
                job = replace(job, folder=episode.folder)
            self.jobs.append(job)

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
