"""The demo's sweeps, which need no key and no network."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from impasto.core.agent_spec import AgentSpec
from impasto.core.suite import Selection, Suite
from impasto.core.task import Task, file_task
from impasto.media.code.examples import example_programs
from impasto.runs.plan import Plan
from impasto.runs.sweep import Sweep


class Photographs(Suite):
    description = "Two photographs that scikit-image ships."

    def tasks(self, selection: Selection) -> Iterator[Task]:
        package = find_spec("skimage")
        assert package
        for file, name, credit in [
            ("chelsea.png", "cat", "Chelsea the cat, by Stefan van der Walt (CC0)"),
            ("coffee.png", "coffee", "Coffee cup, by Rachel Michetti (CC0)"),
        ]:
            path = Path(str(package.origin)).with_name("data") / file
            task = file_task(path, selection.medium, selection.size)
            provenance = {"credit": credit}
            yield replace(
                task, id=name, title=name.title(), suite="photographs", provenance=provenance
            )


class Examples(Suite):
    description = "The subjects of the three model-written programs."

    def tasks(self, selection: Selection) -> Iterator[Task]:
        for example in example_programs():
            task = Task.from_prompt(example.title, "code", size=example.size)
            provenance = {"credit": "Painted by a model-written program"}
            yield replace(task, id=example.name, suite="examples", provenance=provenance)


def _model_drawn(package: str) -> AgentSpec:
    """The calls that a vision model made when it drew by eye."""
    return AgentSpec(name=f"script:{files(package) / 'model_drawn'}", label="model-drawn")


def demo_sweeps(out: Path) -> list[Sweep]:
    baseline, blank = AgentSpec(name="baseline"), AgentSpec(name="blank")
    examples = AgentSpec(name=f"program:{example_programs()[0].path.parent}", label="model-written")
    photographs = [f"python:{__name__}:Photographs"]
    drawn = [
        Plan(
            suites=photographs,
            media=["code", "pencil", "ink"],
            agents=[baseline],
            size=640,
            out=out,
        ),
        Plan(suites=photographs, media=["pencil", "ink"], agents=[blank], size=640, out=out),
        Plan(
            suites=["figures:smoke"],
            agents=[baseline, AgentSpec(name="oracle:noisy"), blank],
            size=512,
            out=out,
        ),
        Plan(
            suites=photographs,
            task_ids=["coffee"],
            media=["pencil"],
            agents=[_model_drawn("impasto.media.pencil")],
            size=640,
            out=out,
        ),
    ]
    # The example programs are so large that probing them would take minutes.
    painted = Plan(
        suites=[f"python:{__name__}:Examples"],
        media=["code"],
        agents=[examples],
        no_metrics=["editability"],
        out=out,
    )
    return [Sweep.of(drawn), Sweep.of([painted])]
