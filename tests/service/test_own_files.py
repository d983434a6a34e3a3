"""The user's files are not replaced, deleted or shown to others."""

import json
import os
import shutil
import stat

import pytest

from policytopics import InputError, Workspace
from policytopics.explorer import addresses
from tests import samples
from tests.conftest import command, offline_workspace
from tests.service.explorer.pages import client_for

MINE = [
    "trends/my-figure.csv",
    "trends/my-figure.html",
    "sites-2024.html",
    "changes-7.html",
    "topics/99.html",
    "lists/mine.js",
    "sites/ab/notes.html",
    "subsets/mine/index.html",
    ".draft.html.tmp",
]
PRACTICE = '[practices.{0}]\ndefinition = "The operator uses {0}."\npatterns = ["{0}"]\n'


def plant(folder, names=MINE):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Mine.")


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_reports_and_removals_touch_only_what_they_wrote(trained, tmp_path):
    reports, output = trained.path / "reports", tmp_path / "out"
    plant(reports)
    trained.report(output=output)
    plant(output)
    subset = trained.report(where="sector=news").parent
    plant(subset, ["notes.txt"])
    page = trained.report().parent / addresses.site("site1.test")
    shutil.copy(page, reports / "sites-2.html")
    trained.remove("site1.test")
    trained.report(output=output)
    assert (page.exists(), (output / addresses.site("site1.test")).exists()) == (False, False)
    assert files_in(output).keys() > set(MINE)
    trained.remove(undo_import=1)
    assert files_in(reports).keys() == {*MINE, "sites-2.html", f"subsets/{subset.name}/notes.txt"}


@pytest.mark.parametrize("name", ["index.html", "style.css", addresses.site("site1.test")])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_file_in_the_reports_way_is_named_and_kept(workspace, add, name, is_first):
    add(samples.rows([1, 2]))
    reports = workspace.path / "reports" if is_first else workspace.report().parent
    plant(reports, [name])
    with pytest.raises(InputError, match=f"or were changed: {name}"):
        workspace.report(renew=True)
    workspace.remove("site2.test")
    assert (reports / name).read_text() == "Mine."
    assert not (reports / addresses.site("site2.test")).exists()
    assert is_first or (reports / "changes.atom").exists()
    (reports / name).unlink()
    assert workspace.report().exists()


def test_a_report_that_was_cut_short_still_knows_its_files(trained, monkeypatch):
    from policytopics.explorer.views import catalogue

    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(catalogue, "front_page", lambda snapshot: 1 / 0)
        trained.report()
    trained.rename_topic(1, "Mine")
    assert "Mine" in trained.report().read_text()
    trained.remove(undo_import=1)
    assert files_in(trained.path / "reports") == {}


@pytest.mark.parametrize("has_list", [True, False])
def test_an_earlier_report_is_taken_over_and_the_files_beside_it_are_not(trained, has_list):
    """A release listed only the sites' pages, and a copy may have lost the list."""
    reports = trained.report().parent
    made = json.loads((reports / ".made.json").read_text())
    (reports / ".made.json").write_text(json.dumps(made.get("stamps", made)))
    if not has_list:
        (reports / ".made.json").unlink()
    plant(reports)
    shutil.copy(reports / "sites-1.html", reports / "sites-2.html")
    trained.remove(undo_import=1)
    assert files_in(reports).keys() == {*MINE, "sites-2.html"}


def test_a_report_keeps_the_practices_of_the_last_update(trained):
    def pages():
        return {path.stem: path.read_text() for path in trained.report().parent.glob("practices/*.html")}

    (trained.path / "practices.toml").write_text(PRACTICE.format("cookie"))
    trained.update()
    before = pages()
    for text in (PRACTICE.format("drone"), "not TOML"):
        (trained.path / "practices.toml").write_text(text)
        assert pages() == before
    (trained.path / "practices.toml").write_text(PRACTICE.format("drone"))
    assert client_for(trained).get("/practices/cookie.html").status_code == 200
    trained.update()
    assert pages().keys() ^ before.keys() == {"cookie", "drone"}


def test_a_report_is_not_thinned_by_results_that_an_upgrade_outdated(trained, monkeypatch):
    before = files_in(trained.report().parent)
    monkeypatch.setattr("policytopics.analysis.statements.finder._bundled_version", lambda: b"later")
    with pytest.raises(InputError, match="present practices yet: run `policytopics update`"):
        trained.report()
    assert files_in(trained.path / "reports") == before


def test_an_export_replaces_no_part_of_a_workspace(trained, tmp_path):
    other = offline_workspace(tmp_path / "other")
    other.import_(samples.write_jsonl(tmp_path / "rows.jsonl", samples.rows([1])))
    (tmp_path / "link.csv").symlink_to(trained.path / "policies.db")
    (tmp_path / "link.png").symlink_to(trained.path / "policies.db")
    shutil.copy(other.path / "policies.db", tmp_path / "copy.db")
    own = ["policies.db", "models/../policies.db-wal", "policytopics.toml", "practices.toml", "models/1/nmf.npz"]
    before = files_in(tmp_path)
    for path in (
        *(trained.path / name for name in own),
        other.path / "policies.db",
        tmp_path / "link.csv",
        tmp_path / "copy.db",
    ):
        with pytest.raises(InputError, match="is not replaced"):
            trained.export("sites", path)
    with pytest.raises(InputError, match="is not replaced"):
        trained.trends("cookie", figure=tmp_path / "link.png")
    assert files_in(tmp_path) == before
    assert trained.export("sites", trained.path / "models" / "sites.csv") == 40


def test_the_demo_replaces_only_the_demo(workspace, add, monkeypatch):
    add([{"site": "coinwren.example", "text": samples.policy()}])
    plant(workspace.path, ["policies.db.bak", "models/2024-notes/a.txt"])
    monkeypatch.setattr("policytopics.demo.pipeline.import_records", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        workspace.demo()
    assert (workspace.status().sites, list(files_in(workspace.path).values()).count(b"Mine.")) == (0, 2)


def test_pages_show_only_the_columns_that_are_allowed(workspace, add):
    def shown():
        saved = b"".join(files_in(workspace.report().parent).values()).decode()
        served = "".join(client_for(workspace).get(f"/{path}").text for path in (addresses.site("site0.test"), "sites"))
        found = [[value for value in ("Zebediah", "Quagga", "Orchard") if value in text] for text in (saved, served)]
        assert found[0] == found[1]
        return found[0]

    add(
        row | {"Coder Notes": ["Zebediah", "b"][n % 2], "kind": "Quagga"}
        for n, row in enumerate(samples.rows(range(6)))
    )
    add([{"site": "site0.test", "url": "/home/Zebediah/policy.html", "text": samples.policy(77)}])
    assert shown() == []
    add(samples.rows([0], sector="Orchard"))
    assert shown() == ["Orchard"]
    offline_workspace(workspace.path, 'report_columns = ["Kind"]\n')
    assert shown() == ["Quagga"]


def test_the_summary_of_a_run_has_no_local_path_and_replaces_no_other_file(workspace, add, tmp_path):
    add(samples.rows([1]))
    (tmp_path / "sites.txt").write_text("not a domain")
    summary = workspace.path / "reports" / "run.json"
    for name, said in (("sites.txt", '"sites.txt, row 1'), ("absent.txt", '"absent.txt: no such file')):
        assert command(workspace, "run", tmp_path / name).returncode == 2
        assert said in summary.read_text()
        assert not any(tmp_path.name.encode() in data for data in files_in(summary.parent).values())
    summary.write_text("Mine.")
    workspace.run(tmp_path / "sites.txt")
    assert summary.read_text() == "Mine."


def test_a_backup_is_private_and_a_replaced_file_keeps_its_mode(fitted, tmp_path):
    umask = os.umask(0o022)
    try:
        copy = Workspace(fitted.backup(tmp_path / "copy").path)
        modes = {stat.S_IMODE(path.stat().st_mode) for path in (copy.path, copy.path / "policytopics.toml")}
        (tmp_path / "sites.csv").touch(0o600)
        copy.export("sites", tmp_path / "sites.csv")
    finally:
        os.umask(umask)
    assert (modes, stat.S_IMODE((tmp_path / "sites.csv").stat().st_mode)) == ({0o700, 0o600}, 0o600)
