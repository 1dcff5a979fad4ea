"""An ICPC input validator for an input description: exit 42 if standard input is legal.

With `--group NAME`, the conditions of that group hold too. The descriptions are at the end, parsed.
"""

from __future__ import annotations

import json
import math
import operator
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

# A part of a parsed description.
Tree = Any
# Its units of the last decimal place, and how many decimals that is.
Number = tuple[int, int]

MAX_VALUES = 16_000_000
# No number of 64 bits is as long, with its sign and its point.
NUMBER_BYTES = 24
WORD = re.compile(rb"[^ \t\n\r\f]*")
ALIGNED: dict[str, Callable[[int, int], int]] = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Remainder": lambda left, right: left % abs(right),
    "Min": min,
    "Max": max,
    "Gcd": math.gcd,
}
TRUTHS: dict[str, Callable[[int, int], bool]] = {
    "Or": lambda left, right: bool(left or right),
    "And": lambda left, right: bool(left and right),
    "Equal": operator.eq,
    "Unequal": operator.ne,
    "Less": operator.lt,
    "AtMost": operator.le,
    "Greater": operator.gt,
    "AtLeast": operator.ge,
}


class Invalid(Exception):
    pass


def require(holds: object, fault: str) -> None:
    if not holds:
        raise Invalid(fault)


def variant(tree: Tree) -> tuple[str, Tree]:
    return (tree, None) if isinstance(tree, str) else next(iter(tree.items()))


def floor(number: Number, decimals: int) -> int:
    return int(number[0] * 10**decimals // 10 ** number[1])


def apply(name: str, left: Number, right: Number) -> Number:
    decimals = max(left[1], right[1])
    first, second = floor(left, decimals), floor(right, decimals)
    if name in TRUTHS:
        return int(TRUTHS[name](first, second)), 0
    if name == "Multiply":
        result = left[0] * right[0], left[1] + right[1]
    elif name == "Divide":
        quotient = floor(left, 2 * decimals) // abs(second)
        result = quotient if second > 0 else -quotient, decimals
    elif name == "Power":
        exponent = floor(right, 0)
        require(exponent >= 0 and (exponent < 128 or abs(left[0]) < 2), "a power is out of range")
        result = left[0] ** exponent, left[1] * exponent
    else:
        result = ALIGNED[name](first, second), decimals
    require(abs(result[0]) < 2**127 and result[1] < 39, "a condition overflows")
    return result


def is_prime(number: int) -> bool:
    """Miller and Rabin's test, with bases that make it exact for 64 bits."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if number < 2 or any(number % base == 0 for base in bases):
        return number in bases
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    odd = (number - 1) >> twos
    return all(
        pow(base, odd, number) == 1
        or any(pow(base, odd << step, number) == number - 1 for step in range(twos))
        for base in bases
    )


def is_balanced(cells: list[int]) -> bool:
    """Opening brackets are even, and each one's partner is the next value."""
    still_open = []
    for cell in cells:
        if cell % 2 == 0:
            still_open.append(cell)
        elif not still_open or still_open.pop() != cell - 1:
            return False
    return not still_open


def reached(start: int, neighbours: Callable[[int], Iterator[int]]) -> set[int]:
    seen, pending = {start}, [start]
    while pending:
        for neighbour in neighbours(pending.pop()):
            if neighbour not in seen:
                seen.add(neighbour)
                pending.append(neighbour)
    return seen


def check_marks(field: Tree, cells: list[int], columns: int) -> None:
    require(all(cells.count(mark) == 1 for mark in field["marks"]), "a mark is not there once")
    passable = {*field["floor"], *field["marks"]}

    def sides(at: int) -> Iterator[int]:
        steps = [-columns, columns] + [-1] * (at % columns > 0) + [1] * ((at + 1) % columns > 0)
        places = (at + step for step in steps if 0 <= at + step < len(cells))
        return (place for place in places if cells[place] in passable)

    if field["floor"]:
        places = [cells.index(mark) for mark in field["marks"]]
        require(reached(places[0], sides).issuperset(places), "the marks are not joined")


def check_cells(field: Tree, cells: list[int], columns: int) -> None:
    """All that is asked of a field beyond its range."""
    name, form, diagonal = field["name"], field["form"], field["diagonal"]
    if field["sorted"]:
        require(cells == sorted(cells, reverse=field["descending"]), f"{name} is out of order")
    require(not field["distinct"] or len(set(cells)) == len(cells), f"{name} repeats a value")
    require(form != "Prime" or all(map(is_prime, cells)), f"{name} is not prime")
    require(form != "Balanced" or is_balanced(cells), f"{name} is not balanced")
    if form == "Integer" and cells:
        digits = bytes(field["letters"][cell] for cell in cells)
        require(re.fullmatch(rb"0|-?[^-0][^-]*", digits), f"{name} is not a plain integer")
    if cells and (field["symmetric"] or diagonal is not None):
        require(len(cells) == columns**2, f"{name} is not square")
        require(diagonal is None or set(cells[:: columns + 1]) == {diagonal}, "a wrong diagonal")
        mirrored = [cell for column in range(columns) for cell in cells[column::columns]]
        require(not field["symmetric"] or mirrored == cells, f"{name} is not symmetric")
    if field["marks"]:
        check_marks(field, cells, columns)


def check_graph(graph: Tree, vertices: int, root: int | None, edges: list[list[int]]) -> None:
    if graph["simple"]:
        different = {tuple(edge if graph["directed"] else sorted(edge)) for edge in edges}
        has_loop = any(start == end for start, end in edges)
        require(len(different) == len(edges) and not has_loop, "the graph is not simple")
    forward: dict[int, list[int]] = {}
    backward: dict[int, list[int]] = {}
    for start, end in edges:
        forward.setdefault(start, []).append(end)
        backward.setdefault(end, []).append(start)
    if graph["connected"] and vertices:
        seen = reached(0, lambda at: iter(forward.get(at, []) + backward.get(at, [])))
        require(len(seen) == vertices, "the graph is not connected")
    if root is not None:
        seen = reached(root, lambda at: iter(forward.get(at, [])))
        require(len(seen) == vertices, "a vertex cannot be reached")
    if graph["acyclic"]:
        waiting = {vertex: len(sources) for vertex, sources in backward.items()}
        free = [vertex for vertex in forward if vertex not in waiting]
        while free:
            for vertex in forward.get(free.pop(), []):
                waiting[vertex] -= 1
                free += [vertex] * (waiting[vertex] == 0)
        require(not any(waiting.values()), "the edges form a cycle")


def check_polygon(clockwise: bool, corners: list[list[int]]) -> None:
    sides = [(b[0] - a[0], b[1] - a[1]) for a, b in zip(corners, corners[1:] + corners[:1])]
    turns = list(zip(sides, sides[1:] + sides[:1]))
    sign = -1 if clockwise else 1
    is_convex = all(sign * (a[0] * b[1] - a[1] * b[0]) > 0 for a, b in turns)
    rounds = sum(a[0] <= 0 < b[0] for a, b in turns)
    require(is_convex and rounds <= 1, "the polygon is not convex, or runs the other way")


class Scanner:
    """Steps through words that single spaces separate, and lines that LF ends."""

    def __init__(self, text: bytes) -> None:
        self.text, self.at = text, 0

    def start(self) -> int:
        starts_line = self.at == 0 or self.text[self.at - 1] == ord("\n")
        return self.at + (not starts_line and self.text.startswith(b" ", self.at))

    def peek(self, whole_line: bool = False) -> bytes:
        if whole_line:
            end = self.text.find(b"\n", self.at)
            return self.text[self.start() : end if end >= 0 else None]
        found = WORD.match(self.text, self.start())
        return found[0] if found else b""

    def take(self, whole_line: bool = False) -> bytes:
        word = self.peek(whole_line)
        self.at = self.start() + len(word)
        return word

    def end_line(self) -> None:
        require(self.text.startswith(b"\n", self.at), "expected the end of the line")
        self.at += 1

    def numbers(self, count: int, decimals: int) -> list[int]:
        """Each in units of the last decimal place."""
        start = self.start()
        line = self.text[start : start + count * NUMBER_BYTES].split(b"\n", 1)[0]
        words = line.split(b" ", count)[:count]
        fraction = rb"(?:\.\d{1,%d})?" % decimals if decimals else b""
        plain = re.compile(rb"(?!-[0.]*$)-?(?:0|[1-9]\d*)" + fraction)
        require(len(words) == count and all(map(plain.fullmatch, words)), "expected plain numbers")
        self.at = start + sum(map(len, words)) + count - 1
        if not decimals:
            return list(map(int, words))
        parts = (word.partition(b".") for word in words)
        return [int(whole + rest.ljust(decimals, b"0")) for whole, _, rest in parts]


class Scope:
    """The latest values of every field."""

    def __init__(self, fields: list[Tree]) -> None:
        self.fields = fields
        # For an array or a grid, how often it has been read.
        self.singles = [0] * len(fields)
        self.cells: list[list[int]] = [[] for _ in fields]
        self.shapes = [(0, 0)] * len(fields)
        self.place, self.columns = 0, 0
        self.folds: dict[int, tuple[list[int], Number]] = {}
        # By a bag's number: its size, and how often it holds each element.
        self.sizes: Counter[int] = Counter()
        self.bags: Counter[tuple[int, ...]] = Counter()

    def decode(self, field: int, value: int) -> Number:
        letters = self.fields[field]["letters"]
        return (letters[value], 0) if letters else (value, self.fields[field]["decimals"])

    def count(self, expression: Tree) -> int:
        count = floor(self.value(expression), 0)
        require(0 <= count <= MAX_VALUES, "a count is out of range")
        return count

    def value(self, expression: Tree) -> Number:
        kind, parts = variant(expression)
        if kind == "Constant":
            return parts["units"], parts["decimals"]
        if kind == "Field":
            return self.decode(parts, self.singles[parts])
        if kind == "Each":
            return self.decode(parts, self.cells[parts][self.place])
        if kind == "Element":
            return self.element(*parts)
        if kind == "Fold":
            return self.fold(parts)
        if kind == "Held":
            key = (parts[0], *(self.value(own)[0] for own in parts[1]))
            return self.bags[key] if parts[1] else self.sizes[parts[0]], 0
        if kind == "Place":
            row, column = divmod(self.place, self.columns)
            return {"Index": self.place, "Row": row, "Column": column}[parts] + 1, 0
        if kind == "Absolute":
            units, decimals = self.value(parts)
            return abs(units), decimals
        name, (left, right) = parts[0], parts[1]
        first = self.value(left)
        is_settled = name == ("Or" if first[0] else "And")
        return first if is_settled else apply(name, first, self.value(right))

    def element(self, field: int, indices: list[Tree]) -> Number:
        rows, columns = self.shapes[field]
        row, column = ([1] + [self.count(index) for index in indices])[-2:]
        require(1 <= row <= rows and 1 <= column <= columns, "an index is out of range")
        return self.decode(field, self.cells[field][(row - 1) * columns + column - 1])

    def fold(self, fold: Tree) -> Number:
        given = [self.singles[field] for field in fold["fields"]]
        if fold["id"] in self.folds and self.folds[fold["id"]][0] == given:
            return self.folds[fold["id"]][1]
        sizes = {len(self.cells[array]) for array in fold["arrays"]}
        require(len(sizes) == 1, "arrays differ in size")
        result = {"Add": (0, 0), "Gcd": (0, 0), "And": (1, 0)}.get(fold["operator"])
        for place in range(sizes.pop()):
            self.place, self.columns = place, self.shapes[fold["arrays"][0]][1]
            term = self.value(fold["term"])
            result = apply(fold["operator"], result, term) if result else term
        if result is None:
            raise Invalid("an empty array has no least or greatest value")
        self.folds[fold["id"]] = given, result
        return result

    def change(self, bag: int, terms: list[Tree], step: int) -> bool:
        """Puts an element in a bag, or takes one out. A whole array stands for its elements."""
        keys: list[tuple[int, ...]]
        if terms and "Each" in terms[0]:
            array = terms[0]["Each"]
            keys = [(bag, self.decode(array, cell)[0]) for cell in self.cells[array]]
        else:
            keys = [(bag, *(self.value(own)[0] for own in terms))]
        for key in keys:
            self.bags[key] += step
            self.sizes[bag] += step
        return all(self.bags[key] >= 0 for key in keys)

    def bounds(self, field: Tree) -> tuple[int, int]:
        units, decimals = self.value(field["low"])
        low = -floor((-units, decimals), field["decimals"])
        return low, floor(self.value(field["high"]), field["decimals"])


class Reader:
    """Walks a description's steps through an input."""

    def __init__(self, fields: list[Tree], scanner: Scanner) -> None:
        self.fields, self.scanner, self.scope = fields, scanner, Scope(fields)
        self.sums: dict[int, Number] = {}
        # What `new` has met, for each repeat that is under way.
        self.used: list[set[str]] = [set()]
        # The last value of each field that must rise, in the same way.
        self.last: list[dict[int, int]] = [{}]

    def block(self, steps: list[Tree]) -> None:
        for kind, parts in map(variant, steps):
            if kind == "Field":
                self.field(parts)
            elif kind == "Word":
                require(self.scanner.take() == parts.encode(), f"expected `{parts}`")
            elif kind == "EndLine":
                self.scanner.end_line()
            elif kind == "Guard":
                require(self.holds(*variant(parts["rule"])), f"`{parts['text']}` does not hold")
            elif kind == "Repeat":
                self.repeat(parts)
            else:
                chosen = [own for own in parts if own[0]["Word"].encode() == self.scanner.peek()]
                require(chosen, "expected one of the alternatives")
                self.block(chosen[0])

    def holds(self, kind: str, rule: Tree) -> bool:
        scope = self.scope
        if kind == "Holds":
            return scope.value(rule)[0] != 0
        if kind == "Sum":
            total = apply("Add", self.sums.get(rule["index"], (0, 0)), scope.value(rule["term"]))
            self.sums[rule["index"]] = total
            return apply("AtMost", total, scope.value(rule["limit"]))[0] != 0
        if kind == "Rising":
            value, last = scope.singles[rule["field"]], self.last[-1].get(rule["id"])
            self.last[-1][rule["id"]] = value
            return last is None or bool(value >= last + rule["step"])
        terms = rule["terms"]
        if kind == "Change":
            return scope.change(rule["bag"], terms, 1 if rule["is_added"] else -1)
        values = [scope.cells[own["Each"]] if "Each" in own else scope.value(own) for own in terms]
        key, known = repr((rule["id"], values)), len(self.used[-1])
        self.used[-1].add(key)
        return len(self.used[-1]) > known

    def size(self, number: int, size: int) -> None:
        field = self.fields[number]
        low, high = self.scope.bounds(field)
        require(low <= size <= high, f"{field['name']} is {size}, but must be in {low}..{high}")
        self.scope.singles[number] = size

    def field(self, number: int) -> None:
        field, scope = self.fields[number], self.scope
        kind, dimensions = field["kind"], field["dimensions"]
        if kind == "ListLength":
            self.size(number, len(self.scanner.peek(whole_line=True).split()))
        elif kind in ("WordLength", "LineLength"):
            self.size(number, len(self.scanner.peek(whole_line=kind == "LineLength")))
        elif kind != "RepeatCount":
            rows, columns = ([1, 1] + [scope.count(size) for size in dimensions])[-2:]
            cells = self.cells(field, rows, columns)
            check_cells(field, cells, columns)
            scope.cells[number], scope.shapes[number] = cells, (rows, columns)
            scope.singles[number] = scope.singles[number] + 1 if dimensions else cells[0]

    def cells(self, field: Tree, rows: int, columns: int) -> list[int]:
        letters, (low, high) = bytes(field["letters"]), self.scope.bounds(field)
        cells: list[int] = []
        for _ in range(rows):
            if columns and letters:
                word = self.scanner.take(whole_line=b" " in letters)
                require(len(word) == columns, f"{field['name']} must have length {columns}")
                cells += map(letters.find, word)
            elif columns:
                cells += self.scanner.numbers(columns, field["decimals"])
            if len(field["dimensions"]) == 2:
                self.scanner.end_line()
        ranged = cells
        if letters:
            low, high = 0, len(letters)
        elif field["diagonal"] is not None:
            ranged = [cell for at, cell in enumerate(cells) if at % (columns + 1)]
        values = set(ranged).difference(field["marks"])
        is_inside = not values or low <= min(values) and max(values) <= high
        if field["kind"] == "Parents":
            is_inside = is_inside and all(cell <= low + at for at, cell in enumerate(cells))
        require(is_inside, f"{field['name']} is out of its range")
        return cells

    def has_ended(self, end: Tree) -> bool:
        scanner = self.scanner
        if end == "Eof":
            return scanner.at == len(scanner.text)
        require(scanner.at < len(scanner.text), "the last line is missing")
        if scanner.peek(whole_line=True) != end["Sentinel"].encode():
            return False
        scanner.take(whole_line=True)
        scanner.end_line()
        return True

    def repeat(self, repeat: Tree) -> None:
        scope, graph, polygon = self.scope, repeat["graph"], repeat["polygon"]
        count = scope.count(repeat["count"]) if repeat["end"] == "Counted" else None
        done, pairs = 0, []
        self.used.append(set())
        self.last.append({})
        while not self.has_ended(repeat["end"]) if count is None else done < count:
            done, start = done + 1, self.scanner.at
            if repeat["is_sets"]:
                scope.bags.clear()
                scope.sizes.clear()
            if repeat["index"] is not None:
                scope.singles[repeat["index"]] = done
            self.block(repeat["body"])
            require(count is not None or self.scanner.at > start, "expected the end of the repeat")
            if graph or polygon:
                pairs.append([scope.singles[step["Field"]] for step in repeat["body"][:2]])
        self.used.pop()
        self.last.pop()
        if count is None:
            self.size(repeat["count"]["Field"], done)
        if polygon:
            check_polygon(polygon["clockwise"], pairs)
        if graph:
            first = graph["first_vertex"]
            root = scope.count(graph["root"]) - first if graph["root"] else None
            edges = [[end - first for end in pair] for pair in pairs]
            check_graph(graph, scope.count(graph["vertices"]), root, edges)


def violation(description: Tree, text: bytes) -> str | None:
    scanner = Scanner(text)
    try:
        Reader(description["fields"], scanner).block(description["steps"])
        require(scanner.at == len(text), "expected the end of the file")
    except (Invalid, ZeroDivisionError) as fault:
        line = text.count(b"\n", 0, scanner.at) + 1
        return f"line {line}: {fault}"
    return None


def main(descriptions: str) -> None:
    """They are by the group's name, and the whole problem's has the empty one."""
    by_group = json.loads(descriptions)
    group = dict(zip(sys.argv, sys.argv[1:])).get("--group", "")
    fault = violation(by_group.get(group, by_group[""]), sys.stdin.buffer.read())
    if fault:
        print(fault, file=sys.stderr)
    sys.exit(43 if fault else 42)
