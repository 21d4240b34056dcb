import json

from tests.support.site import manage, site_environment


def test_bench_history_reports_its_figures_and_leaves_the_hosts_database_alone(tmp_path):
    sizes = ["--few=2", "--many=30", "--requests=1", "--rounds=1"]
    done = manage(site_environment(tmp_path), "bench", "history", *sizes)
    assert done.returncode == 0, done.stderr
    figures = json.loads(done.stdout.splitlines()[-1])
    assert figures["worst_ratio"] >= figures["history_ratio"] > 0
    assert "bytes_per_round" in figures
    assert not list(tmp_path.glob("*.sqlite3"))
