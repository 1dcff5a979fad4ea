"""What the probes in a Python submission call. Its events are those of runtime.c.

Every traced run loads this file, so at the top it imports only modules that cost no time.
"""

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

STEPS_PER_LOOK = 64
MAX_VALUES = 8
COUNTED_RUNS = (1, 2, 4)
PLAIN_TYPES = (int, float, bool, str, type(None))

out = os.dup(1)
half_time = int(os.environ["GRADER_TRACE_MS"]) / 2000
started = time.process_time()
is_late = False
steps = 0
seen: "set[tuple[str, int]]" = set()
runs: "dict[int, int]" = {}
states: "dict[int, tuple[object, ...]]" = {}


def emit(event: str, site: int = 0, text: str = "") -> None:
    os.write(out, f"\x1e{event}{site}:{text}\x1f".encode(errors="replace"))


def emit_once(event: str, site: int) -> None:
    if (event, site) not in seen:
        seen.add((event, site))
        emit(event, site)


def step(site: int) -> None:
    global steps, is_late
    runs[site] = count = runs.get(site, 0) + 1
    if count in COUNTED_RUNS:
        emit("s", site)
    steps += 1
    if steps % STEPS_PER_LOOK or time.process_time() - started < half_time * (1 + is_late):
        return
    emit("x" if is_late else "h")
    if is_late:
        os._exit(0)
    is_late = True
    seen.clear()
    runs.clear()


def turn(site: int, *state: object) -> None:
    is_plain = all(type(value) in PLAIN_TYPES for value in state)
    if not is_plain or states.get(site) != state:
        emit_once("c", site)
    states[site] = state
    step(site)


def printed(site: int) -> None:
    if not sys.stdout.closed:
        sys.stdout.flush()
    emit("p", site)


def describe(name: str, value: object) -> "str | None":
    if isinstance(value, (str, list, tuple, dict, set)) and len(value) > 8:
        return f"len({name}) = {len(value)}"
    if isinstance(value, (list, tuple, dict, set, *PLAIN_TYPES)):
        return f"{name} = {value!r:.60}"
    return None


def emit_values(
    kind: "type[BaseException]", error: BaseException, calls: "TracebackType | None"
) -> None:
    """Tells the variables of the author's line on which an exception came up."""
    import linecache
    import re
    import traceback

    frames = [
        (frame, line) for frame, line in traceback.walk_tb(calls) if "_grader" in frame.f_globals
    ]
    for frame, line in frames[-1:]:
        source = linecache.getline(frame.f_code.co_filename, line)
        known = {**frame.f_globals, **frame.f_locals}
        names = dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", source))
        texts = [describe(name, known[name]) for name in names if name in known]
        for text in [text for text in texts if text][:MAX_VALUES]:
            emit("v", 0, text)


sys.excepthook = emit_values
