"""`manage.py moves`, run as an outside client runs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

MANAGE = Path(__file__).parents[3] / "manage.py"


@pytest.fixture
def start(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    environment |= {"JACKAROO_DATA_DIR": str(tmp_path), "LC_ALL": "C"}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return lambda: subprocess.Popen([sys.executable, MANAGE, "moves"], env=environment, **pipes)


@pytest.fixture
def moves(start):
    def run(data):
        with start() as process:
            output, errors = process.communicate(data, timeout=120)
        assert errors == b""
        return process.returncode, [json.loads(line) for line in output.splitlines()]

    return run


def test_it_answers_every_worked_example_with_its_distinct_boards(moves):
    lines = Path(__file__).with_name("rule-cases.txt").read_text().splitlines()
    examples = [line.split(" => ") for line in lines if line and not line.startswith("#")]
    status, answers = moves("\n".join(position for position, _ in examples).encode())
    assert status == 0
    assert [sorted(answer) or ["none"] for answer in answers] == [sorted(found.split(" | ")) for _, found in examples]


def test_a_bad_line_gets_its_cause_and_the_rest_are_still_answered(moves):
    status, answers = moves(b"classic 5/5/-/- 0 A\n\xff\x00\n\ncomplex -/-/-/- 0 10\nclassic -/-/-/- 0 K\n")
    assert status == 1
    assert answers[0] == {"error": "two marbles are on cell 5"}
    assert [list(answer) for answer in answers[1:]] == [["error"], ["error"], [], ["0/-/-/-"]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_reads_what_windows_and_an_arabic_keyboard_write(moves, encoding):
    text = "Classic  ٥/-/-/- ٠ q\r\nJOKER -/-/-/- ١ x\r\n \r\n\r\n"
    assert moves(text.encode(encoding)) == (0, [["17/-/-/-"], ["-/19/-/-"]])


def test_it_answers_each_line_at_once_and_stops_quietly_when_the_reader_leaves(start):
    with start() as process:
        process.stdin.write(b"classic -/-/-/- 0 K\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline()) == ["0/-/-/-"]
        process.stdout.close()
        process.stdin.write(b"classic -/-/-/- 0 K\n")
        process.stdin.close()
        assert process.stderr.read() == b""
