"""A model's stored work is reused only for the same model, wherever its server has moved."""

from contextlib import contextmanager

import pytest

import impasto
from impasto import InputError
from tests.runs.painter import painter
from tests.servers import ModelServer


@contextmanager
def serving(*, weights=None, answers_as=None):
    def script(seen):
        seen.model = answers_as or seen.model
        return painter(seen)

    with ModelServer(script) as server:
        if weights:
            server.pages = {"/v1/models": {"data": [{"id": "local", "root": weights}]}}
        yield server


@pytest.fixture
def run(target, tmp_path):
    def run(server, **flags):
        agent = f"openai-chat:local base_url={server.url} price=10,100"
        sized = {"size": 32, "max_actions": 2, "out": tmp_path / "run"}
        return impasto.run(target=target, agent=agent, **sized, **flags)[0]

    return run


@pytest.mark.parametrize("sign", ["weights", "answers_as"])
def test_another_model_is_refused_until_it_has_a_name_and_a_moved_one_goes_on(run, sign):
    with serving(**{sign: "org/first"}) as server:
        assert run(server, max_cost=0.6)["turns"] == 1
    with serving(**{sign: "org/second"}) as server:
        with pytest.raises(InputError, match="--label"):
            run(server)
        assert run(server, label="second")["turns"] == 2
    with serving(**{sign: "org/first"}) as server:
        assert (run(server)["status"], run(server)["turns"]) == ("finished", 2)
        assert sum(bool(seen.tools) for seen in server.requests) == 1


def test_other_weights_at_the_same_address_are_noticed(run):
    with serving(weights="org/first") as server:
        run(server)
        server.pages["/v1/models"]["data"][0]["root"] = "org/second"
        with pytest.raises(InputError, match="a different model"):
            run(server)


def test_a_server_that_says_nothing_can_finish_work_but_is_not_given_a_score(run, caplog):
    with serving() as first, serving() as second, serving() as third:
        run(first, max_cost=0.6)
        assert run(second)["status"] == "finished"
        assert "assumes that it moved" in caplog.text
        assert run(second)["status"] == "finished"
        with pytest.raises(InputError, match="does not say which model"):
            run(third)
