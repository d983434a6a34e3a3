import json
import os
import pty
import subprocess
import sys

import pytest

from policytopics import Workspace
from tests import samples
from tests.conftest import COMMAND, command, invoked, output
from tests.servers import Answer


@pytest.mark.parametrize(
    "name", ["status", "sites", "topics", "models", "align", "changes", "report", "update", "crawl"]
)
def test_an_empty_workspace_says_what_comes_next(workspace, name):
    done = command(workspace, name)
    assert "policytopics crawl" in done.stdout + done.stderr
    assert done.returncode in (0, 2)


def test_bad_input_is_one_line_and_status_2(workspace, tmp_path):
    path = samples.write_jsonl(
        tmp_path / "rows.jsonl", [{"site": "\x1b[31m", "text": "Hi."}, *samples.rows([1]), {"text": "Hi."}]
    )
    path.write_text(path.read_text().replace("\\u001b[31m", "red\\u001b[31m"))
    done = command(workspace, "import", path)
    assert (done.returncode, done.stderr) == (2, f"warning: {path}, row 3: the row has neither `site` nor `url`\n")
    assert "\x1b" not in command(workspace, "sites").stdout
    for arguments in (
        ["show", "nobody"],
        ["analyze", "absent.txt"],
        ["crawl", "absent.txt"],
        ["topics", "--model", "x"],
        ["run", "--budget", "soon"],
    ):
        done = command(workspace, *arguments)
        assert (done.returncode, len(done.stderr.splitlines()), done.stdout) == (2, 1, "")


def test_reading_creates_nothing_and_the_workspace_can_be_named_three_ways(fitted, tmp_path):
    def sites(*arguments, **environment):
        environment = {
            name: value for name, value in os.environ.items() if name != "POLICYTOPICS_WORKSPACE"
        } | environment
        done = subprocess.run(
            [*COMMAND, *arguments, "--json"], capture_output=True, cwd=tmp_path, env=environment, check=True
        )
        return json.loads(done.stdout)["sites"]

    assert sites("status") == 0
    assert list(tmp_path.iterdir()) == []
    assert sites("status", POLICYTOPICS_WORKSPACE=str(fitted.path)) == 40
    assert sites("status", "--workspace", fitted.path, POLICYTOPICS_WORKSPACE="elsewhere") == 40
    assert sites("--workspace", fitted.path, "status") == 40
    assert sites("--workspace", "elsewhere", "status", "--workspace", fitted.path) == 40


def test_a_subcommand_inherits_the_workspace_and_a_later_command_does_not(fitted, tmp_path, monkeypatch):
    monkeypatch.setenv("POLICYTOPICS_WORKSPACE", str(tmp_path))
    named = ["--workspace", str(fitted.path)]
    for line in ([*named, "models", "compare", "3"], ["models", *named, "compare", "3"]):
        invoked(line)
    assert json.loads(invoked(["status", "--json"]))["sites"] == 0


def test_json_and_the_model_may_stand_before_a_subcommand(fitted):
    def shown(*line):
        return json.loads(output(fitted, "topics", *line))

    assert shown("--json", "--model", "lda", "show", "2") == shown("show", "2", "--model", "lda", "--json")
    assert shown("--json", "--model", "lda", "show", "2", "--model", "nmf")["words"] == fitted.topic(2).words


def test_quick_commands_import_nothing_heavy(fitted):
    for name in ("--help", "status", "update"):
        line = [sys.executable, "-X", "importtime", *COMMAND[1:], "--workspace", fitted.path, name]
        imported = subprocess.run(line, capture_output=True, text=True, check=True).stderr
        assert " typer\n" in imported
        assert not any(f" {heavy}\n" in imported for heavy in ("numpy", "spacy", "sqlite_utils", "rich.console"))


def test_analyze_reads_standard_input(workspace):
    done = command(workspace, "analyze", "-", input=samples.policy())
    assert "bundled reference" in done.stderr
    assert "does not mean good" in done.stdout
    done = command(workspace, "analyze", "-", input="")
    assert (done.returncode, done.stderr) == (2, "error: -: The text is empty.\n")


def test_a_terminal_gets_progress_bars(workspace, tmp_path):
    ours, theirs = pty.openpty()
    line = [
        *COMMAND,
        "--workspace",
        workspace.path,
        "import",
        samples.write_jsonl(tmp_path / "rows.jsonl", samples.rows([1])),
    ]
    subprocess.run(line, stderr=theirs, stdout=subprocess.DEVNULL, env=os.environ | {"TERM": "xterm"}, check=True)
    shown = os.read(ours, 4000)
    os.close(ours), os.close(theirs)
    assert b"Importing" in shown
    assert b"\x1b[" in shown


def test_run_tells_the_truth(workspace, server, tmp_path):
    def run(*arguments):
        done = command(workspace, "run", "--allow-private", "--json", *arguments)
        summary = json.loads((workspace.path / "reports" / "run.json").read_text())
        printed = json.loads(done.stdout)
        assert summary == printed | {"report": "index.html", "feed": "changes.atom"}
        assert (summary["exit_status"], printed["report"]) == (done.returncode, f"{workspace.path}/reports/index.html")
        return summary

    (tmp_path / "sites.txt").write_text("\n".join(server.add(f"s{i}.test", i) for i in range(3)))
    first = run(tmp_path / "sites.txt")
    assert (first["exit_status"], first["update"], "too little text" in first["errors"][0]) == (0, None, True)
    assert run("--topics", "4")["update"]["generation"] == 1
    for site in server.sites.values():
        site["/"] = Answer(status=403)
    last = run("--force")
    assert (last["exit_status"], last["crawl"]["outcomes"]) == (1, {"blocked": 3})
    assert "blocked" in (workspace.path / "reports" / "index.html").read_text()
    assert command(workspace, "run", tmp_path / "absent.txt").returncode == 2
    assert json.loads((workspace.path / "reports" / "run.json").read_text())["exit_status"] == 2


@pytest.mark.parametrize(
    "line",
    [
        "status",
        "sites",
        "changes",
        "trends a",
        "search a",
        "export sites",
        "models",
        "imports",
        "update",
        "run",
        "pause a",
    ],
)
def test_a_misspelt_workspace_is_an_error_and_is_not_created(tmp_path, line):
    done = command(Workspace(tmp_path / "tpyo"), *line.split())
    assert (done.returncode, done.stdout, "there is no workspace at" in done.stderr) == (2, "", True)
    assert list(tmp_path.iterdir()) == []
