"""The editor in Chromium, on 640x480 clips whose frames carry their number as a barcode."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urljoin

import cv2
import numpy as np
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.figure import Figure, seconds, show
from benchmarks.site import running_site
from tests.site.editor import BITS, READ_BARCODE, add_target, blob_box, write_clip
from tests.site.install import CHROMIUM_OPTIONS, Site, wait_for
from trackers.contract import Image

SIZE = (640, 480)
FRAMES, LONG_FRAMES = 600, 10_000
# Only so many frames have speckle, to keep the set-up short. They are more than the editor keeps in memory.
SPECKLED_FRAMES = 900
KEY_REPEAT_MS, TAPPING_MS = 33, 200
TEN_MEGABITS = {"offline": False, "latency": 0, "downloadThroughput": 1.25e6, "uploadThroughput": 1.25e6}

random = np.random.default_rng(0)
SPECKLE = (60 * cv2.GaussianBlur(random.rayleigh(1, SIZE[::-1]), (0, 0), 1.5, sigmaY=0.8)).astype(np.uint8)


def tissue(frame: int) -> Image:
    return SPECKLE if frame < SPECKLED_FRAMES else np.zeros_like(SPECKLE)


def p95(values: list[float]) -> float:
    return float(np.percentile(values, 95))


def open_scan(page: Page, url: str) -> float:
    page.goto(urljoin(url, "/work/"))
    page.goto(url)
    return float(page.evaluate("timed.opened"))


def seek(page: Page, frame: int) -> float:
    return float(page.evaluate("frame => timed.seek(frame)", frame))


def steps(page: Page, keys: str, every_ms: int) -> list[float]:
    return list(page.evaluate("([keys, every]) => timed.steps(keys, every)", [keys, every_ms]))


def moving_about(page: Page, url: str) -> Iterator[Figure]:
    yield Figure("Opening a scan, with an empty cache", open_scan(page, url), "ms")
    yield Figure("Opening a scan", median(open_scan(page, url) for _ in range(5)), "ms", at_most=400)
    places = (random.permutation(FRAMES - 40)[:60] + 20).tolist()
    yield Figure("Random seek, p95", p95([seek(page, frame) for frame in places]), "ms", at_most=60)
    times = []
    for frame in [20, 130, 250, 370, 480, 570]:
        open_scan(page, f"{url}#frame={frame}")
        times += steps(page, "d" * 5 + "f" * 20, KEY_REPEAT_MS)
    yield Figure("Frame step, 30 a second, p95", p95(times), "ms", at_most=20)

    open_scan(page, url)
    shown = page.evaluate("timed.play(300)")
    yield Figure("Frames dropped in 300, playing at 30 fps", max(300 - len(shown), 0), at_most=0)
    yield Figure("Playing rate", 1000 * (len(shown) - 1) / (shown[-1] - shown[0]), "fps", at_least=29.5)


def on_a_slow_link(page: Page, url: str) -> Iterator[Figure]:
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", TEN_MEGABITS)
    open_scan(page, url)
    unpaused = steps(page, "f" * 20, 0)
    yield Figure(
        "Frame step at 10 Mbit/s, 5 a second, p95", p95(steps(page, "f" * 20, TAPPING_MS)), "ms", 150
    )
    yield Figure("Frame step at 10 Mbit/s, with no pause, p95", p95(unpaused), "ms", at_most=150)
    network.detach()


def long_scan(browser: Browser, page: Page, url: str) -> Iterator[Figure]:
    opening = median(open_scan(page, url) for _ in range(3))
    yield Figure("Opening a scan of 10,000 labelled frames", opening, "ms", at_most=400)
    steps(page, "f" * SPECKLED_FRAMES, 0)
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    tabs = [psutil.Process(process["id"]) for process in processes if process["type"] == "renderer"]
    megabytes = max(tab.memory_info().rss for tab in tabs) / 1e6
    yield Figure(f"Its tab's memory, {SPECKLED_FRAMES} frames on", megabytes, "MB", at_most=500)


def save(site: Site, target: int, revision: int, frames: range) -> None:
    marks = [
        {"frame": frame, "label": "visible", "origin": "imported", "box": blob_box(frame)} for frame in frames
    ]
    site.admin.post(f"/api/my-tracks/{target}/changes/", revision=revision, changes=marks)


def saving(site: Site, target: int) -> Iterator[Figure]:
    save(site, target, 0, range(LONG_FRAMES))
    times = [1000 * seconds(partial(save, site, target, n, range(n, n + 80))) for n in range(1, 41)]
    yield Figure("Saving 80 frames of a 10,000-frame track, p95", p95(times), "ms", at_most=100)
    site.admin.post(f"/api/my-tracks/{target}/approve/", revision=41)


def filling(site: Site, study: dict[str, int], page: Page, target: int) -> Iterator[Figure]:
    save(site, target, 0, range(1))
    open_scan(page, f"{site.url}/targets/{target}/")
    entries = site.enter(study, "sono", "ncc")

    def is_running() -> bool:
        return any(site.counts(entry).get("running") for entry in entries)

    wait_for(is_running)
    times = []
    for frame in range(101, FRAMES, 101):
        seek(page, frame)
        times.append(page.evaluate("timed.fill()"))
    if not is_running():
        raise SystemExit("the benchmark ended before the fills did")
    yield Figure("Filling 100 frames while a benchmark runs", median(times), "ms", at_most=1000)


def measure() -> Iterator[Figure]:
    with running_site() as site, tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        study = site.new_study()
        short, long = (
            add_target(
                site, study, write_clip(Path(scratch, f"{frames}.mp4"), frames, 30, size=SIZE, tissue=tissue)
            )
            for frames in (FRAMES, LONG_FRAMES)
        )
        scan = site.admin.get(f"/api/targets/{short}/")["scan"]
        yield Figure(
            "One frame", len(site.admin.request("GET", f"/api/scans/{scan}/frames/9/").content) / 1e3, "kB"
        )
        yield from saving(site, long)

        browser = playwright.chromium.launch(
            executable_path=os.environ.get("USTRACK_CHROMIUM") or shutil.which("chromium"),
            args=CHROMIUM_OPTIONS,
        )
        page = browser.new_page(viewport={"width": 1366, "height": 850})
        timers = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
        page.add_init_script(f"({timers})(() => ({READ_BARCODE})({[*SIZE, BITS]}))")
        page.goto(site.install.run("link", "--port", site.install.port).stdout.strip())
        yield from moving_about(page, f"{site.url}/targets/{short}/")
        yield from long_scan(browser, page, f"{site.url}/targets/{long}/")
        yield from filling(site, study, page, short)
        yield from on_a_slow_link(page, f"{site.url}/targets/{short}/")


if __name__ == "__main__":
    show(measure())
