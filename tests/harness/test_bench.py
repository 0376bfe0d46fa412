from support import SMALL_MODEL, records, require, run_harness


def test_every_peer_and_measure_runs_on_a_real_model():
    require("llama-server")
    options = f"bench --model {SMALL_MODEL} --docs 2 --folder 2 --functions 0 --json"
    done = run_harness(*options.split())
    assert done.returncode == 0, done.stderr
    rows = records(done.stdout)
    peers = ["llama.cpp", "openvino", "transformers"]
    assert [list(row["others"]) for row in rows] == [*[peers] * 4, ["idle"], *[["pydoclint"]] * 3]
    assert "(0 declined)" in rows[0]["measure"]
    assert all(row["ratio"] == min(row["others"].values()) / row["docshift"] for row in rows)
