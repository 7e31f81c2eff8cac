"""The demo's plans, which need no key and no network."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from impasto.core.agent import AgentSpec
from impasto.core.suite import Selection, Suite
from impasto.core.task import Task, file_task
from impasto.media.code.examples import example_programs
from impasto.runs.plan import Plan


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
            yield replace(task, id=example.name, suite="examples")


def demo_plans(out: Path) -> list[Plan]:
    baseline, blank = AgentSpec(name="baseline"), AgentSpec(name="blank")
    examples = AgentSpec(name=f"program:{example_programs()[0].path.parent}", label="model-written")
    return [
        Plan(
            suites=[f"python:{__name__}:Photographs"],
            media=["pencil", "ink", "code"],
            agents=[baseline, blank],
            size=768,
            out=out,
        ),
        Plan(suites=[f"python:{__name__}:Examples"], media=["code"], agents=[examples], out=out),
        Plan(
            suites=["figures:smoke"],
            agents=[baseline, AgentSpec(name="oracle:noisy"), blank],
            size=512,
            out=out,
        ),
    ]
