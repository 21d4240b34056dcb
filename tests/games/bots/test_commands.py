import json
import subprocess
import sys
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from games.bots.value.network import WEIGHTS

ROOT = Path(__file__).parents[3]


def bench(*arguments):
    call_command("bench", "bots", "--games", "2", "--rules", "joker", *arguments, stdout=(out := StringIO()))
    return json.loads(out.getvalue().splitlines()[-1])


@pytest.mark.parametrize("level", [["--level", "Medium"], []])
def test_hint_answers_each_line_before_it_is_sent_the_next(level, tmp_path, monkeypatch):
    monkeypatch.setenv("JACKAROO_DATA_DIR", str(tmp_path))
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    conversation = {
        "classic 30/-/39/- 0 9,2": "2 32/-/39/-",
        "classic -/-/-/- 2 5": "5 -/-/-/-",  # A burn.
        "complex -/-/-/- 1 10,3": "10 -/-/-/-",  # A strike.
        "classic+duel+red_jack_moves -/25/-/- 1 JS,jd": "JD -/36/-/-",
        "classic 1/1/-/- 0 A": '{"error": "two marbles are on cell 1"}',
        " JOKER  -/-/-/- ٣ x,٩\r": "X -/-/-/57",
        "classic S1,S2,S3,S4/-/35,S2,S3,S4/- 0 A,2,7,10,4": "2 S1,S2,S3,S4/-/S1,S2,S3,S4/-",
        "classic S1,S2,S3,S4/-/S1,S2,S3,S4/- 1 K,K,K,K,5": "K S1,S2,S3,S4/19/S1,S2,S3,S4/-",
    }
    command = [sys.executable, ROOT / "manage.py", "hint", *level]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as hint:
        for line, answer in conversation.items():
            print(line, file=hint.stdin, flush=True)
            assert hint.stdout.readline() == f"{answer}\n"
    assert hint.returncode == 1


def test_numpy_is_not_loaded_until_a_hard_bot_plays():
    code = "import sys, games.bots; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0


def test_bench_ends_with_rates_intervals_times_and_calibration():
    figures = bench("--pairings", f"{WEIGHTS / 'joker.npz'}:greedy", "--calibration", "1")
    assert figures["joker_joker_vs_greedy_games"] == 2
    assert (
        figures["joker_joker_vs_greedy_low"] < figures["joker_joker_vs_greedy"] <= figures["joker_joker_vs_greedy_high"]
    )
    assert 0 < figures["greedy_mean_ms"] <= figures["greedy_worst_ms"] + 0.05
    assert 0 < figures["joker_calibration_error"] <= 100


@pytest.mark.parametrize("pairing", ["hard", "hard:nobody", f"hard:{__file__}"])
def test_bench_explains_a_bad_pairing(pairing):
    with pytest.raises(CommandError, match=r"expected BOT:RIVAL|neither a file of weights"):
        bench("--pairings", pairing)


def test_bench_plays_a_checkouts_hint_level_with_itself():
    figures = bench("--rules", "classic+duel", "--against", str(ROOT))
    assert figures[f"classic+duel_hard_vs_{ROOT.name}"] == 0.5
