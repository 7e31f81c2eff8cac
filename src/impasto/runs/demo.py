"""The demo's sweeps, which need no key and no network."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from impasto.core.agent_spec import AgentSpec
from impasto.core.suite import Selection, Suite
from impasto.core.task import Task, file_task
from impasto.media.code.examples import example_programs
from impasto.runs.plan import Plan
from impasto.runs.sweep import Sweep

_SUBJECTS = [
    *(("code", example.name, example.title, example.size) for example in example_programs()),
    ("svg", "basket-of-apples", "The Basket of Apples, after Cézanne", (768, 614)),
    ("svg", "nihonbashi", "Nihonbashi, after Hiroshige", (768, 503)),
    ("svg", "fox", "A red fox in a snowy birch wood at dusk", (768, 768)),
    ("svg", "kingfisher", "A kingfisher on a reed above still water", (768, 768)),
    ("ink", "heron", "A heron among reeds, in pen and ink", (768, 768)),
]
_HARD_FIGURES = ["knots-hard-v2-seed13-t2-00", "tangles-hard-v2-seed13-t1-00"]
_SOLIDS = [
    "dragon-solids-v1-seed4127-010",
    "castle-solids-v1-seed4127-045",
    "chandelier-solids-v1-seed4127-026",
]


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
    description = "The subjects of pictures that a model made."

    def tasks(self, selection: Selection) -> Iterator[Task]:
        for medium, name, title, size in _SUBJECTS:
            if medium == selection.medium:
                yield replace(Task.from_prompt(title, medium, size=size), id=name, suite="examples")


def _model_drawn(kind: str, package: str) -> AgentSpec:
    """What a vision model drew by eye."""
    return AgentSpec(name=f"{kind}:{files(package) / 'model_drawn'}", label="model-drawn")


def demo_sweeps(out: Path) -> list[Sweep]:
    baseline, blank = AgentSpec(name="baseline"), AgentSpec(name="blank")
    programs = AgentSpec(name=f"program:{example_programs()[0].path.parent}", label="model-written")
    photographs = partial(Plan, suites=[f"python:{__name__}:Photographs"], size=640, out=out)
    # Probing these large programs and documents would take minutes.
    examples = partial(
        Plan, suites=[f"python:{__name__}:Examples"], no_metrics=["editability"], out=out
    )
    with_targets = [
        photographs(task_ids=["coffee"], media=["code", "svg"], agents=[baseline]),
        photographs(media=["pencil", "ink"], agents=[baseline, blank]),
        photographs(
            task_ids=["coffee"],
            media=["pencil"],
            agents=[_model_drawn("script", "impasto.media.pencil")],
        ),
        Plan(
            suites=["figures:smoke"],
            agents=[baseline, AgentSpec(name="oracle:noisy"), blank],
            size=512,
        ),
        Plan(
            suites=["figures-hard"],
            seed=13,
            task_ids=_HARD_FIGURES,
            agents=[_model_drawn("script", "impasto.suites.figures_hard")],
        ),
        Plan(
            suites=["solids"],
            seed=4127,
            task_ids=_SOLIDS,
            agents=[_model_drawn("script", "impasto.suites.solids")],
        ),
    ]
    from_prompts = [
        examples(media=["code"], agents=[programs]),
        examples(media=["svg"], agents=[_model_drawn("program", "impasto.media.svg")]),
        examples(
            media=["ink"], max_actions=900, agents=[_model_drawn("script", "impasto.media.ink")]
        ),
    ]
    return [Sweep.of(with_targets), Sweep.of(from_prompts)]
