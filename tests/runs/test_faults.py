"""Real processes, killed, interrupted and starved of disk, against a real HTTP server."""

import os
import random
import shlex
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest

from tests.helpers import need
from tests.runs.painter import (
    PRICED,
    TURN_COST,
    actions_left,
    journalled_turns,
    painter,
    pictures,
    rows_of,
    start,
    sweep,
    wait_until,
)
from tests.servers import Fault, ModelServer, Say

pytestmark = pytest.mark.slow


def test_a_sweep_killed_at_random_among_faults_ends_as_an_undisturbed_one(target, tmp_path):
    subjects, actions, chance = [f"subject {n}" for n in range(4)], 24, random.Random(5)
    prompts = [part for subject in subjects for part in ("--prompt", subject)]
    prompts += ["--max-cost", "inf"]
    safe, asked_again = {}, []

    def unreliable(seen):
        text = seen.instructions + seen.text
        subject = next((subject for subject in subjects if subject in text), "hill")
        if actions - actions_left(seen) < safe.get(subject, 0):
            asked_again.append((subject, actions_left(seen)))
        if chance.random() < 0.2:
            return Fault(chance.choice([429, 500]), retry_after=0)
        return painter(seen, delay=chance.uniform(0, 0.03))

    with ModelServer(painter) as server:
        calm = rows_of(
            *sweep(target, tmp_path / "calm", server, *PRICED, *prompts, actions=actions)
        )
    with ModelServer(unreliable) as server:
        command = sweep(target, tmp_path / "rough", server, *PRICED, *prompts, actions=actions)
        for _ in range(5):
            moment = len(server.requests) + chance.randint(4, 12)
            process = start(*command)
            wait_until(lambda: len(server.requests) >= moment or process.poll() is not None)  # noqa: B023
            threading.Event().wait(chance.uniform(0, 0.03))
            process.kill()
            process.communicate()
            threading.Event().wait(0.2)  # Let the server finish with the dead process's requests.
            safe = journalled_turns(tmp_path / "rough")
        rough = rows_of(*command)

    assert 0 < sum(safe.values()) < 5 * actions
    assert {seen.answer.kind for seen in server.requests if isinstance(seen.answer, Fault)} == {
        429,
        500,
    }
    assert asked_again == []
    assert pictures(rough) == pictures(calm)
    for key in ("status", "cost", "tokens", "turns", "steps"):
        assert [row[key] for row in rough] == [row[key] for row in calm]
    assert rough[0]["scores"]["likeness"] == calm[0]["scores"]["likeness"]


@pytest.mark.parametrize("signals", [[signal.SIGINT], [signal.SIGINT, signal.SIGTERM]])
def test_ctrl_c_keeps_the_reply_in_flight_even_if_a_wrapper_echoes_it(target, tmp_path, signals):
    with ModelServer(lambda seen: painter(seen, delay=1.0 * (actions_left(seen) == 3))) as server:
        command = sweep(target, tmp_path, server, *PRICED)
        process = start(*command, start_new_session=True)
        wait_until(lambda: len(server.requests) == 2)
        for number in signals:
            os.killpg(process.pid, number)
        _, told = process.communicate()
        assert (process.returncode, "Traceback" in told) == (130, False)
        assert [(r["status"], r["turns"]) for r in rows_of("results", tmp_path, "--json")] == [
            ("paused", 2)
        ]
        assert [row["status"] for row in rows_of(*command)] == ["finished"]
    assert len(server.requests) == 4


def test_a_second_ctrl_c_stops_at_once(target, tmp_path):
    with ModelServer([Fault("hang")]) as server:
        process = start(*sweep(target, tmp_path, server, *PRICED))
        wait_until(lambda: server.requests)
        process.send_signal(signal.SIGINT)
        assert any("Ctrl-C again" in line for line in process.stderr)
        threading.Event().wait(1)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=120)
    assert process.returncode == 130


def test_two_processes_share_a_folder_without_paying_twice(target, tmp_path):
    with ModelServer(painter, latency=0.3) as server:
        command = sweep(target, tmp_path, server, *PRICED, "--repeats", 6, "--concurrency", 2)
        command += ["--max-cost", 20]
        processes = [start(*command), start(*command)]
        outputs = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0]
    assert [output.count('"status": "finished"') for output in outputs] == [6, 6]
    assert len(server.requests) == 6 * 4


def test_a_full_disk_loses_no_reply(target, tmp_path):
    can_mount = subprocess.run("unshare -rm true", shell=True, capture_output=True).returncode == 0
    need(can_mount, "a small file system cannot be mounted here")
    small, roomy = tmp_path / "small", tmp_path / "roomy"
    small.mkdir()
    with ModelServer(lambda seen: painter(seen, text="hm " * 20_000)) as server:
        run = [sys.executable, "-m", "impasto", *sweep(target, small, server, *PRICED, actions=12)]
        script = 'mount -t tmpfs -o size=900k none "$1"; RUN; code=$?; cp -r "$1" "$2"; exit $code'
        script = script.replace("RUN", shlex.join(map(str, run)))
        done = subprocess.run(
            ["unshare", "-rm", "sh", "-c", script, "sh", small, roomy],
            capture_output=True,
            text=True,
        )
        assert (done.returncode, "No space left" in done.stderr) == (1, True), done.stderr
        assert 0 < len(server.requests) < 12
        [row] = rows_of(*sweep(target, roomy, server, *PRICED, actions=12))
    assert (row["status"], row["turns"], len(server.requests)) == ("finished", 12, 12)


def test_an_outage_is_unscored_and_retried_and_a_refusal_is_a_forfeit(target, tmp_path):
    outage = True

    def script(seen):
        if seen.model == "shy":
            return Say("I cannot help with that.")
        return Fault(503) if outage and actions_left(seen) == 2 else painter(seen)

    with ModelServer(script) as server:
        agents = ("--agent", "openai-chat:shy", "--agent", "blank", "--retries", 0)
        command = sweep(target, tmp_path, server, *PRICED, *agents)
        rows = rows_of(*command, code=1)
        assert [row["status"] for row in rows] == ["error", "forfeit", "finished"]
        assert [row["scores"]["likeness"] for row in rows] == [None, 0, 0]
        outage, before = False, len(server.requests)
        assert rows_of(*command)[0]["status"] == "finished"
    assert [actions_left(seen) for seen in server.requests[before:]] == [2, 1]


def test_the_cost_cap_holds_across_episodes_and_reruns(target, tmp_path):
    with ModelServer(painter, latency=0.05) as server:
        command = sweep(target, tmp_path, server, *PRICED, "--repeats", 8)
        for _ in range(2):
            rows = rows_of(*command, "--max-cost", 5.2)
            assert sum(row["cost"] for row in rows) == 5.0 == len(server.requests) * TURN_COST
            assert "paused" in {row["status"] for row in rows}
        rows = rows_of(*command, "--max-episode-cost", 1.6, "--max-cost", 16)
        assert min(row["cost"] for row in rows) == 1.5
        rows = rows_of(*command, "--max-cost", 16)
    assert Counter(row["status"] for row in rows) == {"finished": 8}
    assert len(server.requests) == 32


def test_the_time_cap_pauses_once_the_reply_is_saved(target, tmp_path):
    with ModelServer(painter, latency=4) as server:
        [row] = rows_of(*sweep(target, tmp_path, server, *PRICED, "--max-episode-seconds", 3.5))
    assert (row["status"], row["turns"]) == ("paused", len(server.requests))
    assert "time cap" in row["reason"]
