"""Compares the arguments that Tilescope works out from a source file alone with captured ones.

    python3 tests/libraries/score_guesses.py CAPTURES

The kinds are those that `kind_of` tells apart. An optional array that one call leaves out is as
right as None as it is as an array, so the shares are given with and without those arguments.
"""

import collections
import functools
import json
import re
import sys

from launches import Survey

TARGET = 0.9


def kind_of(text):
    """`text` is in the syntax of --arg."""
    if dtype := re.match(r"\*?(fp|bf|[iu])\d\w*", text):
        number = "float" if dtype[1] in ("fp", "bf") else "integer"
        is_array = text[0] == "*" or text[dtype.end() :].startswith("[")
        return f"array of {number}s" if is_array else number
    if re.fullmatch(r"-?\d+|True|False", text):
        return "integer"
    if re.fullmatch(r"[-+.e\d]+|-?inf|nan|float\(.*\)", text):
        return "float"
    if text == "None":
        return "None"
    return "string" if text[:1] in "'\"" else "tuple" if text[:1] == "(" else "other constant"


def captured_kinds(entry):
    kinds = {}
    for name, value in (entry["args"] | entry["constants"]).items():
        if "." in name or isinstance(value, list):
            kinds[name.split(".")[0]] = "tuple"
        elif isinstance(value, dict):
            kinds[name] = kind_of(value.get("value") or "*" + value.get("dtype", value.get("pointer")))
        else:
            kinds[name] = kind_of(repr(value))
    return kinds


def main():
    survey = Survey(__doc__)

    @functools.cache
    def kernels_in(source):
        return json.loads(survey.tilec("check", source, "--json").stdout or "{}").get("kernels", [])

    def worked_out(launch):
        found = [k for k in kernels_in(launch.source) if k["name"] == launch.entry["kernel"]]
        return {argument["name"]: argument for argument in found[0]["arguments"]} if found else {}

    # A parameter's kind is right if any call of its kernel passes that kind.
    passed = collections.defaultdict(lambda: collections.defaultdict(set))
    for launch in survey.launches:
        for name, kind in captured_kinds(launch.entry).items():
            passed[launch.kernel][name].add(kind)

    verdicts = collections.defaultdict(list)
    one_each = list({launch.kernel: launch for launch in survey.launches}.values())
    for launch, arguments in survey.map(worked_out, one_each):
        for name, kinds in passed[launch.kernel].items():
            argument = arguments.get(name, {"value": "", "origin": "guess"})
            kind = "tuple" if f"{name}.0" in arguments else kind_of(argument["value"])
            is_right = kind in kinds
            is_optional = "None" in kinds | {kind}
            verdicts["all arguments"].append(is_right)
            if not is_optional:
                verdicts["those that are None on neither side"].append(is_right)
            if argument["origin"] == "guess":
                verdicts["those that are pure guesses"].append(is_right)
            if not is_right:
                print(f"{launch.kernel}: {name} is {' or '.join(sorted(kinds))}, not {kind}")
    print(f"Of the right kind, in {len(one_each)} kernels:")
    for title, rights in verdicts.items():
        print(f"  {sum(rights)} of {len(rights)} ({sum(rights) / len(rights):.1%}) of {title}")
    everything = verdicts["all arguments"]
    return 0 if everything and sum(everything) >= TARGET * len(everything) else 1


if __name__ == "__main__":
    sys.exit(main())
