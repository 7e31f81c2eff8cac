import random

import pytest

from impasto.core.plugins import MEDIA
from impasto.imaging.picture import white_page
from impasto.plugin import Action, Call, Canvas, Medium, Number, Outcome, RefusalError, check_medium


@pytest.mark.parametrize("name", MEDIA.names())
def test_every_medium_conforms(name):
    check_medium(name)


class Dot(Action):
    """Blacken a pixel of the top row."""

    tool = "dot"
    x: Number


class Row(Canvas):
    def __init__(self, task, place):
        self.page, self.place = white_page(task.size), place

    def apply(self, action):
        if not 0 <= action.x < 100:
            raise RefusalError("That is off the page.")
        self.page[self.place(int(action.x))] = 0
        return Outcome("Done.", changed=True)

    def pixels(self):
        return self.page


class Dots(Medium):
    version, default_budget = 1, 10

    def place(self, x):
        return 0, x

    def actions(self, task):
        return [Dot]

    def instructions(self, task):
        return "Make dots."

    def canvas(self, task):
        return Row(task, self.place)

    def examples(self):
        return [Call("dot", {"x": x}) for x in range(8)]


class Shaky(Dots):
    def place(self, x):
        return random.randrange(100), x


def test_a_plug_in_is_checked_by_reference():
    check_medium(f"python:{__name__}:Dots")
    with pytest.raises(AssertionError, match="other pixels"):
        check_medium(f"python:{__name__}:Shaky")
