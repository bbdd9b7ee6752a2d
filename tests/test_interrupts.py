"""RDKit must not swallow Ctrl-C."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from solpred import parallel

SOLPRED = [sys.executable, "-m", "solpred"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}

SEARCHER = """
from solpred import interrupts, parallel
interrupts.take_over()
from rdkit import Chem
with parallel._local_pool(len, 1) as pool:  # starting a worker must leave the block in place
    pool.result(pool.submit(""))
mol, pattern = Chem.MolFromSmiles("c1ccccc1" * 50), Chem.MolFromSmarts("*~" * 12 + "*")
try:
    print("searching", flush=True)
    for _ in range(200):
        mol.GetSubstructMatches(pattern, maxMatches=10**6)
except KeyboardInterrupt:
    print("stopped")
"""


def test_ctrl_c_stops_a_substructure_search():
    process = subprocess.Popen([sys.executable, "-c", SEARCHER], **PIPES)
    assert process.stdout.readline() == "searching\n"
    time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60) == ("stopped\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_thread_of_a_command_lets_ctrl_c_through():
    process = subprocess.Popen([*SOLPRED, "predict", "-"], stdin=subprocess.PIPE, **PIPES)
    threads = Path(f"/proc/{process.pid}/task")
    while "RDKit" not in (threads.parent / "maps").read_text():
        time.sleep(0.05)
    time.sleep(1)  # for it to wait on its input
    masks = [s.read_text().split("SigBlk:")[1].split()[0] for s in threads.glob("*/status")]
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    # The one that waits for the signal shows as open to it.
    assert sum(not int(mask, 16) >> (signal.SIGINT - 1) & 1 for mask in masks) <= 1


def test_a_worker_reports_ctrl_c_quietly_even_as_it_starts(capfd):
    with parallel._local_pool(len, 1) as pool:
        future = pool.submit("")
        (worker,) = multiprocessing.active_children()
        os.kill(worker.pid, signal.SIGINT)
        with pytest.raises(KeyboardInterrupt):
            pool.result(future)
    assert not capfd.readouterr().err
