"""The Python interface, as a notebook or a script uses it."""

import asyncio
import io
import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import impasto
from tests.compatibility.sweeps import painter
from tests.helpers import invoke, need
from tests.runs.painter import wait_until
from tests.servers import ModelServer, Say

NOTEBOOK = Path(__file__).parents[1] / "examples" / "own_picture.ipynb"


def forms_of(path):
    array = np.asarray(Image.open(path))
    opaque = np.dstack([array, np.full(array.shape[:2], 255, np.uint8)])
    arrays = [array, array / 255, (array / 255).astype(np.float32), array.astype(int), opaque]
    return [path, str(path), path.read_bytes(), Image.open(path), *arrays]


@pytest.mark.slow
def test_a_picture_may_come_in_any_form(target):
    mirrored = np.asarray(Image.open(target))[:, ::-1]
    expected = impasto.score(target, mirrored)
    assert 0 <= expected["likeness"] < 0.6
    for form in forms_of(target):
        assert impasto.score(form, mirrored) == expected
        assert impasto.score(target, form)["rmse"] == 0
        task = impasto.Task.from_image(form, "ink", size=160)
        assert np.array_equal(task.target.pixels, Image.open(target))


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (np.full((9, 9, 3), 200.0), "floats from 0 to 1"),
        (np.full((9, 9, 3), np.nan), "floats from 0 to 1"),
        (np.full((9, 9), 300), "integers from 0 to 255"),
        (np.zeros((3, 9, 9)), r"not \(3, 9, 9\)"),
        (np.zeros((0, 9, 3), np.uint8), "from 1 to"),
        (b"no picture", "not a PNG"),
        (None, "not NoneType"),
    ],
)
def test_a_bad_picture_gets_one_sentence(target, picture, cause):
    with pytest.raises(impasto.InputError, match=cause):
        impasto.score(target, picture)


def test_a_program_is_scored_as_a_run_would_score_it(target, tmp_path):
    program = "ctx.fillStyle = 'darkgreen'; ctx.fillRect(0, 25, 40, 23);"
    (tmp_path / "good.js").write_text(program)
    (tmp_path / "bad.js").write_text(f"{program} fetch('x');")
    programs = [tmp_path / "good.js", tmp_path / "bad.js"]
    good, bad = json.loads(invoke("score", target, *programs, "--size", 64, "--json").stdout)
    flags = {"medium": "code", "size": 64, "no_metric": "editability", "out": tmp_path}
    (row,) = impasto.run(target=target, agent=f"program:{programs[0]}", **flags)
    assert (good["likeness"], good["ssim"]) == (row["scores"]["likeness"], row["scores"]["ssim"])
    assert "editability" not in row["grades"]
    assert (bad["likeness"], "offline" in bad["disqualified"]) == (0, True)


def test_run_works_twice_in_a_thread_and_in_a_loop_and_changes_nothing(target, tmp_path, capsys):
    def run():
        return impasto.run(targets=[Image.open(target)], agent="blank", size=32, out=tmp_path)

    async def in_a_loop():
        loop, mine = asyncio.get_running_loop(), ThreadPoolExecutor(1, "mine")
        loop.set_default_executor(mine)
        rows = run()
        assert (await asyncio.to_thread(threading.current_thread)).name.startswith("mine")
        return rows

    with ThreadPoolExecutor(1) as thread:
        rows = thread.submit(run).result()
    assert "[1/1] finished" in capsys.readouterr().err
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    assert rows == run() == asyncio.run(in_a_loop()) == impasto.load_results(tmp_path)
    assert rows == json.loads(invoke("results", tmp_path, "--json").stdout)
    assert handlers == [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    with pytest.raises(impasto.InputError, match="did you mean 'agents'"):
        impasto.run("smoke", agnets=["blank"])


def test_a_task_an_easel_and_an_episode_show_their_picture(target, tmp_path):
    task = impasto.Task.from_image(target, max_actions=5, size=64, grid=False)
    with impasto.Easel(task, tmp_path / "one") as easel:
        reply = easel.call("draw_line", {"x1": 0, "y1": 0, "x2": 90, "y2": 40})
        assert (reply.error, easel.actions_left, easel.done) == (None, 4, False)
        easel.call("stop")
    episode = impasto.Episode(tmp_path / "one")
    shown = [Image.open(io.BytesIO(each._repr_png_())) for each in (task, easel, episode)]
    for image, pixels in zip(
        shown, (task.target.pixels, easel.pixels(), episode.final), strict=True
    ):
        assert np.array_equal(image, pixels)
    assert impasto.Task.from_prompt("A boat")._repr_png_() is None


def test_the_version():
    assert invoke("--version").stdout == f"impasto {impasto.__version__}\n"


@pytest.mark.slow
def test_a_script_needs_no_main_guard(tmp_path):
    script = "import impasto\nprint(len(impasto.run('smoke', agents=['oracle'], limit=3, size=64)))"
    (tmp_path / "script.py").write_text(script)
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.stdout, done.returncode, "Warning" in done.stderr) == ("3\n", 0, False)


@pytest.fixture
def kernel_tools():
    need(find_spec("nbclient") and find_spec("pandas"), "Jupyter or pandas is not installed")


@pytest.mark.slow
def test_the_notebook_runs_in_a_real_kernel(kernel_tools, target, tmp_path, monkeypatch):
    import nbclient
    import nbformat

    notebook = nbformat.read(NOTEBOOK, 4)
    with ModelServer(painter) as server:
        monkeypatch.setenv("PICTURE", str(target))
        monkeypatch.setenv("MODEL", f"openai-chat:local base_url={server.url}")
        nbclient.execute(notebook, cwd=tmp_path, timeout=600)
    task, run, table, best, _ = (cell.outputs for cell in notebook.cells if "outputs" in cell)
    assert "[4/4]" in "".join(output.text for output in run)
    assert table[0].data["text/html"].count("finished") == 4
    assert "image/png" in task[0].data.keys() & best[0].data.keys()
    assert len(server.requests) == 40


@pytest.mark.slow
def test_an_interrupted_cell_keeps_its_reply_and_goes_on(kernel_tools, target, tmp_path):
    from jupyter_client.manager import start_new_kernel

    line = Say(calls=[("draw_line", {"x1": 0, "y1": 0, "x2": 9, "y2": 9})], delay=1)
    manager, client = start_new_kernel(cwd=tmp_path)
    try:
        with ModelServer([line]) as server:
            flags = {"target": str(target), "agent": "openai-chat:m", "base_url": server.url}
            cell = f"import impasto; impasto.run(size=32, max_actions=4, **{flags})"
            client.execute(cell)
            wait_until(lambda: len(server.requests) == 2)
            manager.interrupt_kernel()
            while (reply := client.get_shell_msg(timeout=240))["msg_type"] != "execute_reply":
                pass
            assert reply["content"]["ename"] == "KeyboardInterrupt"
            (row,) = impasto.load_results(tmp_path)
            assert (row["status"], row["turns"]) == ("paused", len(server.requests))
            assert client.execute(cell, reply=True, timeout=240)["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert (impasto.load_results(tmp_path)[0]["status"], len(server.requests)) == ("finished", 4)
