"""The fine-tuning button, with a real worker."""

import pytest
from playwright.sync_api import expect

from tests.services import wait_for


def test_a_tuned_version_is_ranked_only_on_patients_that_it_did_not_learn_from(
    site, small_dataset, open_page
):
    pytest.importorskip("torch")
    study = site.imported(small_dataset)
    page = open_page(site.invite("researcher", study))
    page.get_by_role("link", name="Submissions").click()
    page.get_by_role("link", name="Fine-tune a tracker").click()
    page.get_by_label("Tracker").select_option("dcfnet")
    # Two steps are enough to make new weights.
    page.locator("form[data-post]").first.evaluate(
        "form => form.insertAdjacentHTML('beforeend', '<input type=hidden name=steps value=2>')"
    )
    page.get_by_role("button", name="Fine-tune").click()

    made = page.get_by_role("link", name="dcfnet-tuned")
    expect(made).to_be_visible()
    [entry] = site.enter(study, made.inner_text())
    wait_for(lambda: site.counts(entry)["done"] == 4)

    url = f"/api/benchmarks/{entry['benchmark']}/leaderboard/"
    learnt, held_out = site.admin.get(url)["patients"]
    for chosen, ranked in [({}, 0), ({"patient": learnt["id"]}, 0), ({"patient": held_out["id"]}, 1)]:
        board = site.admin.get(url, **chosen)
        assert (len(board["rows"]), len(board["trained"])) == (ranked, 1 - ranked)
