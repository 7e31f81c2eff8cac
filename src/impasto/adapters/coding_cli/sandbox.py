"""Where a CLI works: a fresh folder and home, and with bubblewrap nothing else of the user's."""

import os
import shutil
import site
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import impasto
from impasto.errors import InputError
from impasto.files import cache_folder

_INSIDE = Path("/studio")
_LAUNCHER = Path(__file__).with_name("launcher.py")
_SYSTEM = (
    *("/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *("/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts"),
    *("/nix/store", "/home/linuxbrew/.linuxbrew"),
)
_ISOLATION = (
    *("--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"),
    *("--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL"),
    *("--uid", "1000", "--gid", "1000", "--hostname", "studio"),
    *("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"),
)
WITHOUT_BUBBLEWRAP = "or pass --unconfined to let it reach your files and the network."


@dataclass(frozen=True)
class Sandbox:
    root: Path
    program: Path
    confined: bool
    hidden: tuple[Path, ...] = ()

    @classmethod
    @contextmanager
    def fresh(cls, program: Path, confined: bool, *hidden: Path) -> Iterator["Sandbox"]:
        sandbox = cls(Path(tempfile.mkdtemp(prefix="impasto-")), program, confined, hidden)
        try:
            sandbox.home.mkdir()
            sandbox.work.mkdir()
            yield sandbox
        finally:
            shutil.rmtree(sandbox.root, ignore_errors=True)

    @property
    def home(self) -> Path:
        return self.root / "home"

    @property
    def work(self) -> Path:
        return self.root / "work"

    def inside(self, path: Path) -> str:
        """A path in the home or the working folder, as the CLI knows it."""
        return str(_INSIDE / path.relative_to(self.root) if self.confined else path)

    def environment(self) -> dict[str, str]:
        path = os.environ.get("PATH", os.defpath)
        if self.confined:
            folders = [tool.parent for tool in (_node(), _python()) if tool]
            path = os.pathsep.join(dict.fromkeys([*map(str, folders), "/usr/bin", "/bin"]))
        environment = {"HOME": self.inside(self.home), "PATH": path, "LANG": "C.UTF-8"}
        return environment | {"USER": "painter", "SHELL": "/bin/bash"}

    def launcher(self, channel: int) -> list[str]:
        """The command that starts `launcher.py`, which talks over the descriptor `channel`."""
        if not self.confined:
            return [sys.executable, "-P", str(_LAUNCHER), str(channel), "unconfined"]
        if not (bubblewrap := shutil.which("bwrap")):
            raise InputError(
                "A coding CLI is confined with bubblewrap, which is missing: install it "
                f"(Linux only; `apt install bubblewrap`), {WITHOUT_BUBBLEWRAP}"
            )
        script = str(_INSIDE / _LAUNCHER.name)
        return [
            *(bubblewrap, *_ISOLATION),
            *_mounts(_needed_by(self.program), [*_private(), *self.hidden]),
            *("--ro-bind", str(_LAUNCHER), script),
            *("--bind", str(self.home), self.inside(self.home)),
            *("--bind", str(self.work), self.inside(self.work)),
            *("--chdir", self.inside(self.work), "--remount-ro", "/", "--"),
            *(str(_python()), "-I", "-S", script, str(channel), "confined"),
        ]


def _mounts(needed: Iterable[Path], private: Iterable[Path]) -> Iterator[str]:
    """The deepest rule wins: a CLI in the user's home is seen, and a home under /usr is not."""
    system = [Path(name) for name in _SYSTEM]
    links = [path for path in system if path.is_symlink() and path.resolve() in system]
    for link in links:
        yield from ("--symlink", str(link.resolve()), str(link))
    rules = dict.fromkeys((path.resolve() for path in private), False)
    rules |= dict.fromkeys((path for path in [*system, *needed] if path not in links), True)
    for path in sorted(filter(os.path.exists, rules)):
        is_seen = next((rules[above] for above in path.parents if above in rules), False)
        if rules[path] and not is_seen:
            yield from ("--ro-bind", str(path), str(path))
        elif is_seen and not rules[path]:
            yield from ("--tmpfs", str(path))


def _private() -> list[Path]:
    """Any of Python's package folders may hold another copy of Impasto, with its rubrics."""
    packages = map(Path, site.getsitepackages([sys.prefix, sys.base_prefix]))
    return [Path.home(), Path.cwd(), cache_folder(), Path(impasto.__file__).parent, *packages]


def _needed_by(program: Path) -> list[Path]:
    needed = [program, _python(), (Path(sys.base_prefix) / "lib").resolve()]
    needed.append((Path(sys.base_prefix) / sys.platlibdir).resolve())
    if node := _node():
        libraries = node.parent.parent / "lib"
        needed += [node, libraries] if any(libraries.glob("libnode.*")) else [node]
    for folder in program.parents:
        if folder.parent.name == "node_modules":
            # The binary is in a package beside the command's own, to which pnpm only links.
            return [*needed, folder, *(package.resolve() for package in folder.iterdir())]
    if any(program.parent.parent.glob(f"{program.name}-package.json")):
        return [*needed, program.parent.parent]
    return [*needed, *program.parent.glob(f"{program.name}-*")]


def _python() -> Path:
    """The interpreter itself, outside any virtual environment."""
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def _node() -> Path | None:
    return Path(found).resolve() if (found := shutil.which("node")) else None
