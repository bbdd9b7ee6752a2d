"""Whole processes: workers, pipes, signals and a cluster on this machine."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pytest

import solpred
from solpred import cluster, parallel

SOLPRED = [sys.executable, "-m", "solpred"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture(scope="module")
def many(delaney, tmp_path_factory):
    path = tmp_path_factory.mktemp("many") / "many.smi"
    path.write_text("".join(f"{s} {n}\n" for n, s in enumerate([*delaney.smiles, "C("] * 6)))
    return path


def test_workers_change_no_result(cli, many):
    assert cli("predict --jobs 3", many).out == cli("predict --jobs 1", many).out


def test_a_row_gets_the_same_result_in_any_company(builtin, small):
    together = builtin.predict(small.smiles[:60].tolist())
    assert all(
        builtin.predict(together.smiles[n]).iloc[0].equals(together.iloc[n]) for n in (0, 59)
    )


def test_a_script_needs_no_main_guard(many, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, solpred\n"
        "multiprocessing.set_start_method('spawn')\n"
        f"print(len(solpred.load().predict({str(many)!r}, jobs=2, brief=True)))\n"
    )
    assert subprocess.run([sys.executable, script], **PIPES, check=True).stdout == "6774\n"


def test_one_prediction_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "solpred", "predict", "CCO"]
    lines = subprocess.run(command, **PIPES, check=True).stderr.splitlines()
    imported = {line.split("|")[-1].strip() for line in lines}
    assert "rdkit" in imported
    assert not imported & {"sklearn", "matplotlib", "pandas", "scipy", "loky"}


def test_stdin_and_a_closed_pipe(many):
    with open(many) as stdin:
        process = subprocess.Popen([*SOLPRED, "predict", "-"], stdin=stdin, **PIPES)
    assert process.stdout.readline().startswith("smiles,name,pred_logS")
    process.stdout.close()
    assert (process.stderr.read(), process.wait(60)) == ("", 0)


def test_ctrl_c_leaves_no_file(many, tmp_path):
    command = [*SOLPRED, "predict", *[many] * 20, "-o", tmp_path / "out.csv"]
    process = subprocess.Popen(command, start_new_session=True, **PIPES)
    while not any(path.stat().st_size > 500_000 for path in tmp_path.glob("*/out.csv")):
        assert process.poll() is None
        time.sleep(0.05)
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert not os.listdir(tmp_path)


def test_a_dead_worker_is_a_clean_failure():
    parent = os.getpid()

    @joblib.wrap_non_picklable_objects
    def die(chunk):
        return chunk if os.getpid() == parent else os._exit(1)

    with pytest.raises(solpred.SolpredError, match="worker process died"):
        list(parallel.map_chunks(die, range(5000), int, 2))


def test_workers_share_a_file_that_does_not_outlast_them(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    task = partial(getattr, np.arange(3), "filename")  # only a mapped array has one
    with parallel._local_pool(task, 1) as pool:
        assert Path(pool.result(pool.submit(None))).is_relative_to(tmp_path)
    assert not os.listdir(tmp_path)


def test_only_workers_need_temporary_space(many, tmp_path):
    def run(jobs):
        command = [*SOLPRED, "predict", many, "--brief", "--jobs", jobs]
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (10**6, 10**6))
        environment = os.environ | {"TMPDIR": str(tmp_path)}
        return subprocess.run(command, **PIPES, preexec_fn=limit, env=environment)

    assert run("2").stderr.startswith(f"Error: Workers need a temporary file in {tmp_path}:")
    assert not os.listdir(tmp_path)
    assert run("1").stdout.count("\n") == 6775


def test_read_ahead_is_bounded():
    source = iter(range(10**6))
    chunks = parallel.map_chunks(len, source, int, 2)
    next(chunks)
    chunks.close()
    assert next(source) < 20 * parallel.CHUNK_ROWS


@contextmanager
def running(*arguments):
    command = [
        sys.executable,
        "-m",
        "dask",
        *map(str, arguments),
        "--host",
        "127.0.0.1",
        "--no-dashboard",
    ]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def test_a_cluster_that_loses_a_worker(cli, many, tmp_path, monkeypatch):
    import distributed

    file = ("--scheduler-file", tmp_path / "scheduler.json")
    worker = ("worker", *file, "--nthreads", 1, "--no-nanny", "--dashboard-address", "127.0.0.1:0")
    with (
        running("scheduler", *file, "--port", 0, "--dashboard-address", "127.0.0.1:0"),
        running(*worker) as doomed,
        running(*worker),
        distributed.Client(scheduler_file=str(file[1]), timeout=60) as client,
    ):
        client.wait_for_workers(2, timeout=60)
        address = client.scheduler.address
        command = [*SOLPRED, "predict", many, "--scheduler", address]
        process = subprocess.Popen(command, **PIPES)
        lines = [process.stdout.readline() for _ in range(600)]
        doomed.kill()
        lines += process.stdout.readlines()
        assert process.wait(60) == 0
        assert "".join(lines) == cli("predict", many).out

        monkeypatch.setattr(cluster, "__version__", "0.0.1")
        assert "this is solpred 0.0.1" in cli("predict CCO --scheduler", address).err
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    absent = cli("predict CCO --scheduler", address)
    assert (absent.code, absent.err) == (1, f"Error: No Dask scheduler answers at {address}.\n")
