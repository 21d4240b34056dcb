import os
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

from games import processes


def test_a_bot_does_not_wait_behind_background_work(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as threads:
        stuck = threads.submit(processes.background.run, Path.read_text, pipe)
        with pipe.open("w"):  # It opens once the helper is reading.
            assert (processes.prompt.run(os.nice, 0), stuck.done()) == (os.nice(0), False)
    assert processes.background.run(os.nice, 0) > os.nice(0)


def test_a_helper_that_dies_is_replaced():
    with pytest.raises(BrokenExecutor):
        processes.background.run(os._exit, 1)
    assert processes.background.run(os.getppid) == os.getpid()
