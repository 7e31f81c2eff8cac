"""The pages that sum up a run."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from impasto.report.boards import Board
from impasto.report.findings import findings_of
from impasto.report.gallery import gallery_rows, medium_of, showcase
from impasto.report.pages import DIGEST, data_script, publish, render
from impasto.report.preferences import agreement_of_voters, preferences_of
from impasto.report.standings import Standings
from impasto.report.standings_charts import cost_chart
from impasto.report.votes import read_votes, usable_votes


def write_overview(
    runs: Sequence[Path],
    out: Path,
    boards: Sequence[Board],
    tables: Sequence[Board],
    damaged: list[str],
) -> None:
    """`tables` are the leaderboard's boards, which a reader may have had split by a label."""
    entries = [entry for board in boards for entry in board.entries]
    costs = [entry.row.cost for entry in entries]
    rows = gallery_rows(boards)
    for row in rows:
        publish(out / "tasks" / f"{row['subject']}.js", data_script("impastoTask", row))
    publish(out / "gallery.js", data_script("impastoGallery", rows))
    used = {f"{row['subject']}.js" for row in rows}
    used |= {f"{entry.target}{end}.webp" for entry in entries for end in ("", "-small")}
    for pattern in (f"tasks/{DIGEST}.js", f"targets/{DIGEST}*.webp"):
        for path in out.glob(pattern):
            if path.name not in used:
                path.unlink()
    front = render(
        "leaderboard.html",
        runs,
        tables=[(standings, cost_chart(standings)) for standings in map(Standings, tables)],
        gallery_media={e.key: medium_of(board) for board in boards for e in board.entries},
        showcase=showcase(boards),
        episodes=len(entries),
        tasks=len(rows),
        agents=len({entry.row.agent for entry in entries}),
        media=sorted({board.medium for board in boards}),
        statuses=Counter(entry.row.status for entry in entries),
        spent=sum(cost or 0 for cost in costs),
        unpriced=costs.count(None),
        damaged=damaged,
    )
    publish(out / "index.html", front)
    publish(out / "gallery.html", render("gallery.html", runs, damaged=damaged))
    publish(out / "task.html", render("task.html", runs))
    findings, markers = findings_of(out, boards), boards[0].markers if boards else {}
    publish(
        out / "findings.html", render("findings.html", runs, findings=findings, markers=markers)
    )


def write_votes(runs: Sequence[Path], out: Path, boards: Sequence[Board]) -> None:
    votes = read_votes(*runs)
    used = usable_votes(votes, boards)
    page = render(
        "votes.html",
        runs,
        preferences=[found for board in boards if (found := preferences_of(board, used))],
        cast=len(used),
        unused=len(votes) - len(used),
        voters=Counter(vote.voter for vote in used if vote.voter),
        agreed=agreement_of_voters(used),
    )
    publish(out / "votes.html", page)
