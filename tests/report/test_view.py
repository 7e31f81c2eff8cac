import http.client
import json
from collections import Counter

import pytest

from impasto.report.boards import boards_of
from impasto.report.preferences import agreement_of_voters, preferences_of
from impasto.report.votes import BallotBox, Vote, read_votes, usable_votes
from tests.report.support import SIDES, entry, lines, page_of, play, viewing
from tests.runs.painter import wait_until


def ask(viewer, path, body=None, **headers):
    """Unlike an HTTP library, this sends the path just as it is given."""
    connection = http.client.HTTPConnection(*viewer.server_address, timeout=120)
    if body is None:
        connection.request("GET", path, headers=headers)
    else:
        headers = {
            name: value for name, value in ({"Origin": viewer.url[:-1]} | headers).items() if value
        }
        connection.request("POST", path, json.dumps(body), headers)
    reply = connection.getresponse()
    status, content = reply.status, reply.read()
    connection.close()
    return status, content


@pytest.mark.slow
def test_only_the_site_is_served_and_only_on_loopback(duel):
    with viewing(duel.run) as viewer:
        assert viewer.server_address[0] == "127.0.0.1"
        (viewer.site.out / "linked.html").symlink_to(duel.careful / "journal.jsonl")
        (duel.run / "beside.html").write_text("outside the site")
        page = page_of(viewer.site, duel.careful).relative_to(viewer.site.out)
        assert b"Halfway" in ask(viewer, f"/{page}")[1]
        for path in (
            *("/../beside.html", "/%2e%2e/beside.html", "/assets/../../beside.html"),
            *(
                f"/{duel.run}/beside.html",
                "/linked.html",
                "/.impasto-site.json",
                "/assets/",
                "/%00",
            ),
            f"/episodes/{duel.careful.name}/journal.jsonl",
        ):
            assert ask(viewer, path)[0] == 404
        assert ask(viewer, "/", Host="elsewhere.example")[0] == 403


def test_a_vote_is_blind_counts_once_needs_our_origin_and_survives_a_restart(duel):
    with viewing(duel.run) as viewer:
        offered = ask(viewer, "/ballots", {})[1]
        shown = offered + ask(viewer, "/vote.html")[1]
        assert not any(name in shown for name in (b"careful", b"hasty"))
        vote = {"token": json.loads(offered)["token"], "choice": "left"}
        assert ask(viewer, f"/ballots/{vote['token']}/left")[1].startswith(b"RIFF")
        for origin in ("http://elsewhere.example", "http://127.0.0.1:1", "null", None):
            assert ask(viewer, "/votes", vote, Origin=origin)[0] == 403
        assert ask(viewer, "/votes", vote | {"choice": "both"})[0] == 400
        assert not read_votes(duel.run)
        assert [ask(viewer, "/votes", vote)[0] for _ in range(2)] == [200, 409]
    with (duel.run / "votes.jsonl").open("a") as file:
        file.write('{"at": "torn')
    with viewing(duel.run) as viewer:
        ballot = json.loads(ask(viewer, "/ballots", {})[1])
        assert ballot["cast"] == 1
        ask(viewer, "/votes", {"token": ballot["token"], "choice": "tie"})
        assert b"2 votes on 1 task" in ask(viewer, "/votes.html")[1]
    assert [vote.choice for vote in read_votes(duel.run)] == ["left", "tie"]


@pytest.mark.slow
def test_the_view_follows_a_run_from_its_empty_start(duel, tmp_path):
    (run := tmp_path / "new").mkdir()
    with viewing(run) as viewer:
        assert b"no readable episode" in ask(viewer, "/")[1]
        version = ask(viewer, "/version")
        play(run, duel.task, "newcomer", lines(SIDES))
        wait_until(
            lambda: b"newcomer" in ask(viewer, "/")[1] and ask(viewer, "/version") != version
        )


def test_sides_are_shuffled_and_pairs_share_a_task(tmp_path):
    boards = boards_of(
        entry(agent, task, 0.5) for agent in ("a", "b", "blank") for task in range(3)
    )
    ballots = [BallotBox(tmp_path).offer(boards) for _ in range(400)]
    assert all(ballot.left.row.task == ballot.right.row.task for ballot in ballots)
    sides = Counter((ballot.left.row.agent, ballot.right.row.agent) for ballot in ballots)
    assert sides == pytest.approx({("a", "b"): 200, ("b", "a"): 200}, abs=60)


def test_agreement_knows_each_metrics_direction(tmp_path):
    marks = {
        "good": {"ssim": 0.2, "rmse": 10, "likeness": 0.9},
        "poor": {"ssim": 0.8, "rmse": 50, "likeness": 0.1},
    }
    boards = boards_of(entry(agent, 0, scores=scores) for agent, scores in marks.items())
    box = BallotBox(tmp_path)
    for _ in range(4):
        ballot = box.offer(boards)
        box.cast(ballot.token, "left" if ballot.left.row.agent == "good" else "right")
    box.cast(box.offer(boards).token, "tie")
    found = preferences_of(boards[0], read_votes(tmp_path))
    assert list(found.rankings[0]) == ["good", "poor"]
    assert {label: (share.mean, votes) for label, share, votes in found.agreement} == {
        "Likeness": (1, 4),
        "RMSE": (1, 4),
        "SSIM": (0, 4),
    }


def test_joined_vote_files_count_a_line_once_and_keep_a_withdrawal(tmp_path):
    boards, box = boards_of(entry(agent, 0, 0.5) for agent in "ab"), BallotBox(tmp_path)
    tokens = [box.offer(boards).token for _ in range(2)]
    for token, choice in zip(tokens, ("left", "tie"), strict=True):
        box.cast(token, choice, "one voter")
    shared = (tmp_path / "votes.jsonl").read_text()
    assert box.withdraw(tokens[0]).token == tokens[0]
    assert box.withdraw(tokens[0]) is None
    (tmp_path / "votes.jsonl").write_text((tmp_path / "votes.jsonl").read_text() + shared)
    assert [(vote.choice, vote.voter) for vote in read_votes(tmp_path)] == [("tie", "one voter")]
    assert usable_votes(read_votes(tmp_path), boards_of(boards[0].entries[:1])) == []


def test_a_voter_sees_every_pair_before_any_comes_again(tmp_path):
    boards = boards_of(entry(agent, task, 0.5) for agent in "abcd" for task in range(5))
    box, seen = BallotBox(tmp_path), set()
    for _ in range(30):
        ballot = box.offer(boards, "one")
        assert not ballot.is_repeat
        seen.add(frozenset((ballot.left.key, ballot.right.key)))
        box.cast(ballot.token, "tie", "one")
    assert len(seen) == 30
    assert [box.offer(boards, voter).is_repeat for voter in ("one", "another")] == [True, False]


def test_voters_agree_whichever_side_a_drawing_stood_on():
    def vote(voter, left, right, choice):
        return Vote(at="2026-01-01", task="t", left=left, right=right, choice=choice, voter=voter)

    votes = [vote("one", "a", "b", "left"), vote("two", "b", "a", "right")]
    votes += [vote("one", "a", "c", "left"), vote("two", "c", "a", "left")]
    agreed = agreement_of_voters([*votes, vote("", "a", "b", "tie")])
    assert (agreed.share, agreed.items) == (0.5, 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_vote_file_that_windows_saved_is_read_and_added_to(tmp_path, encoding):
    boards, file = boards_of(entry(agent, 0, 0.5) for agent in "ab"), tmp_path / "votes.jsonl"
    (box := BallotBox(tmp_path)).cast(box.offer(boards).token, "left", "投票者")
    file.write_text(file.read_text(), encoding=encoding, newline="\r\n")
    (box := BallotBox(tmp_path)).cast(box.offer(boards).token, "tie")
    assert [vote.voter for vote in read_votes(tmp_path)] == ["投票者", ""]
