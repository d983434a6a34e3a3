"""Whether an import's cost follows a file's size, whatever its shape."""

import json
import subprocess
import zipfile

from benchmarks.common import fresh, policytopics, watched

FILES = 5000


def zip_seconds(name, pattern):
    workspace = fresh(name)
    with zipfile.ZipFile(path := workspace.path / "policies.zip", "w") as archive:
        for number in range(FILES):
            archive.writestr(pattern.format(number), f"We keep the data of site {number} for a year.")
    return watched(policytopics(workspace, "import", path))[0]


def json_megabytes(name, text):
    workspace = fresh(name)
    (path := workspace.path / "rows.json").write_text(text)
    # The rows are refused, so the command's own status is not 0.
    line = ["sh", "-c", '"$@"; true', "sh", *policytopics(workspace, "import", path)]
    return watched(line, stderr=subprocess.DEVNULL)[1]


if __name__ == "__main__":
    flat, nested = zip_seconds("flat-zip", "site{}.txt"), zip_seconds("folders-zip", "site{}/policy.txt")
    print(f"a zip of {FILES:,} folders: {nested:.1f} s, {nested / flat:.2f} times a flat one's")
    flat, nested = (
        json_megabytes("flat-json", json.dumps([[]] * 5000)),
        json_megabytes("deep-json", "[" * 10_000 + "]" * 10_000),
    )
    print(f"20 KB of nested JSON: {nested:,.0f} MB, {nested / flat:.2f} times a flat array's")
