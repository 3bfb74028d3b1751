"""Runs a script, and carries its calls of `golly` to Lifescope. src/script/python.rs is the other end."""

from __future__ import annotations

import _thread
import binascii
import contextlib
import json
import os
import signal
import sys
import threading
import traceback
import types
from typing import Any, BinaryIO, Callable

ABORT = "GOLLY: ABORT SCRIPT"
MAX_HELD_NUMBERS = 3 * 4096
MAX_LEAVES = 4096

functions: dict[str, Callable[..., Any]] = {}


def plain(value: Any) -> Any:
    """Makes JSON of numpy's numbers and arrays, of paths, and of any sequence."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return list(value) if isinstance(value, range) else None


class Connection:
    """A request takes tens of microseconds, so cells are written in batches and read 64 x 64 at a time."""

    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self.requests = requests
        self.replies = replies
        self.lock = threading.RLock()
        self.encode = json.JSONEncoder(default=plain, separators=(",", ":"), check_circular=False).encode
        self.decode = json.JSONDecoder().raw_decode
        self.held: list[int] = []
        self.leaves: dict[tuple[int, int], bytearray] = {}
        # The board's left, top, right and bottom cells, and its states.
        self.limits = [0, 0, 0, 0, 0]
        self.is_requesting = False
        self.is_interrupted = False

    def request(self, *request: Any) -> Any:
        if self.requests.closed:
            raise RuntimeError("golly works only in the script's own process")
        line = self.encode(request).encode() + b"\n"
        with self.lock:
            self.is_requesting = True
            self.requests.write(line)
            self.requests.flush()
            error, values, self.limits = self.decode(self.replies.readline().decode())[0]
            self.is_requesting = False
        if self.is_interrupted:
            self.is_interrupted = False
            raise KeyboardInterrupt(ABORT)
        if error is not None:
            raise KeyboardInterrupt(ABORT) if ABORT in error else RuntimeError(error)
        return values

    def interrupt(self, *_: Any) -> None:
        """A request is finished first, or the next one would read its reply."""
        if not self.is_requesting:
            raise KeyboardInterrupt(ABORT)
        self.is_interrupted = True

    def flush(self) -> None:
        cells, self.held = self.held, []
        self.request("_setcells", cells)

    def call(self, name: str, *arguments: Any) -> Any:
        self.leaves.clear()
        if self.held:
            self.flush()
        values = self.request(name, *arguments)
        return tuple(values) if len(values) > 1 else values[0] if values else None

    def getcell(self, x: int, y: int) -> Any:
        left, top, right, bottom, _ = self.limits
        if not (type(x) is type(y) is int and left <= x <= right and top <= y <= bottom):
            return self.call("getcell", x, y)
        leaf = self.leaves.get((x >> 6, y >> 6))
        if leaf is None:
            if self.held:
                self.flush()
            if len(self.leaves) >= MAX_LEAVES:
                self.leaves.clear()
            leaf = self.leaves[x >> 6, y >> 6] = bytearray(binascii.a2b_base64(self.request("_leaf", x, y)[0]))
        return leaf[(y & 63) << 6 | x & 63]

    def setcell(self, x: int, y: int, state: int) -> None:
        left, top, right, bottom, states = self.limits
        is_plain = type(x) is type(y) is int and isinstance(state, int)
        if not (is_plain and left <= x <= right and top <= y <= bottom and 0 <= state < states):
            self.call("setcell", x, y, state)
            return
        leaf = self.leaves.get((x >> 6, y >> 6))
        if leaf is not None:
            leaf[(y & 63) << 6 | x & 63] = state
        self.held += (x, y, state)
        if len(self.held) >= MAX_HELD_NUMBERS:
            self.flush()

    def function(self, name: str) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            return self.call(name, *arguments)

        call.__name__ = call.__qualname__ = name
        return call


def descriptor(number: str) -> int:
    inherited = int(number)
    if sys.platform == "win32":
        import msvcrt

        inherited = msvcrt.open_osfhandle(inherited, 0)
    os.set_inheritable(inherited, False)
    return inherited


def watch_lifescope(lifeline: int) -> None:
    """From now on the script is interrupted when it is asked to stop, and killed when Lifescope has ended."""
    if sys.platform == "win32":

        def watch() -> None:
            while os.read(lifeline, 1):
                _thread.interrupt_main()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
    else:
        # A thread could not run while the script is in compiled code. This process is no child, which the script might
        # wait for, and it kills the script's own children too.
        script = os.getpid()
        if os.fork() == 0:
            try:
                if os.fork() == 0:
                    os.closerange(0, 3)
                    while os.read(lifeline, 1):
                        with contextlib.suppress(ProcessLookupError):
                            os.kill(script, signal.SIGINT)
                    os.killpg(0, signal.SIGKILL)
            finally:
                os._exit(0)
        os.wait()


def run_file(path: str) -> None:
    """Every script has the globals of `__main__`, which pickle and multiprocessing look in."""
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    exec(code, vars(sys.modules["__main__"]))  # noqa: S102


def open_any(connection: Connection, path: Any, *more: Any) -> None:
    if not str(path).lower().endswith(".py"):
        connection.call("open", path, *more)
        return
    sys.path.append(os.path.dirname(os.path.abspath(path)))
    run_file(path)


def describe(error: BaseException, script: str) -> str | None:
    """Prints the traceback, and gives one line that names the place. There is none for a quiet end."""
    if isinstance(error, KeyboardInterrupt):
        return ABORT
    if isinstance(error, SystemExit) and error.code in (None, 0):
        return None
    own = os.path.dirname(__file__)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(own)]
    if len(frames) > 1:
        print("Traceback (most recent call last):\n", *traceback.format_list(frames), sep="", end="", file=sys.stderr)
    places = [(frame.filename, frame.lineno) for frame in frames]
    text = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError):
        places.append((error.filename or script, error.lineno or 1))
        text = f"SyntaxError: {error.msg} (scripts are run by Python 3, not 2)"
    if isinstance(error, ModuleNotFoundError) and str(error.name).startswith("glife."):
        text += "; it comes with Golly's Scripts/Python folder, which was not found"
    beside = [place for place in places if place[0].startswith(os.path.dirname(script))]
    path, line = (beside or places or [(script, 1)])[-1]
    return f"{os.path.basename(path)}:{line}: {text}"


def main() -> None:
    script, golly_scripts, requests, replies, lifeline = sys.argv[2:]
    connection = Connection(os.fdopen(descriptor(requests), "wb"), os.fdopen(descriptor(replies), "rb"))
    if sys.platform != "win32":
        # A forked child that kept the pipe open would hide the end of this process.
        os.register_at_fork(after_in_child=connection.requests.close)
        os.register_at_fork(after_in_child=connection.replies.close)
    functions.update((name, connection.function(name)) for name in connection.call("_names"))
    functions.update(getcell=connection.getcell, setcell=connection.setcell)
    functions["open"] = lambda *arguments: open_any(connection, *arguments)
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(line_buffering=True, encoding="utf-8")  # type: ignore[union-attr]

    module = types.ModuleType("__main__")
    vars(module).update(__file__=script, golly=__import__("golly"), sys=sys)
    sys.modules["__main__"] = module
    sys.argv = [script]
    sys.path.insert(0, os.getcwd())
    sys.path += [golly_scripts] if golly_scripts else []
    failure = None
    signal.signal(signal.SIGINT, connection.interrupt)
    try:
        watch_lifescope(descriptor(lifeline))
        run_file(script)
    except BaseException as error:  # noqa: BLE001
        failure = describe(error, script)
    signal.signal(signal.SIGINT, lambda *_: None)
    connection.call("_end", failure)
