"""The examples in the docs, run in order as a reader would. `make docs` checks the links."""

import re
import shlex
import shutil
import socket
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from PIL import Image, ImageDraw
from typer.main import get_command

from impasto import load_results
from impasto.cli import build_app
from tests.compatibility.sweeps import PROGRAM, painter
from tests.helpers import invoke, need
from tests.servers import KEYS, ModelServer

ROOT = Path(__file__).parents[1]
PAGES = {
    path.stem: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
FILE_NAME = re.compile(r"(?:#|%|//|<!--) ([\w-]+\.\w+)(?: -->)?\n")
ONLY_PARSED = {"doctor", "mcp", "view"}
"""They wait for a person, or for a model that can see."""
AT_FULL_SIZE = {"tutorial", "extending"}
SMALL = {"--limit": "2", "--size": "64", "--max-actions": "2"}
PAINTINGS = {"mona-lisa.jpg": "mona-lisa.jpg", "wave.jpg": "great-wave.jpg"}


def blocks(page):
    """Each block's language and text, and whether it is to be run."""
    tokens = MarkdownIt().parse(PAGES[page])
    return [
        (token.info, token.content, not before.content.startswith("<!-- not run: "))
        for before, token in pairwise(tokens)
        if token.type == "fence"
    ]


def commands(text):
    """Other programs, such as pip, are left to the reader."""
    lines = text.replace("\\\n", " ").splitlines()
    wanted = ("impasto ", "python -c ", "pdflatex ")
    return [shlex.split(line, comments=True) for line in lines if line.startswith(wanted)]


def has_examples(page):
    return any(
        is_run and (language == "python" or (language == "sh" and commands(text)))
        for language, text, is_run in blocks(page)
    )


def test_the_examples_import_only_the_modules_of_the_reference():
    code = "".join(text for page in PAGES for kind, text, _ in blocks(page) if kind == "python")
    modules = set(re.findall(r"^(?:from|import) (impasto\S*)", code, re.MULTILINE))
    assert modules <= set(re.search(r"generated: python (.+) -->", PAGES["api"])[1].split())


@pytest.mark.parametrize("page", PAGES)
def test_every_command_has_the_flags_that_its_page_shows(page):
    shell = "".join(text for language, text, _ in blocks(page) if language == "sh")
    for args in (args for program, *args in commands(shell) if program == "impasto"):
        command = get_command(build_app(args[0]))
        while hasattr(command, "commands"):
            command = command.commands[args.pop(0)]
        command.make_parser(command.context_class(command)).parse_args(args)


@pytest.fixture
def samples(page, tmp_path, target, request, monkeypatch):
    """The current folder holds the files that the page speaks of."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for folder in ("pictures", "my-programs"):
        Path(folder).mkdir()
    for name in ("cat.png", "painted.png", "pictures/cat.png"):
        shutil.copy(target, name)
    for name in ("painting.js", "wave.js", "my-programs/wave.js"):
        Path(name).write_text(PROGRAM)
    Path("src").symlink_to(ROOT / "src")
    mask = Image.new("L", (160, 120))
    ImageDraw.Draw(mask).rectangle((30, 40, 90, 100), fill=255)
    mask.save("cat-mask.png")
    for name, painting in PAINTINGS.items():
        if name in PAGES[page]:
            shutil.copy(request.getfixturevalue("shared") / "paintings" / painting, name)


@pytest.fixture
def server(monkeypatch):
    """It answers for every model, and no other host can be reached."""
    look_up = socket.getaddrinfo

    def only_loopback(host, *args, **options):
        assert host in ("127.0.0.1", b"127.0.0.1"), f"An example contacts {host}."
        return look_up(host, *args, **options)

    with ModelServer(painter) as server:
        monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
        addresses = dict.fromkeys(("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"), server.url)
        for name, value in (KEYS | addresses).items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)))
def test_the_examples_run(page, samples, server, monkeypatch, capsys):
    monkeypatch.setenv("IMPASTO_PLAY_IDLE_SECONDS", "0")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(Path("cache").absolute()))
    # Worker processes would import every library again for each command.
    monkeypatch.setattr("impasto.runs.workers.process_pool", lambda _: None)
    names, printed, output = {"__name__": "__main__"}, None, ""
    for language, text, is_run in blocks(page):
        text = text.replace("http://localhost:8000/v1", server.url)
        text = text.replace("anthropic:MODEL", "anthropic:claude-opus-5-5")
        if language == "text" and printed:
            assert printed == text
        printed = None
        if file := FILE_NAME.match(text):
            Path(file[1]).write_text(text[file.end() :])
        elif is_run and language == "python":
            capsys.readouterr()
            exec(text, names)
            printed = capsys.readouterr().out
        elif is_run and language == "sh":
            output += "".join(run(words, page) for words in commands(text))
    if check := CHECKS.get(page):
        check(output)


def run(words, page):
    program, *args = words
    if program != "impasto":
        program = sys.executable if program == "python" else program
        need(shutil.which(program), f"{program} is not installed")
        return subprocess.check_output([program, *args], stdin=subprocess.DEVNULL, text=True)
    if args[0] in ONLY_PARSED:
        return ""
    args, saved = (args[:-2], args[-1]) if args[-2:-1] == [">"] else (args, None)
    args = [path for word in args for path in expanded(word)]
    if args[0] == "run" and page not in AT_FULL_SIZE:
        args = small(args)
    done = invoke(*args)
    assert done.exit_code == 0, f"{shlex.join(words)}\n{done.output}"
    if saved:
        Path(saved).write_text(done.stdout)
    return done.stdout


def expanded(word):
    pattern = {"EPISODE": "runs/episodes/*"}.get(word, word)
    if "*" in pattern:
        return sorted(map(str, Path().glob(pattern)))
    return [{"AGENT": "blank"}.get(word, word)]


def small(args):
    """A reference agent keeps its budget, so that it has a drawing to show."""
    is_model = any(re.match(r"openai|anthropic|.+\.toml", word) for word in args)
    for flag, value in SMALL.items():
        if flag in args:
            args[args.index(flag) + 1] = value
        elif flag != "--max-actions" or is_model:
            args += [flag, value]
    return args


def check_tutorial(output):
    for line in re.findall(r"^\w+ +3 finished.+", PAGES["tutorial"], re.MULTILINE):
        assert line.split() in [shown.split()[:5] for shown in output.splitlines()]
    assert all(row["scores"]["likeness"] < 0.1 for row in rows_of("rings", 3))
    assert Path("runs/report/index.html").exists()


def check_extending(output):
    assert {row["status"] for row in load_results("runs")} == {"finished"}
    assert [row["scores"]["stroke_f"] for row in rows_of("oracle", 2)] == pytest.approx([1, 1])
    assert 0 < max(row["scores"].get("coverage") or 0 for row in rows_of("crosser", 4)) < 0.05
    assert "ranked by coverage error" in output.lower()
    [tiled] = rows_of("tiler", 1)
    assert tiled["actions"] == 32 * 24
    assert tiled["scores"]["rmse"] < tiled["scores"]["flat_rmse"] / 2
    assert sum("mask" in row["task"] for row in rows_of("blank", 3)) == 1


def check_paper(output):
    assert "8 of 8 episodes passed." in output
    lines = re.findall(r"^[^%].*\(instructions (\w+)\.md\)", Path("table.tex").read_text(), re.M)
    assert sorted(lines) == ["careful", "careful", "quick", "quick"]
    assert Path("paper.pdf").read_bytes().startswith(b"%PDF")


def check_runs(output):
    assert {row["status"] for row in load_results("runs")} == {"finished"}


def rows_of(agent, count):
    rows = [row for row in load_results("runs") if agent in row["agent"]]
    assert len(rows) == count
    return rows


CHECKS = {
    "tutorial": check_tutorial,
    "extending": check_extending,
    "paper": check_paper,
    "runs": check_runs,
}
