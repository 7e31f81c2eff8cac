"""A view is the name of a picture that an agent can be shown.

`target` and `canvas` are the plain views. A medium may add details after a colon, as in
`target:from-above`. Any view that is not of the target is a view of the agent's own work.
"""

from collections.abc import Iterable

View = str


def is_of_target(view: View) -> bool:
    return view.partition(":")[0] == "target"


def shows_canvas(views: Iterable[View]) -> bool:
    return not all(map(is_of_target, views))
