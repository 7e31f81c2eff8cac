"""The examples in the docs, run as a reader would run them."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageDraw
from typer.main import get_command

from impasto import load_results
from impasto.cli import build_app
from tests.compatibility.sweeps import painter
from tests.helpers import impasto, need
from tests.servers import KEYS, ModelServer

ROOT = Path(__file__).parents[1]
PAGES = {
    path.stem: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    lines = [line.partition(" > ")[0] for line in lines if line.startswith("impasto ")]
    return [shlex.split(line, comments=True)[1:] for line in lines]


@pytest.fixture
def folder(tmp_path, target):
    """It holds the files that the pages speak of."""
    (tmp_path / "pictures").mkdir()
    for name in ("cat.png", "pictures/cat.png"):
        shutil.copy(target, tmp_path / name)
    return tmp_path


def test_the_examples_import_only_public_names():
    code = "".join(block for page in PAGES for block in blocks(page, "python"))
    modules = set(re.findall(r"^(?:from|import) (impasto\S*)", code, re.MULTILINE))
    assert modules == {"impasto", "impasto.plugin"}


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_every_command_has_the_flags_that_its_page_shows(page):
    for args in commands(page):
        command = get_command(build_app(args[0]))
        while hasattr(command, "commands"):
            command = command.commands[args.pop(0)]
        command.make_parser(command.context_class(command)).parse_args(args)


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file(page):
    home = ROOT if page == "README" else ROOT / "docs"
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", PAGES[page])
    assert [link for link in links if not (home / link).exists()] == []


@pytest.mark.slow
def test_the_python_page(folder):
    for block in blocks("python", "python"):
        subprocess.run([sys.executable, "-c", block], cwd=folder, check=True)
    assert len(load_results(folder / "runs")) == 5


@pytest.mark.slow
def test_the_training_page(folder, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(folder / "cache"))
    for args in commands("training"):
        small = {"1000": "2", "512": "256"}
        done = impasto(*(small.get(word, word) for word in args), cwd=folder)
        assert done.returncode == 0, done.stderr
    for block in blocks("training", "python"):
        subprocess.run([sys.executable, "-c", block], cwd=folder, check=True)


@pytest.mark.slow
def test_the_pages_on_runs_with_loopback_models(folder):
    """Every `run` and `results` that needs no cluster, on a small canvas and budget."""
    with ModelServer(painter) as server:
        env = KEYS | {"OPENAI_BASE_URL": server.url, "ANTHROPIC_BASE_URL": server.url}
        plan = blocks("runs", "toml")[0].replace("http://localhost:8000/v1", server.url)
        (folder / "plan.toml").write_text(plan.replace("MODEL", "claude-opus-5-5"))
        for args in [*commands("README"), *commands("runs"), ["run", "plan.toml"]]:
            if args[0] not in ("run", "results") or {"--scheduler", "--shard"} & set(args):
                continue
            args = [word.replace("http://localhost:8000/v1", server.url) for word in args]
            args = [{"20": "1", "3": "1"}.get(word, word) for word in args]
            small = ["--size", 64, "--max-actions", 1, "--no-metric", "editability"]
            small += ["--limit", 1] * ("--limit" not in args)
            done = impasto(*args, *small * (args[0] == "run"), cwd=folder, env=env)
            assert done.returncode == 0, done.stderr
    assert {row["status"] for row in load_results(folder / "runs")} == {"finished"}


@pytest.mark.slow
def test_the_page_on_extending(tmp_path):
    (tmp_path / "pictures").mkdir()
    Image.radial_gradient("L").save(tmp_path / "pictures" / "cat.png")
    mask = Image.new("L", (256, 256))
    ImageDraw.Draw(mask).rectangle((40, 40, 120, 120), fill=255)
    mask.save(tmp_path / "cat-mask.png")

    for language, text in re.findall(r"```(\w+)\n(.*?)```", PAGES["extending"], re.DOTALL):
        if language != "sh":
            (tmp_path / text.partition("\n")[0].removeprefix("# ")).write_text(text)
            continue
        for program, *args in (shlex.split(line, comments=True) for line in text.splitlines()):
            if program == "python":
                subprocess.run([sys.executable, *args], cwd=tmp_path, check=True)
            else:
                done = impasto(*args, cwd=tmp_path)
                assert done.returncode == 0, done.stderr

    rows = json.loads(impasto("results", "runs", "--json", cwd=tmp_path).stdout)
    assert [row["status"] for row in rows] == ["finished"] * len(rows)
    snow = [row["scores"]["stroke_f"] for row in rows if row["task"].startswith("snowflake")]
    assert snow == pytest.approx([1, 1])
    crosses = [row["scores"]["coverage"] for row in rows if "crosser" in row["agent"]]
    assert len(crosses) == 3
    assert all(0 < share < 0.05 for share in crosses)
    assert sum("mosaic" in row["medium"] for row in rows) == 1
    assert sum("mask" in row["task"] for row in rows) == 1


@pytest.mark.slow
def test_the_page_from_prompts_to_a_paper(tmp_path):
    """Each line runs in a shell as it stands, but for a small canvas and budget."""
    need(shutil.which("pdflatex"), "pdflatex is not installed")
    for text in [*blocks("paper", "markdown"), *blocks("paper", "latex")]:
        name, _, content = text.partition("\n")
        (tmp_path / re.search(r"\w+\.\w+", name)[0]).write_text(content)
    script = "".join(blocks("paper", "sh")).replace(
        "--limit 20", "--limit 2 --size 64 --max-actions 2"
    )
    with ModelServer(painter) as server:
        env = os.environ | KEYS | {"OPENAI_BASE_URL": server.url, "ANTHROPIC_BASE_URL": server.url}
        env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
        done = subprocess.run(
            ["bash", "-ec", script], cwd=tmp_path, env=env, input="", capture_output=True, text=True
        )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "8 of 8 episodes passed." in done.stdout
    lines = re.findall(
        r"^[^%].*\(instructions (\w+)\.md\)", (tmp_path / "table.tex").read_text(), re.M
    )
    assert sorted(lines) == ["careful", "careful", "quick", "quick"]
    assert (tmp_path / "paper.pdf").read_bytes().startswith(b"%PDF")
