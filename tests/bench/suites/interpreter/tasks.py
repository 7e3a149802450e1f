"""The tasks of tasks.ot, as a Python user would write them. Usage: tasks.py TASK N."""
import math
import sys

n = int(sys.argv[2])


def fibonacci(k):
    return k if k < 2 else fibonacci(k - 1) + fibonacci(k - 2)


def key(i):
    return "w" + str(i * 7919 % n)


def rows():
    return [{"word": key(i), "class": i % 97, "tokens": i * i % 1009} for i in range(1, n + 1)]


def loop():
    total = 0
    for i in range(1, n + 1):
        if i % 3 == 0:
            total = total + i
        else:
            total = total - 1
    return total


def grow():
    xs = []
    s = ""
    for i in range(1, n + 1):
        xs.append(i)
        s += "é" + "t"
    return len(xs) + len(s)


def lookup():
    index = {r["word"]: r for r in reversed(rows())}
    return sum([index[key(i)]["tokens"] for i in range(1, n + 1)])


def members():
    words = {key(i) for i in range(1, n + 1)}
    return len([i for i in range(1, n + 1) if key(2 * i) + "0" in words])


def group():
    groups = {}
    for r in rows():
        groups.setdefault(r["class"], []).append(r)
    return max([sum([r["tokens"] for r in g]) for g in groups.values()])


def wider():
    wide = {}
    for r in [{"id": i // 10, "at": i % 10, "v": i} for i in range(1, n + 1)]:
        wide.setdefault(r["id"], {})[r["at"]] = r["v"]
    return len(wide)


def fractions():
    from fractions import Fraction

    return math.floor(1000 * sum([Fraction(1, 1 + i % 10000) for i in range(1, n + 1)]))


each = range(1, n + 1)
tasks = {
    "comprehension": lambda: sum([i * i + 1 for i in each if i != 7]),
    "loop": loop,
    "calls": lambda: sum([fibonacci(9) for i in range(n // 100)]),
    "inexact": lambda: math.floor(math.fsum([math.sqrt(i + 1 / 2) * 2 + math.log(i) for i in each])),
    "bundles": lambda: sum([(b | {"c": b["a"]})["c"] for b in [{"a": i, "b": True} for i in each]]),
    "grow": grow,
    "text": lambda: len([w for w in " ".join([key(i) for i in each]).split() if w.upper()[1] == "1"]),
    "sort": lambda: sorted(rows(), key=lambda r: r["word"])[0]["tokens"],
    "unique": lambda: len(dict.fromkeys([key(i * i) for i in each])),
    "members": members,
    "lookup": lookup,
    "group": group,
    "wider": wider,
    "fractions": fractions,
}
print(tasks[sys.argv[1]]())
