"""Names what failed in Meson's testlog.json files, and ends with "N passed, N failed, N skipped" of their cases."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

CHECK_SUMMARY = re.compile(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)")
FAILURE_LINE = re.compile(r"^(?:FAIL: |ERROR: |\w*Error|\S+:\d+:[EF]:).{0,600}", re.MULTILINE)
SKIP_LINE = re.compile(r"^Skipped: ", re.MULTILINE)


def count(result: str, output: str) -> Counter[str]:
    """The cases of one run of a test program, by their outcome."""
    summary = CHECK_SUMMARY.search(output)
    if summary is None:
        return Counter([{"OK": "passed", "SKIP": "skipped"}.get(result, "failed")])
    checks, failures, errors = map(int, summary.groups())
    failed, skipped = failures + errors, len(SKIP_LINE.findall(output))
    # A program can still fail after its last case, for instance on a leak.
    return Counter(passed=checks - failed - skipped, skipped=skipped,
                   failed=failed if result == "OK" else max(failed, 1))


def main(logs: list[Path]) -> None:
    runs = [json.loads(line) for log in logs if log.exists()
            for line in log.read_bytes().splitlines()]
    for run in runs:
        if run["result"] not in ("OK", "SKIP"):
            print(f"{run['result']}: {run['name']}")
            print(*FAILURE_LINE.findall(run["stdout"] + run.get("stderr", ""))[:10], sep="\n")
    total = sum((count(run["result"], run["stdout"]) for run in runs), Counter[str]())
    print(", ".join(f"{total[outcome]} {outcome}" for outcome in ("passed", "failed", "skipped")))


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
