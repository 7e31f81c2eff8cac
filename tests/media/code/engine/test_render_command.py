import pytest
from PIL import Image

from tests.helpers import impasto


@pytest.mark.slow
def test_a_fenced_windows_file_renders(tmp_path):
    program, out = tmp_path / "my art.js", tmp_path / "new" / "out.png"
    program.write_text("```js\r\nctx.fillRect(0, 0, 5, 5)\r\nconsole.log('hi')\r\n```", "utf-8-sig")
    done = impasto("render", program, "--size", "30x20", "-o", out)
    assert (done.returncode, done.stderr) == (0, "console: line 3: hi\n")
    picture = Image.open(out)
    assert picture.size == (30, 20)
    assert [picture.getpixel((x, 2)) for x in (2, 9)] == [(0, 0, 0), (255, 255, 255)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "out", "code", "words"),
    [
        ("a.js", "a.png", 1, "violates completes: line 2: ReferenceError: sky is not defined"),
        ("b.js", "a.png", 2, "b.js does not exist"),
        ("a.js", "a.js", 2, "must end in .png"),
    ],
)
def test_a_failure_is_one_line_and_writes_nothing(tmp_path, name, out, code, words):
    (tmp_path / "a.js").write_text("ctx.fillRect(0, 0, 5, 5)\nsky()")
    done = impasto("render", tmp_path / name, "--size", "30x20", "-o", tmp_path / out)
    assert (done.returncode, done.stderr.count("\n")) == (code, 1)
    assert words in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.js"]
