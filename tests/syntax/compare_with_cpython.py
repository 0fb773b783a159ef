"""Compares our parser with CPython's: kinds, fields, values and spans.

    python3.12 tests/syntax/compare_with_cpython.py build/tests/bin/ast_dump [--every N] [FILE...]

Without files it reads the standard library of the Python that runs it.
"""

import argparse
import ast
import re
import subprocess
import sys
import sysconfig
import warnings
from pathlib import Path

KINDS = {
    "AsyncFunctionDef": "FunctionDef", "AsyncFor": "For", "AsyncWith": "With", "TryStar": "Try",
    "Expr": "ExprStmt", "arg": "Parameter", "keyword": "Keyword", "alias": "Alias",
    "withitem": "WithItem", "comprehension": "Comprehension", "match_case": "MatchCase",
    "TypeVar": "TypeParam", "TypeVarTuple": "TypeParam", "ParamSpec": "TypeParam",
}  # fmt: skip
ROLES = {
    "decorator_list": "decorator", "type_params": "type parameter", "bases": "base",
    "keywords": "keyword", "targets": "target", "orelse": "else", "items": "item", "cases": "case",
    "handlers": "handler", "finalbody": "finally", "names": "name", "values": "value",
    "elts": "element", "elt": "element", "generators": "generator", "comparators": "right",
    "args": "argument", "format_spec": "format", "patterns": "pattern", "kwd_patterns": "keyword",
    "ifs": "if", "cls": "class", "slice": "index", "func": "function", "exc": "exception",
    "msg": "message", "context_expr": "context", "optional_vars": "target",
}  # fmt: skip
FIELD_ORDER = {
    "FunctionDef": ["decorator_list", "type_params", "args", "returns", "body"],
    "ClassDef": ["decorator_list", "type_params", "bases", "keywords", "body"],
    "IfExp": ["body", "test", "orelse"],
}
OPERATORS = {
    "And": "and", "Or": "or", "Add": "+", "Sub": "-", "Mult": "*", "MatMult": "@", "Div": "/",
    "Mod": "%", "Pow": "**", "LShift": "<<", "RShift": ">>", "BitOr": "|", "BitXor": "^",
    "BitAnd": "&", "FloorDiv": "//", "Invert": "~", "Not": "not", "UAdd": "+", "USub": "-",
    "Eq": "==", "NotEq": "!=", "Lt": "<", "LtE": "<=", "Gt": ">", "GtE": ">=", "Is": "is",
    "IsNot": "is not", "In": "in", "NotIn": "not in",
}  # fmt: skip
NAME_FIELDS = ["name", "id", "attr", "arg", "rest", "names", "kwd_attrs"]
NO_SPAN_IN_CPYTHON = re.compile(r"^( *\w+: (?:WithItem|Comprehension|MatchCase).*) \[.*\]$")
NUMBER = re.compile(r"(?<=: Constant )\.?\d\S*")


def quote(value):
    def escape(char):
        if char in "\\'\n":
            return "\\" + char.replace("\n", "n")
        code = ord(char)
        if 32 <= code < 127 or (code > 127 and is_text and not 0xD800 <= code < 0xE000):
            return char
        encoded = char.encode("utf-8", "surrogatepass") if is_text else [code]
        return "".join(f"\\x{byte:02x}" for byte in encoded)

    is_text = isinstance(value, str)
    body = "".join(map(escape, value if is_text else value.decode("latin-1")))
    return f"'{body}'" if is_text else f"b'{body}'"


def detail(node):
    match node:
        case ast.Constant(value=str() | bytes()):
            return quote(node.value)
        case ast.Constant():
            return "..." if node.value is ... else repr(node.value)
        case ast.AugAssign():
            return OPERATORS[type(node.op).__name__] + "="
        case ast.BoolOp() | ast.BinOp() | ast.UnaryOp():
            return OPERATORS[type(node.op).__name__]
        case ast.Compare():
            return " ".join(OPERATORS[type(op).__name__] for op in node.ops)
        case ast.ImportFrom():
            return "." * node.level + (node.module or "")
        case ast.alias(asname=str()):
            return f"{node.name} as {node.asname}"
        case ast.keyword(arg=None):
            return "**"
        case ast.FormattedValue():
            return "" if node.conversion < 0 else "!" + chr(node.conversion)
    kind = type(node).__name__
    words = ["async"] if kind.startswith("Async") or getattr(node, "is_async", 0) else []
    for field in NAME_FIELDS:
        value = getattr(node, field, None)
        words += [w for w in (value if isinstance(value, list) else [value]) if isinstance(w, str)]
    return {"TryStar": "*", "TypeVarTuple": "*", "ParamSpec": "**"}.get(kind, "") + " ".join(words)


def parameters(arguments):
    positional = [(a, "{} (positional)") for a in arguments.posonlyargs]
    positional += [(a, "{}") for a in arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    found = [(*pair, default) for pair, default in zip(positional, defaults, strict=True)]
    found.append((arguments.vararg, "*{}", None))
    for parameter, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        found.append((parameter, "{} (keyword)", default))
    found.append((arguments.kwarg, "**{}", None))
    for parameter, label, default in found:
        if parameter:
            parameter.arg, parameter.default = label.format(parameter.arg), default
            yield "parameter", parameter


def children(node, kind):
    if kind in ("Dict", "MatchMapping"):
        values = node.values if kind == "Dict" else node.patterns
        for key, value in zip(node.keys, values, strict=True):
            yield from [("key", key), ("value", value)] if key else [("unpacked", value)]
        return
    if kind == "MatchSingleton":
        yield "value", ast.copy_location(ast.Constant(node.value), node)
    fields = ["annotation", "default"] if kind == "Parameter" else node._fields
    for field in FIELD_ORDER.get(kind, fields):
        value = getattr(node, field, None)
        if isinstance(value, ast.arguments):
            yield from parameters(value)
        elif field not in ("ctx", "op", "ops", "type_ignores"):
            for child in value if isinstance(value, list) else [value]:
                # Some 3.12 releases leave an empty string in a format spec.
                if isinstance(child, ast.AST) and not (kind == "JoinedStr" and detail(child) == "''"):
                    yield ROLES.get(field, field), child


def dump(node, prefix, depth, lines):
    kind = KINDS.get(type(node).__name__, type(node).__name__)
    line = "  " * depth + prefix + f"{kind} {detail(node)}".rstrip()
    if hasattr(node, "lineno"):
        line += f" [{node.lineno}:{node.col_offset + 1}-{node.end_lineno}:{node.end_col_offset + 1}]"
    lines.append(line)
    for role, child in children(node, kind):
        dump(child, role + ": ", depth + 1, lines)
    return lines


def compare(program, text):
    """Returns the first difference or None, and the seconds that our parser took."""
    run = subprocess.run([program], input=text.encode(), capture_output=True, check=False)
    if run.returncode not in (0, 1):
        return f"ast_dump ended with status {run.returncode}", 0
    seconds, *errors = run.stderr.decode().splitlines()
    try:
        expected = dump(ast.parse(text), "", 0, [])
    except SyntaxError as error:
        return None if errors else f"only CPython refuses it: {error}", float(seconds)
    if errors:
        return f"only we refuse it: {errors[0]}", float(seconds)
    for wanted, line in zip([*expected, ""], run.stdout.decode().split("\n"), strict=False):
        if line != wanted:
            line = NO_SPAN_IN_CPYTHON.sub(r"\1", line)
            line = NUMBER.sub(lambda number: repr(ast.literal_eval(number[0])), line, count=1)
        if line != wanted:
            return f"\n  CPython {wanted.strip()}\n  ours    {line.strip()}", float(seconds)
    return None, float(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth file")
    options = parser.parse_intermixed_args()
    if sys.version_info < (3, 12):
        parser.error("the comparison needs Python 3.12")
    warnings.simplefilter("ignore")
    library = sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))
    files = options.files or [path for path in library if "site-packages" not in path.parts]
    compared = differing = lines = seconds = 0
    for path in files[:: options.every]:
        try:
            text = path.read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError:
            continue
        difference, took = compare(options.program, text)
        compared, lines, seconds = compared + 1, lines + text.count("\n"), seconds + took
        if difference:
            differing += 1
            print(f"{path}: {difference}")
    print(f"{differing} of {compared} files differ; {lines} lines parsed in {seconds:.3f} s")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
