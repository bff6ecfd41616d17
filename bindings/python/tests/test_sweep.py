import os
import signal
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
import reflexa
from distributed import Client, LocalCluster


def same(first, second):
    pd.testing.assert_frame_equal(first, second, check_exact=True)


def test_a_sweep_has_the_commands_rows_with_or_without_an_executor(command):
    Path("a.csv").write_text("name,tau\nada,1\nbo,2\n")
    Path("b.csv").write_text("name,tau\ncy,3\n")
    factors = "--casts a.csv,b.csv --vary u=0..1:3 --vary 'gains=[1, 2, 3],[0, 0, 0.5]' --seeds 1..2"
    command(f"sweep lag.toml {factors} --measure last:y --measure mean:scaled -o rows.parquet")
    expected = pd.read_parquet("rows.parquet")
    study = dict(
        vary={"u": "0..1:3", "gains": [[1, 2, 3], [0, 0, 0.5]]}, seeds=range(1, 3), measure=["last:y", "mean:scaled"]
    )
    same(reflexa.sweep("lag.toml", casts=["a.csv", "b.csv"], **study), expected)
    with ProcessPoolExecutor(2, get_context("fork"), os.chdir, ["/"]) as pool:
        casts = {"a.csv": pl.read_csv("a.csv").lazy(), "b.csv": "b.csv"}
        same(reflexa.sweep("lag.toml", casts=casts, **study, executor=pool, shards=30), expected)
        with pytest.raises(reflexa.ReflexaError, match="tua"):
            reflexa.sweep("lag.toml", vary={"tua": [1]}, executor=pool)
        with pytest.raises(reflexa.ReflexaError, match="`output` does not go with an executor"):
            reflexa.sweep("lag.toml", output="rows.csv", executor=pool)


def test_a_dask_cluster_gives_the_same_bits_though_a_worker_is_killed_in_a_shard():
    study = dict(vary={"startle_threshold": [10, 30, 60]}, seeds=range(8), duration=60, members=100)
    expected = reflexa.sweep("lib:reflexive/audience", **study)
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1")
    with cluster, Client(cluster) as client, ThreadPoolExecutor(1) as aside:
        worker, pid = next(iter(client.run(os.getpid).items()))
        rows = aside.submit(reflexa.sweep, "lib:reflexive/audience", **study, executor=client.get_executor())
        while not client.run(lambda dask_worker: dask_worker.state.executing_count, workers=[worker])[worker]:
            assert not rows.done()
            time.sleep(0.01)
        os.kill(pid, signal.SIGKILL)
        assert not rows.done()
        same(rows.result(timeout=300), expected)
