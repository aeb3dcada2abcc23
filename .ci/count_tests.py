"""Prints "N passed, N failed" for Meson's testlog.json files, counting gst-check's test cases."""

import json
import re
import sys
from pathlib import Path

CHECK_SUMMARY = re.compile(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)")


def count(result: str, output: str) -> tuple[int, int]:
    """The cases that passed and failed in one run of a test program."""
    if result == "SKIP":
        return 0, 0
    summary = CHECK_SUMMARY.search(output)
    if summary is None:
        return (1, 0) if result == "OK" else (0, 1)
    checks, failures, errors = map(int, summary.groups())
    failed = failures + errors
    # A program can still fail after its last case, for instance on a leak.
    return checks - failed, failed if result == "OK" else max(failed, 1)


def main(logs: list[Path]) -> None:
    runs = [json.loads(line) for log in logs if log.exists() for line in log.read_bytes().splitlines()]
    counts = [count(run["result"], run["stdout"]) for run in runs]
    print(f"{sum(passed for passed, _ in counts)} passed, {sum(failed for _, failed in counts)} failed")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
