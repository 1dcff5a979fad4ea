"""Imports the modules that its arguments name, and then forks once for each run.

An argument of several lines is the text of a harness, which it compiles once for all runs.

It never runs a submission's code: only its children do, each in the sandbox of its run. A child
must look to the program like `python SCRIPT` or `python -c CODE`.
"""

import sys

# Python has put the working folder first, unless it was told to be isolated.
has_own_folder = sys.path[:1] == [""]
del sys.path[:has_own_folder]
ordinary_modules = set(sys.modules)

import _thread  # noqa: E402
import atexit  # noqa: E402
import builtins  # noqa: E402
import gc  # noqa: E402
import io  # noqa: E402
import posix  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

CHANNEL = 3
# After this much CPU time, a quick end saves little, and would hide the time to free memory.
QUICK_SECONDS = 0.02
FILE_TYPES = (io.FileIO, io.BufferedReader, io.BufferedWriter, io.TextIOWrapper)
Module = type(sys)
harnesses: "dict[str | bytes, CodeType]" = {}


def prepare() -> None:
    """Ends the server if a child could not be made to look like an ordinary start."""
    if sys.version_info < (3, 7):
        sys.exit("random numbers would be the same in every run")
    for name in ["itertools", "math", "time", *sys.argv[1:]]:
        if "\n" in name:
            harnesses[name.encode()] = compile(name, "<harness>", "exec")
            continue
        path = getattr(__import__(name), "__file__", None) or sys.prefix
        if not path.startswith((sys.prefix, sys.base_prefix)):
            sys.exit("the sandbox may hide this module from an ordinary start")
    if "numpy" in sys.modules:
        # OpenBLAS ends its threads before the C library forks, and starts them again when needed.
        child = posix.fork()
        if child == 0:
            posix._exit(0)
        posix.waitpid(child, 0)
    if len(posix.listdir("/proc/self/task")) > 1:
        sys.exit("a child would lack the other threads")
    # Python 3.13 keeps this text there, under the name that `eval` uses too.
    getattr(sys.modules.get("linecache"), "cache", {}).clear()
    # The first call sets up the compiler.
    compile("def f(a):\n return [b for b in a]", "", "exec")
    sys.stdout.flush()


def take_arguments() -> "list[str]":
    words = posix.read(CHANNEL, 1 << 14).decode(encoding, "surrogateescape").split("\0")
    posix.close(CHANNEL)
    arguments = []
    for word in words:
        if word[:1] == "a":
            arguments.append(word[1:])
        elif word:
            name, _, value = word[1:].partition("=")
            __import__("os").environ[name] = value
    return arguments


def load(arguments: "list[str]") -> "tuple[str | bytes, str]":
    """Makes a new module `__main__`, and returns the source and the file name of its code."""
    main = sys.modules["__main__"] = Module("__main__")
    main.__dict__.update(first_globals)
    if hasattr(sys, "orig_argv"):
        sys.orig_argv = interpreter + arguments
    if arguments[0] == "-c":
        sys.argv = ["-c", *arguments[2:]]
        sys.path[:0] = [""] * has_own_folder
        return arguments[1], "<string>"
    sys.argv = arguments
    path = arguments[0]
    main.__dict__.update(__loader__=Loader("__main__", path), __file__=path, __cached__=None)
    with io.FileIO(path) as file:
        if has_own_folder:
            folder = posix.readlink(f"/proc/self/fd/{file.fileno()}").rpartition("/")[0]
            sys.path.insert(0, folder)
            if hides_module(folder):
                posix.execv(sys.executable, interpreter + arguments)
        return file.readall(), path


def hides_module(folder: str) -> bool:
    """Whether the program has a file such as `random.py`, in place of a module that is loaded."""
    try:
        return not preloaded.isdisjoint([name.partition(".")[0] for name in posix.listdir(folder)])
    except OSError:
        return False


def can_end_at_once() -> bool:
    """Whether the interpreter's usual clean-up, which is slow, would do nothing but flush."""
    if (
        not can_freeze
        or process_time() > QUICK_SECONDS
        or sys.stdout is not sys.__stdout__
        or sys.stderr is not sys.__stderr__
        or state() != first_state
        or has_loaded_library()
    ):
        return False
    objects = gc.get_objects()
    finalized = [kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")]
    for item in objects if finalized else ():
        if type(item) in finalized and not (
            type(item) in FILE_TYPES and (item.closed or not item.writable())
        ):
            return False
    return True


def state() -> "tuple[int, ...]":
    return _thread._count(), atexit._ncallbacks()


def has_loaded_library() -> bool:
    """Whether the run has imported a module other than the program's own Python files.

    Such a module may have C code that needs the usual clean-up.
    """
    return len(sys.modules) > first_module_count and any(
        getattr(module, "__file__", None) != f"{sys.path[0]}/{name}.py"
        for name, module in list(sys.modules.items())[first_module_count:]
    )


def end(code: object) -> None:
    """Does not return if the run can end at once."""
    try:
        if (code is None or type(code) is int and 0 <= code < 256) and can_end_at_once():
            sys.stdout.flush()
            sys.stderr.flush()
            posix._exit(code or 0)
    except Exception:
        # The usual clean-up meets the same error, and reports it.
        pass
    if can_freeze:
        gc.unfreeze()


def report(error: BaseException) -> None:
    """Reports an uncaught exception as Python does, without this file's frame."""
    trace = error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
    sys.last_type, sys.last_value, sys.last_traceback = type(error), error, trace
    sys.excepthook(type(error), error, trace)


prepare()
first_globals = {"__builtins__": builtins}
if "__annotations__" in globals():
    first_globals["__annotations__"] = {}  # type: ignore[assignment]
with open("/proc/self/cmdline", "rb") as command_line:
    encoding = sys.getfilesystemencoding()
    own_words = command_line.read().decode(encoding, "surrogateescape").split("\0")
interpreter = own_words[: own_words.index("-c")]
preloaded = set(sys.modules) - ordinary_modules - set(sys.builtin_module_names)
Loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
process_time = sys.modules["time"].process_time
numpy_random = sys.modules.get("numpy.random")
can_freeze = sys.implementation.name == "cpython"
if can_freeze:
    first_state, first_module_count = state(), len(sys.modules)
    # A child's collector then leaves the server's objects alone, so their pages stay shared.
    gc.freeze()

posix.putenv("GRADER_SERVE_AT_FORK", "1")
posix.fork()

if numpy_random:
    numpy_random.seed()
uncaught = None
try:
    source, name = load(take_arguments())
    exec(harnesses.get(source) or compile(source, name, "exec"), sys.modules["__main__"].__dict__)
except SystemExit as request:
    end(request.code)
    raise
except KeyboardInterrupt:
    raise
except BaseException as error:
    uncaught = error
if uncaught is not None:
    report(uncaught)
end(int(uncaught is not None))
sys.exit(int(uncaught is not None))
