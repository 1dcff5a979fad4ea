"""Runs one test with unittest or pytest, or lists the tests of some files. See `mod.rs`.

A request has the framework's name, and then a test's id or `list` with one file on each line.
"""

import builtins
import inspect
import io
import json
import os
import sys
import traceback
import unittest
from importlib import import_module
from types import ModuleType
from typing import Any, Dict, Iterator, List, Optional

FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
MAIN_FILE = sys.argv.pop()
test_files: List[str] = []
missing_modules: List[str] = []
skips_by_submission: List[BaseException] = []


class Stub(ModuleType):
    """Stands for the submission, and for anything in it, while the tests are listed."""

    __path__: List[str] = []
    __test__ = False

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        stub = Stub(name)
        stub.origin = vars(self).get("origin", self.__name__)  # type: ignore[attr-defined]
        return stub

    def __call__(self, *arguments: Any, **keywords: Any) -> "Stub":
        # A decorator that is a stub would make its test vanish.
        if any(getattr(it, "__name__", "").lower().startswith("test") for it in arguments):
            raise ImportError(f"the tests need {vars(self)['origin']}, which is not installed")
        return self


def stub_missing_modules() -> None:
    real_import = builtins.__import__

    def import_or_stub(name: str, scope: Any = None, *rest: Any, **keywords: Any) -> Any:
        try:
            return real_import(name, scope, *rest, **keywords)
        except ModuleNotFoundError as error:
            is_in_tests = (scope or {}).get("__file__", "").startswith(FOLDER)
            if not is_in_tests or not f"{name}.".startswith(f"{error.name}."):
                raise
        missing_modules.append(name)
        parts = name.split(".")
        for prefix in (".".join(parts[: end + 1]) for end in range(len(parts))):
            sys.modules.setdefault(prefix, Stub(prefix))
        return real_import(name, scope, *rest, **keywords)

    setattr(builtins, "__import__", import_or_stub)


def entry(test_id: str, names: List[str], function: Any) -> Dict[str, Any]:
    """`__weight__` and `__visibility__` are set by Gradescope's decorators."""
    try:
        source = inspect.cleandoc("\n" + inspect.getsource(function))
    except (OSError, TypeError):
        source = ""
    return {
        "id": test_id,
        "file": test_id.partition("::")[0],
        "names": names,
        "source": source,
        "points": getattr(function, "__weight__", None),
        "is_visible": getattr(function, "__visibility__", None) == "visible",
    }


def outcome_of(error: BaseException, is_failure: bool, is_skip: bool) -> str:
    """Also prints the part of the traceback that lies in the submission."""
    if isinstance(error, MemoryError):
        raise error
    frames = traceback.extract_tb(error.__traceback__)
    own = [it for it in frames if it.filename.startswith(FOLDER) and not is_test_code(it.filename)]
    if is_skip and not own:
        return f"skipped {error}"
    if own:
        sys.stderr.write("Traceback (most recent call last):\n")
        sys.stderr.writelines(traceback.format_list(own))
        sys.stderr.writelines(traceback.format_exception_only(type(error), error))
        if sys.excepthook is not sys.__excepthook__:
            sys.excepthook(type(error), error, error.__traceback__)
    elif isinstance(error, ImportError):
        sys.stderr.writelines(traceback.format_exception_only(type(error), error))
    if is_failure and not own:
        return f"failed {error}"
    kinds = " ".join(kind.__name__ for kind in type(error).__mro__[:-1])
    return f"raises {kinds}: {error}"


def is_test_code(path: str) -> bool:
    is_harness = os.path.dirname(path) == os.path.dirname(os.path.abspath(__file__))
    is_named = os.path.relpath(path, FOLDER).replace(os.sep, "/") in test_files
    return is_harness or is_named or os.path.basename(path) == "conftest.py"


def watch_skips() -> None:
    """Both frameworks turn a `SkipTest` into a plain reason, which does not say who raised it."""

    def note(error: BaseException, *arguments: Any) -> None:
        paths = [frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe())]
        if any(path.startswith(FOLDER) and not is_test_code(path) for path in paths):
            skips_by_submission.append(error)

    setattr(unittest.SkipTest, "__init__", note)


def flattened(suite: Any) -> Iterator[Any]:
    for test in suite:
        yield from flattened(test) if isinstance(test, unittest.TestSuite) else [test]


def unittest_cases(file: str) -> Dict[str, Any]:
    sys.path.insert(1, os.path.dirname(os.path.join(FOLDER, file)))
    name = os.path.splitext(file)[0].replace("/", ".")
    is_in_package = os.path.exists(os.path.join(sys.path[1], "__init__.py"))
    module = import_module(name if is_in_package else name.rpartition(".")[2])
    tests = flattened(unittest.defaultTestLoader.loadTestsFromModule(module))
    return {f"{file}::{'::'.join(test.id().split('.')[-2:])}": test for test in tests}


def list_unittest() -> List[Optional[Dict[str, Any]]]:
    found: List[Optional[Dict[str, Any]]] = []
    for file in test_files:
        for test_id, test in unittest_cases(file).items():
            method = getattr(test, test._testMethodName)
            is_off = any(getattr(it, "__unittest_skip__", False) for it in (test, method))
            found.append(None if is_off else entry(test_id, test_id.split("::")[1:], method))
    return found


def run_unittest(test_id: str) -> str:
    outcomes = []

    class Result(unittest.TestResult):
        def addError(self, test: Any, error: Any) -> None:
            outcomes.append(outcome_of(error[1], isinstance(error[1], AssertionError), False))

        addFailure = addError  # type: ignore[assignment]

        def addSubTest(self, test: Any, part: Any, error: Any) -> None:
            if error:
                self.addError(test, error)

        def addSkip(self, test: Any, reason: str) -> None:
            outcomes.append(f"skipped {reason}")

        def addUnexpectedSuccess(self, test: Any) -> None:
            outcomes.append("failed it is marked as an expected failure, but passed")

    try:
        test = unittest_cases(test_files[0]).get(test_id)
    except BaseException as error:
        return outcome_of(error, False, False)
    if test is None:
        return "missing"
    unittest.TestSuite([test]).run(Result())
    return outcomes[0] if outcomes else "passed"


class PytestPlugin:
    def __init__(self, wanted: Optional[str]) -> None:
        self.wanted = wanted
        self.items: List[Any] = []
        self.error: Optional[BaseException] = None
        self.outcomes: List[str] = []

    def pytest_collection_modifyitems(self, items: List[Any]) -> None:
        items[:] = self.items = [it for it in items if self.wanted in (None, it.nodeid)]

    def pytest_exception_interact(self, call: Any, report: Any) -> None:
        error = call.excinfo.value
        if report.when == "collect":
            # pytest wraps an error of an import in one of its own.
            is_wrapped = type(error).__name__ == "CollectError"
            self.error = (is_wrapped and (error.__cause__ or error.__context__)) or error

    def pytest_collectreport(self, report: Any) -> None:
        if report.skipped and self.wanted:
            self.error = ImportError("an import has told pytest to skip the tests")

    def pytest_runtest_makereport(self, call: Any) -> None:
        self.error = call.excinfo and call.excinfo.value

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.when == "teardown" and sys.__stdout__:
            sys.__stdout__.write(report.capstdout)
        if report.passed or (report.skipped and hasattr(report, "wasxfail") and self.is_marked()):
            self.outcomes += ["passed"] * (report.when == "call")
        elif self.error:
            is_failure = isinstance(self.error, (AssertionError, pytest.fail.Exception))
            self.outcomes.insert(0, outcome_of(self.error, is_failure, report.skipped))
        else:
            self.outcomes.insert(0, f"failed {report.longrepr}")
        self.error = None

    def is_marked(self) -> bool:
        return any(item.get_closest_marker("xfail") for item in self.items)

    def start(self, *options: str) -> None:
        settings = os.path.join(FOLDER, "pytest.ini")
        words = ["-c", settings if os.path.exists(settings) else os.devnull, *options]
        words += ["--rootdir", FOLDER, "--confcutdir", FOLDER, "--capture=sys", "--tb=line", "-q"]
        words += ["-p", "no:cacheprovider", "-p", "no:faulthandler"]
        sys.stdout = io.StringIO()
        pytest.main(words + [os.path.join(FOLDER, file) for file in test_files], plugins=[self])
        sys.stdout = sys.__stdout__


def list_pytest() -> List[Optional[Dict[str, Any]]]:
    plugin = PytestPlugin(None)
    plugin.start("--collect-only")
    if plugin.error:
        raise plugin.error
    found: List[Optional[Dict[str, Any]]] = []
    for item in plugin.items:
        conditions = [mark.args[0] for mark in item.iter_markers("skipif") if mark.args]
        is_off = item.get_closest_marker("skip") or any(it is True for it in conditions)
        function, _, parameters = item.nodeid.partition("::")[2].partition("[")
        names = function.split("::") + [parameters[:-1]] * bool(parameters)
        found.append(None if is_off else entry(item.nodeid, names, getattr(item, "obj", None)))
    return found


def run_pytest(test_id: str) -> str:
    plugin = PytestPlugin(test_id)
    plugin.start()
    if not plugin.items and plugin.error:
        return outcome_of(plugin.error, False, False)
    # With items but no outcome, something has told pytest to stop.
    return (plugin.outcomes or ["failed the test did not finish" if plugin.items else "missing"])[0]


def main() -> None:
    global pytest
    request = sys.stdin.buffer.read(int(sys.stdin.buffer.read(10))).decode()
    mark, framework, wanted, *files = request.splitlines()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    channel = open(os.dup(1), "wb")
    # A submission's files cannot hide the framework, because it is imported first.
    pytest = import_module(framework)
    sys.path[:1] = [FOLDER]
    sys.path.append(os.path.dirname(MAIN_FILE))
    test_files.extend(files or [wanted.partition("::")[0]])
    channel.write(mark.encode())
    channel.flush()
    if files:
        stub_missing_modules()
        found = list_pytest() if framework == "pytest" else list_unittest()
        tests = [test for test in found if test]
        listed = {"tests": tests, "modules": missing_modules, "disabled": len(found) - len(tests)}
        outcome = json.dumps(listed)
    else:
        watch_skips()
        outcome = run_pytest(wanted) if framework == "pytest" else run_unittest(wanted)
        if skips_by_submission and outcome.startswith("skipped"):
            outcome = f"raises SkipTest: {skips_by_submission[0]}"
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream and not stream.closed:
            stream.flush()
    channel.write((mark + outcome + mark).encode(errors="replace"))
    channel.flush()
    os._exit(0)


pytest: Any
main()
