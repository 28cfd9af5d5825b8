import csv
import json
import threading
from pathlib import Path

import pytest

from measuring.studies import SHOP, floor, written
from mind.test_pedestrians import SQUARE, START, TERRACE
from walkon import executor
from walkon.studies import running

OPEN = SHOP | {"place": {"floors": [floor("street", 0, 0, 16, 4)]}}


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_json_is_the_written_results_and_strict_objects(walkon, tmp_path):
    written(tmp_path, SHOP)
    done = walkon("study study.yaml -o out --json --strict --no-replays")
    assert (done.status, done.out) == (1, Path("out/results.json").read_text(encoding="utf-8"))
    assert "1 of 1 journeys by people are blocked" in done.errors[-1]
    done = walkon("study study.yaml")
    assert done.status == 0
    assert "1 from blocked to passes" in done.out


def test_strict_holds_a_place_to_a_code_only_if_one_is_named(walkon, tmp_path):
    written(tmp_path, OPEN | {"place": {"floors": [floor("passage", 0, 1.56, 16, 2.44)]}})
    assert walkon("study study.yaml --strict").status == 0
    assert walkon("study study.yaml --strict --code ada").status == 1


def test_an_earlier_study_is_replaced_whole_or_not_at_all(walkon, tmp_path, monkeypatch):
    written(tmp_path, SHOP)
    written(tmp_path, OPEN, "open.yaml")
    walkon("study study.yaml -o out --no-replays")
    walkon("study open.yaml -o fresh --no-replays")
    before, write = files("out"), Path.write_bytes

    def filling(path, content):
        if content.lower().startswith(b"<!doctype html"):
            raise OSError(28, "No space left on device")
        return write(path, content)

    with monkeypatch.context() as disk:
        disk.setattr(Path, "write_bytes", filling)
        done = walkon("study open.yaml -o out --no-replays")
    assert "no space left" in done.errors[-1]
    assert files("out") == before
    done = walkon("study open.yaml -o out --no-replays")
    assert done.errors[0].startswith("Went on from an earlier run")
    assert files("out") == files("fresh") != before


def test_an_interrupted_study_resumes_to_the_same_results(walkon, tmp_path, monkeypatch):
    written(tmp_path, SHOP | {"seed": 11})
    whole = walkon("study study.yaml --json").out

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as cut:
        cut.setattr(running, "in_crowds", interrupt)
        assert walkon("study study.yaml --json").status == 130
    done = walkon("study study.yaml --json")
    assert (done.out, done.errors[0]) == (whole, "Went on from an earlier run, which had done 2 of the tasks.")


def test_dask_gives_the_same_results_though_a_worker_is_lost(walkon, tmp_path, monkeypatch):
    """The workers are threads, to spare their imports. scripts/verify_sweeps.py kills a real process."""
    from distributed import LocalCluster, get_worker

    written(tmp_path, SHOP | {"people": [], "journeys": [SHOP["journeys"][0] | {"back": True}]})
    local, lost, held = walkon("study study.yaml --json --jobs 1").out, [], threading.Event()

    class Dying:
        """In place of the workers' lock. The first to come to it is closed before it answers."""

        lock = threading.Lock()

        def __enter__(self):
            self.lock.acquire()
            if not lost:
                lost.append(worker := get_worker())
                worker.loop.add_callback(worker.close, executor_wait=False)
                while len(cluster.scheduler.workers) > 1:
                    held.wait(0.02)

        def __exit__(self, *_):
            self.lock.release()

    monkeypatch.setattr(executor, "_one_at_a_time", Dying())
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0", "processes": False}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        done = walkon(f"study study.yaml --json --scheduler {cluster.scheduler_address}")
    assert (done.status, len(lost), done.out) == (0, 1, local)
    assert len(json.loads(local)["journeys"]) == 16


def test_check_reads_a_study(walkon, tmp_path):
    written(tmp_path, SHOP)
    written(tmp_path, SHOP | {"seeds": 0}, "bad.yaml")
    assert walkon("check study.yaml").status == 0
    done = walkon("check bad.yaml")
    assert done.status == 1
    assert "seeds: it must be from 1 to 200, and is 0" in done.out


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("absent.ifc -o out", "absent.ifc"),
        ("study.yaml -o study.yaml", "not a folder"),
        ("study.yaml -o out --jobs 0", "jobs"),
    ],
)
def test_bad_input_writes_nothing(walkon, tmp_path, line, words):
    written(tmp_path, SHOP)
    done = walkon(f"study {line}")
    assert (done.status, len(done.errors)) == (2, 1)
    assert words in done.errors[0]
    assert list(files(".")) == ["study.yaml"]


def verdicts(walkon, tmp_path, study):
    written(tmp_path, study)
    return json.loads(walkon("study study.yaml --json --no-replays").out)


def test_a_hedge_that_has_grown_narrows_a_pavement(walkon, tmp_path):
    def verdict(years):
        hedge = {"id": "hedge", "from": [5, 1.4], "to": [9, 1.4], "years": years}
        place = {"floors": [floor("pavement", 0, 1.4, 16, 2.65)], "hedges": [hedge]}
        (row,) = verdicts(walkon, tmp_path, SHOP | {"place": place, "adaptations": False})["journeys"]
        return row["verdict"], [(each["kind"], each["element"]) for each in row["barriers"]]

    assert verdict(1) == ("passes", [])
    assert verdict(7) == ("blocked", [("width", "hedge")])


def test_a_first_visit_takes_longer_than_a_regulars(walkon, tmp_path):
    journeys = [{"id": "up", "from": list(START), "to": list(TERRACE)}]
    study = SHOP | {"place": SQUARE, "journeys": journeys, "first_visits": True, "adaptations": False}
    (visits,) = verdicts(walkon, tmp_path, study)["visits"]
    assert visits["first"]["seconds"] > visits["regular"]["seconds"] + 5
    assert visits["first"]["seconds_searching"] > 0 == visits["regular"]["seconds_searching"]


def test_an_office_is_reported_alike_everywhere_and_its_survey_can_be_entered(walkon, corpus):
    pytest.importorskip("ifcopenshell")
    office = corpus / "places" / "ifc" / "office_a.ifc"
    files = {"a.yaml": f"walkon: 1\nplace: {office}\npeople: [{{id: p, aid: power-chair}}]\nadaptations: false"}
    assert walkon("study a.yaml -o out --no-replays", files).status == 0
    rooms = {part["id"]: part["name"] for part in json.loads(walkon(f"inspect {office} --json").out)["parts"]}
    (access,) = json.loads(Path("out/results.json").read_text())["access"]
    shut = {rooms[name] for name, verdict in access["spaces"].items() if verdict == "blocked"}
    assert "118 MECH RM" in shut
    assert "145 STOR." not in shut
    assert "Nobody gets into" in Path("out/report.html").read_text()
    with Path("out/survey.csv").open(encoding="utf-8-sig") as table:
        line = next(filter(None, (row["enter_under_place"] for row in csv.DictReader(table))))
    amended = f"walkon: 1\nfile: {office}\n{line.replace('FIGURE', '0.9' if 'width' in line else '0.01')}"
    assert walkon("check b.yaml", {"b.yaml": amended}).status == 0
