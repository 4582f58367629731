import os
import socket

import numpy as np
import pytest
from distributed import LocalCluster

from broodwar.errors import InputError
from broodwar.recording import read_games
from tests.games import table
from tests.processes import started, wait_until
from training import parallel
from training.parallel import Workers
from training.selection import build_dataset


@pytest.fixture
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, scheduler_port=0
    ) as running:
        yield running


def kill_a_busy_worker(cluster):
    def busy():
        return [worker.name for worker in list(cluster.scheduler.workers.values()) if worker.processing]

    os.kill(cluster.workers[wait_until(busy)[0]].pid, 9)


def test_a_dataset_is_the_same_on_a_cluster_that_loses_a_worker(cluster, dozen):
    def killing(games, *_):
        for number, game in enumerate(games):
            if number == 3:
                kill_a_busy_worker(cluster)
            yield game

    local = build_dataset([dozen], Workers(1), lambda game: None, lambda games, *_: games)
    with (
        local,
        build_dataset([dozen], Workers(scheduler=cluster.scheduler_address), lambda game: None, killing) as remote,
    ):
        assert remote.games == local.games
        assert len(local.games) == 12
        assert all(np.array_equal(remote.sides(game), local.sides(game)) for game in local.games)


def test_extraction_is_the_same_on_a_cluster_that_loses_a_worker(cli, cluster, engine, shared, tmp_path):
    replays = [shared / "replays" / f"{name}.rep" for name in ("melee-3", "remastered-2", "remastered-3")]
    with started("extract", *replays, "--out", tmp_path, "--scheduler", cluster.scheduler_address) as process:
        kill_a_busy_worker(cluster)
        assert "Kept 3 of 3" in process.communicate()[1]
    corpus = {game.id: game for game in read_games(shared / "corpus")}
    assert all(np.array_equal(table(game), table(corpus[game.id])) for game in read_games(tmp_path))


def test_only_a_few_items_are_taken_ahead():
    taken = []
    results = Workers(2).map(abs, (taken.append(n) or n for n in range(1000)))
    next(results)
    results.close()
    assert len(taken) <= 4


def test_a_missing_scheduler_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(parallel, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as ours, pytest.raises(InputError, match="no Dask scheduler"):
        ours.bind(("127.0.0.1", 0))  # A port of our own, on which nothing listens.
        list(Workers(scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}").map(abs, [1]))
