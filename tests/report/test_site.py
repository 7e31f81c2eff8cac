import base64
import io
import json
import re
import shutil

import numpy as np
import pytest
from PIL import Image

from impasto import Episode, Task
from impasto.errors import InputError
from impasto.report.animation import picture_after
from impasto.report.frames import replay_of
from impasto.report.site import Site
from tests.helpers import impasto, invoke
from tests.report.support import SIDES, lines, page_of, play


def built(run, out=None):
    site = Site(run, out)
    site.build()
    return site


def files_of(site):
    return {path: path.stat().st_mtime_ns for path in site.out.rglob("*") if path.is_file()}


def test_the_site_is_whole_and_keeps_text_as_text(duel, tmp_path):
    front = invoke("report", duel.run, "--out", tmp_path / "site").stdout.strip()
    assert front == str(tmp_path / "site" / "index.html")
    for page in (tmp_path / "site").rglob("*.html"):
        text = page.read_text()
        assert "<img src=x" not in text
        for link in re.findall(r'<[^<>]+ (?:href|src)="([^"#]+)', text):
            assert (page.parent / link).is_file()
    leaderboard = (tmp_path / "site" / "index.html").read_text()
    for words in ("model-of-careful", "flat colour", "not judged", "$0.0500", "25% cached"):
        assert words in leaderboard


def test_nothing_private_is_published(duel):
    play(duel.run, duel.task, f"script:{duel.run.parent}/calls.jsonl", [], stop=False)
    play(duel.run, duel.task, "chatty", lines(SIDES[:1]), thought=f"I am in {duel.run}/episodes")
    (duel.run.parent / "secret.txt").write_text("a private file")
    (duel.hasty / "painting.js").symlink_to(duel.run.parent / "secret.txt")
    (duel.careful / "spec.json").write_text("{")
    for path in files_of(built(duel.run)):
        for secret in (
            str(duel.run.parent),
            duel.run.parent.name[:9].replace("_", "-"),
            "signed-state",
            "a private file",
        ):
            assert (
                secret.encode() not in path.read_bytes() + str(path.relative_to(duel.run)).encode()
            )


def test_a_rebuild_touches_only_what_changed(duel):
    site = built(duel.run)
    before = files_of(site)
    del before[site.out / ".impasto-site.json"]
    assert before.items() <= files_of(built(duel.run)).items()

    page_of(site, duel.careful).write_text("left alone")
    gone = page_of(site, duel.hasty)
    shutil.rmtree(duel.hasty)
    late = play(duel.run, duel.task, "late", lines(SIDES[:1]))
    site = built(duel.run)
    assert page_of(site, duel.careful).read_text() == "left alone"
    assert page_of(site, late).exists()
    assert not gone.parent.exists()

    shutil.rmtree(duel.careful / "grades" / "process")
    assert "Transcript" in page_of(built(duel.run), duel.careful).read_text()


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("spec.json", "{", "not valid JSON"),
        ("journal.jsonl", "nonsense\n", "damaged at line 1"),
        ("final.png", "not a picture", "missing or damaged"),
        ("grades/process/details.json", '{"tools": 5, "harms": [3]}', "damaged"),
    ],
)
def test_damage_is_shown_and_breaks_nothing_else(duel, name, content, told):
    (duel.hasty / name).unlink()
    (duel.hasty / name).write_text(content)
    site = built(duel.run)
    others = [site.out / "index.html", *page_of(site, duel.hasty).parent.glob("*.[hj]*")]
    assert any(re.search(told, page.read_text()) for page in others)
    assert "Halfway" in page_of(site, duel.careful).read_text()
    assert site.boards[0].agents["careful"]


def test_a_target_with_no_sound_copy_is_said_to_be_damaged_and_the_drawing_still_plays(duel):
    for copy in duel.run.rglob("target.png"):
        copy.write_text("not a picture")
    page = page_of(built(duel.run), duel.hasty)
    assert "The target is missing or damaged" in page.read_text()
    assert page.with_name("replay.js").read_text().count('"patch"') > 1


def test_an_unfinished_episode_and_a_single_one_can_be_opened(duel):
    paused = play(duel.run, duel.task, "slow", lines(SIDES[:1]), stop=False)
    site = built(duel.run)
    assert "Unfinished" in page_of(site, paused).read_text()
    assert "1 paused" in (site.out / "index.html").read_text()
    assert "Halfway" in page_of(built(duel.careful), duel.careful).read_text()


def test_an_empty_folder_and_a_foreign_site_are_refused(duel, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="holds no episodes"):
        built(tmp_path / "empty")
    assert not any((tmp_path / "empty").iterdir())
    (tmp_path / "index.html").write_text("My home page")
    with pytest.raises(InputError, match="another site"):
        built(duel.run, tmp_path)


def test_patches_add_up_to_the_canvas_at_every_step(duel):
    episode = Episode(duel.careful)
    frames = replay_of(episode, list(episode.steps()), episode.final).frames
    assert [frame["step"] for frame in frames] == [0, 1, 2, 4, 5]
    canvas = Image.new("RGBA", episode.task.size, "white")
    for frame in frames[1:]:
        patch = Image.open(io.BytesIO(base64.b64decode(frame["patch"]["url"].partition(",")[2])))
        canvas.alpha_composite(patch.convert("RGBA"), frame["patch"]["box"][:2])
        assert np.array_equal(canvas.convert("RGB"), picture_after(episode, frame["step"]))


@pytest.mark.slow
@pytest.mark.parametrize("medium", ["ink", "pencil"])
def test_200_steps_that_each_cross_the_page_weigh_under_3_mb(tmp_path, medium):
    chance, calls = np.random.default_rng(0), []
    for _ in range(200):
        stroke = {"points": chance.integers(0, 1024, (30, 2)).tolist(), "width": 5}
        stroke["color"] = f"#{chance.integers(2**24):06x}"
        marks = {"marks": [{"type": "polyline", **stroke}]}
        calls.append(("draw_polyline", stroke) if medium == "ink" else ("draw", marks))
    folder = play(tmp_path, Task.from_prompt("A tangle", medium, size=1024), "a", calls)
    assert sum(step.changed for step in Episode(folder).steps()) == 200
    home = page_of(built(tmp_path), folder).parent
    assert (
        sum((home / name).stat().st_size for name in ("replay.js", "index.html", "final.webp"))
        < 3e6
    )
    assert (home / "replay.js").read_text().count("data:image") > 10


@pytest.mark.slow
def test_the_demo_ends_in_a_gallery_of_all_five_media(tmp_path):
    done = impasto("demo", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    assert done.stdout.split()[-1] == str(tmp_path / "report" / "index.html")
    works = json.loads(
        (tmp_path / "report" / "gallery.js").read_text().partition("=")[2].rstrip(";\n")
    )
    drawings = [drawing for work in works for drawing in work["drawings"]]
    media = {"ink", "pencil", "code", "svg", "solid"}
    assert {(d["medium"].partition(",")[0], d["status"], d["picture"]) for d in drawings} == {
        (medium, "finished", True) for medium in media
    }
    by_models = [d for d in drawings if d["agent"] in ("model-drawn", "model-written")]
    assert {d["medium"].partition(",")[0] for d in by_models} == media
