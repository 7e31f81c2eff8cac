import re

from benchmarks import page
from benchmarks.measure import Comparison


def test_the_page_has_a_table_for_each_benchmark_and_no_other():
    shown = re.findall(r"<!-- benchmarks/(\w+)\.py -->", page.PAGE.read_text(encoding="utf-8"))
    assert sorted(shown) == page.names()


def test_only_the_named_table_is_replaced():
    before, after = "Text.\n\n", f"\nMore.\n\n{page.marker('b')}\n| b |\n"
    rows = [Comparison("Work", "Other", 0.5, 2, goal=0.2)]
    written = page.with_table(f"{before}{page.marker('a')}\n| old |\n| rows |\n{after}", "a", rows)
    row = "| Work | 500 ms | Other | 2 s | 0.25 | 0.2 (missed) |"
    assert written == f"{before}{page.marker('a')}\n{page.HEAD}\n{row}\n{after}"
    assert page.with_table(written, "a", rows) == written
