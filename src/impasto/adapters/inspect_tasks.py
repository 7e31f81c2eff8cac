"""The suites as Inspect AI tasks: `inspect eval impasto/figures`.

Inspect imports this module whenever it starts, so the rest waits until a task is made.
"""

from typing import Any

from inspect_ai import Task, task

from impasto.core.plugins import SUITES


def _register(name: str) -> None:
    def suite_task(
        medium: str | None = None,
        size: int | str | None = None,
        seed: int | None = None,
        limit: int | None = None,
        max_actions: int | None = None,
        out: str = "runs",
        suite: str = name,
        options: dict[str, Any] | None = None,
    ) -> Task:
        from impasto.adapters.inspect_eval import suite_as_task

        return suite_as_task(suite, medium, size, seed, limit, max_actions, out, options or {})

    task(name=name)(suite_task)


for _name in SUITES.names():
    _register(_name)
