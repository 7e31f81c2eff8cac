"""No runaway bill, no score that belongs to someone else, and no file destroyed."""

import json
import re
import resource
import shlex

import pytest

import impasto
from impasto import InputError
from impasto.runs.plan_file import plans_from
from tests.helpers import impasto as command
from tests.helpers import invoke
from tests.runs.painter import PRICED, TURN_COST, journalled_turns, painter, rows_of, sweep
from tests.servers import KEYS, ModelServer, Say, Usage, chat

LINE = ("draw_line", {"x1": 0, "y1": 0, "x2": 9, "y2": 9})


def run(target, tmp_path, *agents, **flags):
    flags = {"size": 32, "max_actions": 2, "out": tmp_path / "run"} | flags
    return impasto.run(target=target, agents=agents, **flags)


@pytest.mark.slow
def test_a_run_shows_its_estimate_and_pauses_at_ten_dollars(target, tmp_path, capsys):
    with ModelServer(painter) as server:
        agent = f"openai-chat:m base_url={server.url} price=10,100"
        (row,) = run(target, tmp_path, agent, max_actions=30)
        assert (row["status"], row["cost"], len(server.requests)) == ("paused", 10, 10 / TURN_COST)
        assert "--max-cost" in row["reason"]
        assert re.match(r"Estimate: about \$[\d.]+ for 1 episode", capsys.readouterr().err)
        assert run(target, tmp_path, agent, max_actions=30, max_cost=15)[0]["status"] == "finished"


def test_a_model_of_unknown_price_is_capped_by_tokens_beside_a_priced_one(target, tmp_path):
    with ModelServer([Say(calls=[LINE], usage=Usage(input=2_000_000, output=0))]) as server:
        agents = ["openai-chat:local", "openai-chat:dear price=0.1,0"]
        flags = {"base_url": server.url, "max_actions": 5, "max_cost": 0.5}
        local, dear = run(target, tmp_path, *agents, **flags)
        assert [(r["turns"], r["cost"]) for r in (local, dear)] == [(2, None), (2, 0.4)]
        assert "--max-tokens" in local["reason"]
        local, dear = run(target, tmp_path, *agents, max_tokens=10**7, **flags)
    assert (local["status"], dear["turns"]) == ("finished", 2)


def test_an_address_and_a_price_go_to_the_agent_that_lacks_them():
    agents = ["openai:gpt-5.1", "anthropic:claude-sonnet-4-5", "codex:gpt-5.1", "openai-chat:local"]
    flags = {"agents": agents, "base_url": "http://127.0.0.1:1/v1", "price": "0,0"}
    *hosted, local = plans_from("smoke", flags | {"api_key_env": "MINE"})[0].agents
    assert {(a.base_url, a.price, a.api_key_env) for a in hosted} == {(None, None, None)}
    assert (local.base_url, local.price.input, local.api_key_env) == (flags["base_url"], 0, "MINE")


@pytest.mark.parametrize(
    ("agents", "flags"),
    [
        (["openai:gpt-5.1", "anthropic:claude-sonnet-4-5"], {"price": "0,0"}),
        (["openai:not-yet-listed", "ollama:local"], {"price": "0,0"}),
        (["openai:gpt-5.1", "anthropic:claude-sonnet-4-5"], {"api_key_env": "MINE"}),
        (["ollama:a base_url=http://a", "ollama:b base_url=http://b"], {"api_key_env": "MINE"}),
    ],
)
def test_a_setting_that_could_be_either_agents_is_refused(agents, flags):
    with pytest.raises(InputError, match="give each agent its own"):
        plans_from("smoke", {"agents": agents} | flags)


def test_one_key_is_not_sent_to_two_servers(target, tmp_path, monkeypatch, closed_port):
    monkeypatch.setenv("OPENAI_CHAT_API_KEY", "secret")
    agents = [f"openai-chat:{name} base_url={closed_port}/{name}" for name in "ab"]
    with pytest.raises(InputError, match="more than one server"):
        run(target, tmp_path, *agents)


def test_a_repeated_flag_makes_a_sweep_or_is_refused(tmp_path):
    (tmp_path / "more.md").write_text("Start with the sky.")
    (tmp_path / "none.md").write_text("")
    flags = ["run", "smoke", "--limit", 1, "--agent", "openai:gpt-5.1", "--dry-run", "--json"]
    swept = ["--effort", "low", "--effort", "high", "--agent", "blank"]
    swept += ["--instructions", tmp_path / "more.md", "--instructions", tmp_path / "none.md"]
    rows = json.loads(invoke(*flags, *swept).stdout)
    ways = {(r["settings"].get("effort"), "instructions" in r["settings"]) for r in rows}
    assert len(rows) == len(ways) == 6
    for twice in ("--size 64 --size 32", "--option grid=1 --option grid=0", "--out a --out b"):
        with pytest.raises(InputError, match=twice.split()[0]):
            invoke(*flags, *twice.split())


def test_instructions_extend_or_replace_the_briefing(target, tmp_path):
    files = [tmp_path / "more.md", tmp_path / "only.md"]
    files[0].write_text("Start with the {{ sky }}.")
    files[1].write_text("{{ brief }} That is all.")
    with ModelServer([Say(calls=[LINE])]) as server:
        flags = {"base_url": server.url, "max_actions": 1, "concurrency": 1}
        run(target, tmp_path, "openai-chat:m", instructions=files, **flags)
    more, only = (seen.instructions for seen in server.requests)
    assert "pixels" in more.partition("Start with the {{ sky }}.")[0]
    assert only.startswith(f"{impasto.Task.from_image(target).brief} That is all.")
    names = {line["agent"] for line in impasto.load_results(tmp_path / "run", summary=True)}
    assert names == {f"openai-chat:m (instructions {file.name})" for file in files}


@pytest.mark.slow
def test_a_python_agent_is_another_agent_when_a_module_that_it_imports_changes(target, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "mine.py").write_text(
        "async def agent(easel):\n    from parts import lines\n    easel.call(*lines.CALL)"
    )
    (tmp_path / "parts/lines.py").write_text("from .ends import END\nCALL = 'draw_line', END")
    ids = []
    for end in (9, 9, 30):
        (tmp_path / "parts/ends.py").write_text(f"END = dict(x1=0, y1=0, x2={end}, y2=9)")
        flags = ("--target", target, "--size", 32, "--agent", "python:mine:agent", "--json")
        ids += [row["id"] for row in rows_of("run", *flags, cwd=tmp_path)]
    assert ids[0] == ids[1] != ids[2]


def test_a_script_whose_calls_are_all_refused_forfeits_and_says_why(target, tmp_path, capsys):
    call = {"tool": LINE[0], "args": LINE[1] | {"opacity": 1}}
    (tmp_path / "calls.jsonl").write_text(json.dumps(call))
    (row,) = run(target, tmp_path, f"script:{tmp_path / 'calls.jsonl'}")
    assert (row["status"], row["refused"]) == ("forfeit", 1)
    assert "no argument `opacity`" in capsys.readouterr().err


@pytest.mark.slow
def test_a_write_that_fails_stops_the_paying_and_loses_no_reply(target, tmp_path):
    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    with ModelServer(lambda seen: painter(seen, text="hm " * 25_000)) as server:
        flags = sweep(target, tmp_path, server, *PRICED, "--max-cost", 99, actions=12)
        flags += ["--repeats", 4, "--concurrency", 2]
        done = command(*flags, preexec_fn=small_files)
        assert (done.returncode, "File too large" in done.stderr) == (1, True), done.stderr
        assert 0 < len(server.requests) < 2 * 12
        assert [row["turns"] for row in rows_of(*flags)] == [12] * 4
    assert (len(server.requests), journalled_turns(tmp_path)) == (4 * 12, {"hill": 12})


def test_no_more_episodes_run_at_once_than_fit_in_memory(target, tmp_path, monkeypatch):
    monkeypatch.setattr("impasto.runs.schedule.spare_memory", lambda: 32 * 24 * 32)
    with ModelServer(lambda seen: painter(seen, delay=0.05)) as server:
        run(target, tmp_path, "openai-chat:m", base_url=server.url, repeats=3)
    assert [re.findall(r"Actions left: (\d) of", seen.text) for seen in server.requests] == [
        ["2"],
        ["1"],
    ] * 3


@pytest.mark.slow
def test_export_leaves_out_evaluation_tasks_and_blank_pages_and_replaces_nothing(tmp_path):
    from pyarrow.parquet import read_table

    flags = {"agents": ["oracle", "blank"], "limit": 1, "size": 64, "out": tmp_path / "run"}
    for suite, seed in (("figures", None), ("planning", None), ("training", 0), ("figures", 3)):
        impasto.run(suite, seed=seed, **flags)
    export, file = ("export", tmp_path / "run", "-o", tmp_path), tmp_path / "train.parquet"
    invoke(*export)
    kept = [(row["agent"], row["task"].split("-")[2]) for row in read_table(file).to_pylist()]
    assert kept == [("oracle", "seed3"), ("oracle", "train0")]
    with pytest.raises(InputError, match="--overwrite"):
        invoke(*export)
    invoke(*export, "--overwrite", "--include-evaluation")
    assert len(read_table(file)) == 4


@pytest.mark.parametrize("name", ["gallery.html", "votes.html", "gallery.js", "assets/site.css"])
def test_a_report_overwrites_no_file_of_the_users(target, tmp_path, name):
    run(target, tmp_path, "blank")
    (file := tmp_path / "site" / name).parent.mkdir(parents=True)
    file.write_text("mine")
    with pytest.raises(InputError, match="belongs to another site"):
        invoke("report", tmp_path / "run", "--out", tmp_path / "site")
    assert file.read_text() == "mine"


def test_the_hint_to_view_a_run_can_be_pasted(tmp_path):
    out = tmp_path / "my runs"
    told = invoke("run", "--prompt", "boat", "--size", 32, "--agent", "blank", "--out", out).stderr
    assert shlex.split(re.search("`(.*)`", told)[1]) == ["impasto", "view", str(out)]


@pytest.mark.slow
def test_nothing_that_is_published_holds_a_planted_secret_or_path(target, tmp_path, monkeypatch):
    from pyarrow.parquet import read_table

    home = tmp_path / "MARKED-folder"
    home.mkdir()
    monkeypatch.setattr(chat, "PARAMETERS", f"{chat.PARAMETERS} api_key auth")
    (home / "calls.jsonl").write_text(json.dumps({"tool": LINE[0], "args": LINE[1]}))
    (home / "more.md").write_text("Start with the sky.")
    picture = home / target.name
    picture.write_bytes(target.read_bytes())
    for name in [*KEYS, "MINE"]:
        monkeypatch.setenv(name, f"MARKED-key-of-{name}")
    with ModelServer(
        lambda seen: Say(f"I got {seen.headers.get('authorization')}", [LINE])
    ) as server:
        address = server.url.replace("//", "//MARKED-user:MARKED-password@") + "?key=MARKED-query"
        agents = [
            {"name": "openai-chat:a", "base_url": address},
            {"name": "openai-chat:b", "base_url": server.url, "api_key_env": "MINE"},
            f"script:{home / 'calls.jsonl'}",
        ]
        body = {"api_key": "MARKED-body", "auth": {"token": "MARKED-token"}}
        rows = run(picture, home, *agents, extra_body=body, instructions=home / "more.md")
    assert [row["status"] for row in rows] == ["finished"] * 3
    invoke("report", home / "run", "--out", tmp_path / "site")
    invoke("export", home / "run", "-o", tmp_path / "data")
    forms = (["--csv"], ["--markdown"], ["--summary", "--json"], ["--summary", "--csv"], [])
    published = [invoke("results", home / "run", *form).stdout for form in forms]
    published += [str(read_table(tmp_path / "data/train.parquet").to_pylist())]
    published += [path.read_bytes().decode("latin-1") for path in (tmp_path / "site").rglob("*.*")]
    assert set(re.findall(r"MARKED[\w-]*", " ".join(published))) == set()
    stored = [path.read_bytes().decode("latin-1") for path in (home / "run").rglob("*.json*")]
    assert set(re.findall(r"MARKED[\w-]*", " ".join([*stored, str(rows)]))) == {"MARKED-folder"}
