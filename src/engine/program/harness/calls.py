"""Loads the submission that its argument names, and evaluates one call. See `mod.rs`."""

import _ast
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_DEPTH = 150
PATH = sys.argv.pop()
FOLDER = os.path.dirname(PATH)


class WantsInput(BaseException):
    """Ends a statement of the submission's own main program."""


def leave_handler(frame: object, event: str, argument: object) -> "Any":
    if event == "line":
        raise WantsInput
    return leave_handler


def refuse_input(prompt: object = "") -> str:
    """A loop that asks again after any error must end too, so its handler is left at once."""
    frame = sys._getframe()
    while frame.f_back and frame.f_back.f_code is not load.__code__:
        frame = frame.f_back
        frame.f_trace = leave_handler
    sys.settrace(lambda *_: None)
    raise WantsInput


def is_main_call(statement: object) -> bool:
    callee = getattr(getattr(statement, "value", None), "func", None)
    return isinstance(statement, _ast.Expr) and getattr(callee, "id", None) == "main"


def load(names: "dict[str, object]") -> "list[BaseException]":
    """Runs the submission's top level. A statement that fails does not stop the later ones."""
    with open(PATH, "rb") as file:
        tree = compile(file.read(), PATH, "exec", _ast.PyCF_ONLY_AST)
    errors: "list[BaseException]" = []
    flags = 0
    real_input, builtins.input = builtins.input, refuse_input
    for statement in getattr(tree, "body"):
        try:
            if not is_main_call(statement):
                code = compile(_ast.Module([statement], []), PATH, "exec", flags)
                # These are the features that `from __future__` has switched on.
                flags = code.co_flags & ~0xFFFF
                exec(code, names)
        except (WantsInput, SystemExit):
            pass
        except Exception as error:
            if isinstance(error, (ImportError, MemoryError, SyntaxError)):
                report(error)
                os._exit(1)
            errors.append(error)
        sys.settrace(None)
    builtins.input = real_input
    return errors


def evaluate(call: str, names: "dict[str, object]") -> object:
    """The value of the last statement of `call`."""
    *first, last = getattr(compile(call, "<call>", "exec", _ast.PyCF_ONLY_AST), "body")
    if not isinstance(last, _ast.Expr):
        exec(compile(call, "<call>", "exec"), names)
        return None
    exec(compile(_ast.Module(first, []), "<call>", "exec"), names)
    return eval(compile(_ast.Expression(last.value), "<call>", "eval"), names)


def report(error: BaseException) -> None:
    """Prints a traceback that starts in the submission."""
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename in (OWN_FILE, "<call>"):
        trace = trace.tb_next
    sys.excepthook(type(error), error.with_traceback(trace), trace)
    sys.stderr.flush()


def literal(value: object, outer: "tuple[int, ...]" = ()) -> str:
    """Writes `value` without asking any method that the submission could have defined."""
    kind = type(value)
    module = sys.modules.get(kind.__module__)
    if value is None or kind is bool:
        return repr(value)
    if kind.__module__ == "numpy" and hasattr(value, "tolist"):
        return literal(value.tolist(), outer)
    for plain in (int, float, str, bytes):
        if issubclass(kind, plain):
            return str(getattr(plain, "__repr__")(value))
    if id(value) in outer or len(outer) > MAX_DEPTH:
        return "<...>"
    outer += (id(value),)
    if issubclass(kind, dict):
        pairs = getattr(dict, "items")(value)
        return "{%s}" % ", ".join(f"{literal(k, outer)}: {literal(v, outer)}" for k, v in pairs)
    for base, form in ((list, "[%s]"), (tuple, "(%s)"), (set, "{%s}"), (frozenset, "{%s}")):
        if issubclass(kind, base):
            items = [literal(item, outer) for item in getattr(base, "__iter__")(value)]
            if form == "{%s}":
                return form % ", ".join(sorted(items)) if items else "set()"
            return form % (", ".join(items) + "," * (base is tuple and len(items) == 1))
    if any(base.__module__ == "enum" for base in kind.__mro__):
        return f"{kind.__name__}.{getattr(value, '_name_')}"
    if getattr(module, "__file__", "").startswith(FOLDER):
        slots = {name: getattr(value, name, None) for name in getattr(kind, "__slots__", ())}
        fields = getattr(value, "__dict__", slots).items()
        listed = ", ".join(f"{name}={literal(field, outer)}" for name, field in fields)
        return f"{kind.__name__}({listed})"
    text = repr(value)
    return text if module and text[-1:] == ")" and " at 0x" not in text else f"<{kind.__name__}>"


def outcome(call: str, names: "dict[str, object]", errors: "list[BaseException]") -> str:
    try:
        value = evaluate(call, names)
    except MemoryError:
        raise
    except BaseException as error:
        # A name may be missing because an earlier statement failed.
        for cause in errors[: isinstance(error, NameError)] + [error]:
            report(cause)
        kinds = " ".join(kind.__name__ for kind in type(error).__mro__[:-1])
        return f"raises {kinds}: {error}"
    getattr(sys, "set_int_max_str_digits", int)(0)
    return literal(value)


def main() -> None:
    request = sys.stdin.buffer.read(int(sys.stdin.buffer.read(10))).decode()
    mark, _, call = request.partition("\n")
    channel = open(os.dup(1), "wb")

    def send(text: str) -> None:
        for stream in (sys.stdout, sys.__stdout__):
            if stream and not stream.closed:
                stream.flush()
        channel.write(text.encode(errors="replace"))
        channel.flush()

    module = type(sys)(os.path.basename(PATH).partition(".")[0])
    module.__file__ = sys.argv[0] = PATH
    sys.modules.setdefault(module.__name__, module)
    sys.path[0] = FOLDER
    errors = load(vars(module))
    send(mark)
    send(mark + outcome(call, vars(module), errors) + mark)
    os._exit(0)


OWN_FILE = main.__code__.co_filename
main()
