import re

from tests.site.install import Install, Site, wait_for


def test_the_demo_fills_a_leaderboard_that_is_marked_as_simulated(tmp_path):
    with Install(tmp_path / "home", command="demo") as install:
        site = Site(install)
        [benchmark] = wait_for(lambda: site.admin.get("/api/benchmarks/")["results"])
        board = site.finished_leaderboard(benchmark["id"])
        page = site.admin.request("GET", f"/benchmarks/{benchmark['id']}/leaderboard/").text
        files = re.findall(r'"(/static/[^"]+)"', page)

        assert [row["name"] for row in board["rows"]] == ["sono", "ncc", "static"]
        assert not any(row["failed"] for row in board["rows"])
        assert board["structures"] == ["carotid artery", "median nerve", "sciatic nerve"]
        assert board["simulated"]
        assert "badge simulated" in page
        assert any(file.endswith("/plotly.min.js") for file in files)
        assert all(site.admin.request("GET", file).ok for file in files)
