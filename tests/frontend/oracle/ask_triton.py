"""Asks the installed Triton what the front end's tests expect of its release. Needs no GPU.

ask_triton.py matrix [TEXT]      records the answers of matrix.py, or only those that hold TEXT
ask_triton.py programs [COUNT]   records the answers for the kernels of programs.py
ask_triton.py show SEED          prints one of those kernels, and what Triton prints for it
ask_triton.py inputs             checks the refusals in inputs/kernels, and inputs/python/known.py
"""

import ast
import functools
import json
import runpy
import sys
import textwrap
import zlib
from pathlib import Path

import matrix
import programs
import real_triton
import triton
import triton.language as tl
from triton.compiler import CompilationError
from triton.compiler.code_generator import CodeGenerator

HERE = Path(__file__).parent
ANSWERS = HERE / f"triton-{real_triton.RELEASE}"


def record_matrix(text=""):
    path = ANSWERS / "matrix.json"
    earlier = json.loads(path.read_text())["questions"] if text else []
    kept = {(row["expression"], row["b"]): row for row in earlier if text not in row["expression"]}
    rows = [kept.get((q[0], q[2])) or matrix.ask(*q) for q in matrix.questions()]
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    head = f'"triton": "{triton.__version__}", "operands": {json.dumps(matrix.OPERANDS)}'
    path.write_text(f'{{{head}, "questions": [\n{lines}\n]}}\n')


@functools.cache
def prelude():
    return real_triton.load(programs.PRELUDE, {}, "<prelude>")


def print_lines(header, statements):
    """What the kernel prints as far as it gets, and whether it is accepted."""
    lines = []

    def static_print(generator, node):
        values = [generator.visit(argument) for argument in node.args]
        assert all(real_triton.is_sound(value, generator.builder) for value in values)
        lines.append(" ".join(map(real_triton.describe, values)))

    CodeGenerator.statically_implemented_functions[tl.static_print] = static_print
    try:
        real_triton.make_ir(real_triton.load(header + "".join(statements), prelude())["kernel"])
    except (CompilationError, RuntimeError):
        return lines, False
    return lines, True


def answer(seed, attempt=lambda parts: print_lines(*parts)):
    """What the longest start of the kernel that Triton accepts prints."""
    header, statements = programs.program(seed)
    while statements:
        lines, is_accepted = attempt((header, statements))
        if is_accepted:
            return lines
        statements = statements[: min(len(lines), len(statements) - 1)]
    return []


def answer_despite_aborts(seed):
    def attempt(parts):
        results = real_triton.in_child(lambda each: print_lines(*each), [parts])
        return results[0] if results else (parts[1], False)

    return answer(seed, attempt)


def answers(seeds):
    prelude()
    return real_triton.each_safely(answer, list(seeds), answer_despite_aborts)


def digest(lines):
    """The number of lines, and two letters of their checksum."""
    checksum = zlib.crc32("\n".join(lines).encode())
    return f"{len(lines)}{matrix.LETTERS[checksum % 62]}{matrix.LETTERS[checksum // 62 % 62]}"


def record_programs(all_answers):
    text = "".join(map(digest, all_answers))
    (ANSWERS / "programs.txt").write_text(textwrap.fill(text, 300) + "\n")


def refused_lines(kernel):
    """The lines of the calls down to where Triton refuses the kernel; all if it names none."""
    try:
        with real_triton.silenced():
            real_triton.make_ir(kernel)
            if "fp8" in kernel.__name__:
                triton.compile(real_triton.source_of(kernel), target=real_triton.TARGET)
        return []
    except CompilationError as error:
        lines = []
        # A wrong call of a `noinline` function is reported in the text of the callee.
        if error.src != kernel.src:
            return kernel.src.splitlines()
        while isinstance(error, CompilationError):
            # What is wrong with a function's returns is reported at its `def`.
            is_whole = isinstance(error.node, ast.FunctionDef)
            lines += error.src.splitlines()[error.node.lineno - 1 :][: None if is_whole else 1]
            error = error.__cause__
        return lines
    except RuntimeError:
        return kernel.src.splitlines()


def check_inputs():
    problems = []
    for path in sorted((HERE.parent / "inputs/kernels").glob("*.py")):
        release = path.stem.removeprefix("triton_").replace("_", ".")
        if (release if release[0].isdigit() else "3.6") != real_triton.RELEASE:
            continue
        for name, kernel in runpy.run_path(str(path)).items():
            if type(kernel) is triton.JITFunction and not name.startswith("_"):
                lines = refused_lines(kernel)
                is_announced = any("=> refused" in line for line in lines)
                if (lines or "=> refused" in kernel.src) and not is_announced:
                    problems.append(f"{path.name}: {name}: Triton refuses {lines or 'nothing'}")

    def check(found, expected):
        if repr(found) != repr(expected):
            problems.append(f"known.py: Python gives {found!r}, not {expected!r}")

    runpy.run_path(str(HERE.parent / "inputs/python/known.py"), {"check": check})
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    ANSWERS.mkdir(exist_ok=True)
    match sys.argv[1:]:
        case ["matrix", *text]:
            record_matrix(*text)
        case ["programs", *count]:
            record_programs(answers(range(int(count[0]) if count else 20_000)))
        case ["show", seed]:
            header, statements = programs.program(int(seed))
            print(header + "".join(statements), *answers([int(seed)])[0], sep="\n")
        case ["inputs"]:
            check_inputs()
        case _:
            sys.exit(__doc__)
