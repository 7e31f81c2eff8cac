from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from skimage import data

from impasto import Easel, InputError, Task
from impasto.core.suite import Selection
from impasto.suites.inpainting import inpainting
from impasto.suites.user import load_user_suite
from tests.helpers import likeness_for

HOLE = np.s_[20:61, 30:81]


@pytest.fixture
def folder(tmp_path):
    cat = Image.fromarray(data.chelsea()).resize((120, 80))
    cat.save(tmp_path / "cat.png")
    cat.save(tmp_path / "Ünï cat.JPG")
    mask = Image.new("L", cat.size)
    mask.save(tmp_path / "black.gif")
    ImageDraw.Draw(mask).rectangle((30, 20, 80, 60), fill=255)
    mask.save(tmp_path / "mask.bmp")
    return tmp_path


def suite_of(folder, text):
    (folder / "my suite.toml").write_text(text, encoding="utf-8")
    return load_user_suite(folder / "my suite.toml")


def test_a_folder_gives_its_pictures_and_says_what_it_leaves(folder, caplog):
    (folder / "notes.txt").write_text("no picture")
    (folder / "._cat.png").write_bytes(b"a resource fork")
    tasks = list(load_user_suite(folder).tasks(Selection(medium="pencil", size=60)))
    assert [task.title for task in tasks] == ["black", "cat", "mask", "Ünï cat"]
    assert {(task.medium, task.size) for task in tasks} == {("pencil", (60, 40))}
    assert "notes.txt" in caplog.text


def test_a_folder_without_pictures_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no PNG"):
        load_user_suite(tmp_path)


def test_a_file_gives_targets_prompts_and_masks(folder):
    suite = suite_of(
        folder,
        """
        medium = "pencil"
        size = 120
        max_actions = 30
        [[task]]
        id = "copy"
        target = '.\\cat.png'
        prompt = "Mind the whiskers."
        labels = { genre = "animal" }
        credit = "Stefan van der Walt"
        [[task]]
        prompt = "A dog"
        size = "64x32"
        max_actions = 5
        [[task]]
        target = "cat.png"
        mask = "mask.bmp"
        show_target = false
        [[task]]
        target = "cat.png"
        prompt = "A tabby cat"
        show_target = false
        """,
    )
    copy, dog, hole, blind = suite.tasks(Selection(medium=suite.default_medium))
    assert (copy.id, copy.suite, copy.medium, copy.budget) == ("copy", "my-suite", "pencil", 30)
    assert copy.brief.endswith("can. Mind the whiskers.")
    assert (copy.labels["genre"], copy.provenance["credit"]) == ("animal", "Stefan van der Walt")
    assert (dog.target, dog.size, dog.budget) == (None, (64, 32), 5)
    assert (hole.labels["kind"], hole.target_shown) == ("inpainting-hidden", False)
    assert (blind.brief, blind.target_shown) == ("Draw this: A tabby cat", False)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('traget = "cat.png"', "did you mean 'target'"),
        ('target = "dog.png"', "dog.png does not exist"),
        ('target = "cut.png"', "truncated"),
        ('target = "my suite.toml"', "is not a PNG"),
        ('target = "pics\\new.png"', "use single quotes"),
        ("target = 3", "`target` should be a valid string, not 3"),
        ('title = "Nothing"', "needs a `target`, a `prompt` or both"),
        ('prompt = "A dog"\nmask = "mask.bmp"', "`mask` needs a `target`"),
        ('prompt = "A dog"\nmax_actions = 0', "greater than 0"),
        ('prompt = "A dog"\nsize = "big"', "neither PX nor WxH"),
        ('prompt = "A dog"\nlabels = { tags = [1] }', "label 'tags'"),
        ('prompt = "A cat"', "the same id"),
        ('target = "cat.png"\nshow_target = false', "needs a `prompt` or a `mask`"),
        ('target = "cat.png"\nmask = "black.gif"', "covers nothing"),
    ],
)
def test_a_fault_is_blamed_on_its_file_and_entry(folder, entry, cause):
    (folder / "cut.png").write_bytes((folder / "cat.png").read_bytes()[:4000])
    text = f'size = 64\n[[task]]\nprompt = "A cat"\n[[task]]\n{entry}\n'
    with pytest.raises(InputError, match=r"my suite\.toml, task 2: ") as error:
        list(suite_of(folder, text).listing(Selection()))
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no [[task]]"),
        ("[[task]\n", "not valid TOML"),
        ('[task]\nprompt = "A cat"', "two pairs of brackets"),
        ('[[tasks]]\nprompt = "A cat"', "did you mean 'task'"),
        ('medium = "oil"\n[[task]]\nprompt = "A cat"', "no medium called 'oil'"),
        ('task = ["cat.png"]', "must be a table"),
    ],
)
def test_a_fault_of_the_whole_file_names_it(folder, text, cause):
    with pytest.raises(InputError, match=r"my suite\.toml") as error:
        suite_of(folder, text)
    assert cause in str(error.value)


@pytest.mark.parametrize("medium", ["ink", "pencil"])
def test_a_masked_picture_earns_credit_only_for_what_was_missing(folder, medium):
    task = inpainting(Task.from_image(folder / "cat.png", medium, size=120), folder / "mask.bmp")
    start, likeness = Easel(task).pixels(), likeness_for(task)
    expected = task.target.pixels.copy()
    expected[HOLE] = 255
    assert np.array_equal(start, expected)
    damaged = task.target.pixels.copy()
    damaged[:, 90:] = 0
    assert likeness(start) == 0
    assert likeness(damaged) < likeness(task.target.pixels) > 0.99


def test_a_transparent_hole_is_a_mask_at_any_scale(folder):
    mask = Image.new("RGBA", (240, 160), "black")
    mask.paste((0, 0, 0, 0), (60, 40, 162, 122))
    mask.save(folder / "clear.png")
    task = inpainting(Task.from_image(folder / "cat.png", size=120), folder / "clear.png")
    assert (task.mask.pixels[HOLE] == 255).all()
    assert task.mask.pixels.sum() == task.mask.pixels[HOLE].sum()


def test_a_mask_that_cannot_be_meant_is_refused(folder):
    task = Task.from_image(folder / "cat.png", size=120)
    Image.new("L", (80, 120)).save(folder / "upright.png")
    Image.new("L", (120, 80), 255).save(folder / "white.png")
    paper = Task.from_image(folder / "white.png", size=120)
    for posed, mask, cause in [
        (task, "upright.png", "not the shape of its target"),
        (task, "white.png", "covers everything"),
        (paper, "mask.bmp", "only white paper"),
        (replace(task, target=None), "mask.bmp", "needs a target"),
    ]:
        with pytest.raises(InputError, match=cause):
            inpainting(posed, folder / mask).checked()
