import signal
import subprocess
import sys
import time
from dataclasses import replace
from io import BytesIO

import pytest
from pandas.testing import assert_frame_equal

from fdrcore import Cancelled, InputError, Progress, Settings, Study, load_network, read_study, run_study
from fdrcore.studies.journal import study_bytes

STUDY = Study(
    networks=["child", "mixed-10-12"],
    sizes=[200],
    replicates=3,
    methods=["mmpc", "lmm"],
    estimators=["bh", "bootstrap", "permutation"],
    resamples=2,
    error_types=True,
)
SMALL = Study(networks=["asia"], sizes=[100], replicates=4)


def assert_same_numbers(first, second):
    untimed = [result.summary[~result.summary.measure.str.endswith("seconds")] for result in (first, second)]
    assert_frame_equal(*untimed, check_exact=True)
    assert_frame_equal(first.curves, second.curves, check_exact=True)


def test_threads_and_a_dask_cluster_give_identical_numbers():
    distributed = pytest.importorskip("distributed")
    expected = run_study(STUDY, threads=1)
    assert_same_numbers(run_study(STUDY, threads=2), expected)
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert_same_numbers(run_study(STUDY, cluster=cluster.scheduler_address), expected)
        own = replace(SMALL, networks={"mine": load_network("sachs")}, missing=0.1)
        with distributed.Client(cluster) as client:
            assert_same_numbers(run_study(own, cluster=client), run_study(own))


@pytest.mark.parametrize(("lost", "message"), [("workers", "no worker"), ("scheduler", "connection")])
def test_a_cluster_that_fails_gives_a_message_and_loses_nothing(tmp_path, monkeypatch, lost, message):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("fdrcore.studies.cluster.PATIENCE", 1)
    options = {"n_workers": 1, "threads_per_worker": 1, "processes": False, "protocol": "tcp", "host": "127.0.0.1"}
    with distributed.LocalCluster(dashboard_address=None, **options) as cluster:

        def fail(result):
            if len(result.runs) == 2:
                cluster.scale(0) if lost == "workers" else cluster.close()

        study, path = replace(SMALL, replicates=10_000), tmp_path / "study.jsonl"
        with pytest.raises(InputError, match=message):
            run_study(study, path=path, cluster=cluster.scheduler_address, watch=fail)
    assert len(read_study(path).runs) >= 2


def test_a_killed_study_resumes_with_nothing_lost(tmp_path):
    path = tmp_path / "study.jsonl"
    options = ["--networks", "child", "--sizes", "300", "--replicates", "100000", "--output", path]
    process = subprocess.Popen([sys.executable, "-m", "fdrcore", "study", *options], stderr=subprocess.DEVNULL)
    try:
        while not path.exists() or path.read_bytes().count(b"\n") < 4:
            assert process.poll() is None
            time.sleep(0.01)
    finally:
        process.send_signal(getattr(signal, "SIGKILL", signal.SIGTERM))
        process.wait()
    finished = read_study(path).runs
    with path.open("ab") as file:
        file.write(b'{"network":"child","n":3')

    study = Study(networks=["child"], sizes=[300], replicates=max(each.number for each in finished) + 4)
    resumed = run_study(study, path=path)
    assert all(resumed.runs[each] == runs for each, runs in finished.items())  # even their times
    assert path.read_bytes().count(b"\n") == study.replicates + 1
    assert_same_numbers(read_study(path), run_study(study))


def test_a_cancelled_study_continues_from_what_was_watched():
    progress, seen = Progress(), []

    def watch(result):
        seen.append(result)
        progress.cancel()

    with pytest.raises(Cancelled):
        run_study(SMALL, progress=progress, watch=watch)
    result = run_study(SMALL, earlier=seen[0], watch=seen.append)
    assert [len(each.runs) for each in seen] == [1, 2, 3, 4]
    assert_same_numbers(result, run_study(SMALL))


def test_a_file_of_another_study_or_of_anything_else_is_left_alone(tmp_path):
    path, other = tmp_path / "study.jsonl", tmp_path / "survey.csv"
    mine = replace(SMALL, networks={"mine": load_network("asia")})
    run_study(mine, path=path)
    other.write_text("a,b\n1,2")
    before = path.read_bytes(), other.read_bytes()
    with pytest.raises(InputError, match="differs from this one in: seed"):
        run_study(replace(mine, seed=1), path=path)
    with pytest.raises(InputError, match="differs from this one in: files"):
        run_study(replace(mine, networks={"mine": load_network("sachs")}), path=path)
    with pytest.raises(InputError, match="not a file written by"):
        run_study(mine, path=other)
    assert (path.read_bytes(), other.read_bytes()) == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"version":2', b'"version":3', "newer"),
        (b'"kept":[', b'"kept":[0,', "damaged"),
        (b'"auc":', b'"auc":"x","y":', "damaged"),
        (b'"auc":', b'"y":', "damaged"),
        (b'"methods"', b'"other"', "damaged"),
    ],
)
def test_a_damaged_file_is_refused(old, new, message):
    with pytest.raises(InputError, match=message):
        read_study(BytesIO(study_bytes(run_study(SMALL)).replace(old, new, 1)))


def test_a_study_that_failed_at_once_leaves_its_file_free(tmp_path):
    path = tmp_path / "study.jsonl"
    with pytest.raises(InputError, match="needs numbers"):
        run_study(replace(SMALL, methods={"z": Settings(test="fisher-z")}), path=path)
    assert_same_numbers(run_study(SMALL, path=path), read_study(path))
