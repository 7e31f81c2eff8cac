"""What every command that pays does first: it shows an estimate, and opens a capped ledger."""

import math
from collections.abc import Sequence
from pathlib import Path

from impasto.errors import InputError
from impasto.files import digest_of
from impasto.models.ledger import DEFAULT_CAP, Ledger, Spend
from impasto.text import counted, dollars


def cap_of(max_cost: float | None, max_tokens: int | None) -> Spend:
    for flag, value in (("--max-cost", max_cost), ("--max-tokens", max_tokens)):
        if value is not None and not value >= 0:
            raise InputError(f"{flag} must be at least 0, not {value}.")
    return Spend(
        DEFAULT_CAP.dollars if max_cost is None else max_cost,
        DEFAULT_CAP.tokens if max_tokens is None else max_tokens,
    )


def open_ledger(out: Path, cap: Spend, work: Sequence[str], spent: Spend | None = None) -> Ledger:
    """Every process that is given the same work shares one ledger, and so one cap."""
    ledger = Ledger(out.absolute() / ".spend" / f"{digest_of(sorted(work))[:16]}.json", cap)
    if spent and any(spent):
        ledger.carry_over(spent)
    return ledger


def estimate_sentence(costs: Sequence[float | None], noun: str, cap: Spend) -> str | None:
    """`costs` has an estimate for each piece of work, or None where the price is unknown."""
    sentences = []
    if priced := [cost for cost in costs if cost]:
        sentences.append(
            f"Estimate: about {dollars(sum(priced))} for {counted(len(priced), noun)}."
        )
        if math.isfinite(cap.dollars):
            sentences.append(f"The work pauses at {dollars(cap.dollars)}; --max-cost changes that.")
    if unpriced := list(costs).count(None):
        sentences.append(
            f"No estimate for {counted(unpriced, noun)}, since the model's price is unknown. "
            f"That work pauses at {cap.tokens:,.0f} tokens; --max-tokens or --price changes that."
        )
    return " ".join(sentences) or None
