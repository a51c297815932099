import cv2
import numpy as np
import pytest

from tests.simulation.measures import correlation, inside, posed, uniform
from trackers.simulation.clip import Clip
from trackers.simulation.motion import Pose
from trackers.simulation.tissue import ABSORPTION
from trackers.tracks.track import Label


def test_speckle_moves_with_the_tissue():
    before, after = uniform([Pose(), Pose(slide=12 / 480)])
    assert before.std() > 8
    assert correlation(before[:, 12:], after[:, :-12]) > 0.97
    assert abs(correlation(before, after)) < 0.1


def test_speckle_is_wider_than_tall_and_widens_below_the_focus():
    image = uniform([Pose()])[0]
    focus, deep = image[150:200], image[350:]
    assert correlation(focus[3:], focus[:-3]) < 0.2
    assert correlation(focus[:, 3:], focus[:, :-3]) > 0.25
    assert correlation(deep[:, 5:], deep[:, :-5]) > correlation(focus[:, 5:], focus[:, :-5]) + 0.2


def test_speckle_decorrelates_out_of_plane_and_returns():
    first, *others = uniform([Pose(elevation=z) for z in (0, 0.2, 0.5, 1.5, 0)])
    near, further, gone, back = (correlation(first, image) for image in others)
    assert back > near > further + 0.2 > gone + 0.4
    assert abs(gone) < 0.05
    assert back > 0.97


def test_fibres_change_along_the_limb():
    # Two elevations a whole cycle of sections apart share their fibres, but no speckle.
    images = [cv2.blur(image, (9, 3))[80:140] for image in posed([Pose(elevation=z) for z in (0, 4, 12)])]
    assert correlation(images[0], images[1]) < correlation(images[0], images[2]) - 0.1


def test_noise_is_new_in_each_frame():
    first, second = uniform([Pose(), Pose()], echo=0.01)
    assert first.std() > 1
    assert abs(correlation(first, second)) < 0.05


def test_attenuation_darkens_with_depth():
    clear, lossy = (uniform([Pose()], attenuation=loss)[0] for loss in (0, 10))
    assert clear[-40:].mean() == pytest.approx(clear[:40].mean(), rel=0.05)
    assert lossy[-40:].mean() < 0.6 * lossy[:40].mean()


def test_gain_brightens():
    dim, bright = uniform([Pose(), Pose(gain=3)])
    assert bright.mean() > 1.15 * dim.mean()


def test_bone_casts_a_shadow():
    clip = posed([Pose()], attenuation=0)
    clip.phantom.with_target[..., :ABSORPTION] = 3
    image = clip[0]
    bottom = image[-20:].mean(axis=0)
    assert (bottom < 0.1 * image[:20].mean()).sum() > 40
    assert np.percentile(bottom, 80) > 0.8 * image[:20].mean()


def test_poor_contact_casts_a_shadow_that_stays_with_the_probe():
    for image in uniform([Pose(slide=slide, shadow=(0.25, 12)) for slide in (0, 0.2)]):
        assert image[:, 110:130].mean() < 0.4 * image[:, 240:].mean()


def test_an_artery_brightens_what_is_behind_it_and_its_edges_cast_shadows():
    clip = posed([Pose()], "carotid", attenuation=0, look_alikes=0)
    clip.phantom.with_target[..., :ABSORPTION] = 3
    x, y, w, h = clip.truth.boxes[0].round().astype(int)
    image = clip[0]
    behind, above = image[y + h : y + h + 20].mean(axis=0), image[:40].mean()
    assert behind[x + w // 3 : x + 2 * w // 3].mean() > 1.15 * above
    assert behind[x - 8 : x + 4].min() < 0.75 * above


def test_side_lobes_spill_into_dark_places():
    clip = uniform([Pose()], echo=0.01)
    clip.phantom.with_target[:, : clip.phantom.with_target.shape[1] // 2, :ABSORPTION] = 10
    image = clip[0]
    assert image[:, 252:262].mean() > 2 * image[:, 400:].mean()


def test_pressure_flattens_the_target_and_brings_it_nearer():
    rest, pressed = posed([Pose(), Pose(pressure=0.2)]).truth.boxes
    assert pressed[1] < 0.9 * rest[1]
    assert pressed[3] < 0.9 * rest[3]
    assert pressed[2] > 1.05 * rest[2]


def test_the_artery_is_dark_and_pulses_at_a_heart_rate():
    clip = posed([Pose()] * 200, "carotid")
    widths = clip.truth.boxes[:, 2]
    beats_per_minute = np.abs(np.fft.rfft(widths - widths.mean())).argmax() / 200 * clip.fps * 60
    assert 55 < beats_per_minute < 90
    around = clip.truth.boxes[widths.argmax()]
    small, large = (inside(clip[int(frame)], around) for frame in (widths.argmin(), widths.argmax()))
    assert (large < 25).sum() > 1.1 * (small < 25).sum()
    assert inside(clip[0], clip.truth.boxes[0], 0.25).mean() < 20


@pytest.mark.parametrize("seed", range(3))
def test_the_sciatic_nerve_is_deeper_dimmer_and_less_regular_than_the_median(seed):
    def describe(preset):
        clip = posed([Pose()], preset, seed)
        box, outline = clip.truth.boxes[0], clip.phantom.target.outline().T.astype(np.float32)
        dents = 1 - cv2.contourArea(outline) / cv2.contourArea(cv2.convexHull(outline))
        return box[1] * clip.mm_per_px[1], -np.percentile(inside(clip[0], box, 0.1), 90), dents

    assert np.greater(describe("sciatic"), describe("median")).all()


def test_a_nerve_is_a_honeycomb():
    clip = posed([Pose()])
    nerve = inside(cv2.blur(clip[0], (3, 3)), clip.truth.boxes[0], 0.15)
    dark = nerve < 0.6 * np.percentile(nerve, 75)
    *_, holes, _ = cv2.connectedComponentsWithStats(dark.astype(np.uint8), connectivity=4)
    assert (holes[1:, cv2.CC_STAT_AREA] >= 15).sum() >= 5


@pytest.mark.parametrize("preset", ["median", "sciatic", "carotid"])
def test_look_alikes_resemble_the_target(preset):
    clip = posed([Pose()], preset)
    echo = np.log(clip.phantom.with_target[..., 0])

    def middle(shape):
        low, high = shape.outline().min(axis=1), shape.outline().max(axis=1)
        return np.percentile(inside(echo, (*low, *(high - low)), 0.2), 85)

    target = middle(clip.phantom.target)
    assert clip.phantom.look_alikes
    for shape in clip.phantom.look_alikes:
        assert abs(middle(shape) - target) < 0.6 * abs(np.median(echo) - target)


def test_a_faded_target_leaves_no_trace():
    clip, bare = (Clip("carotid", "fade", 40) for _ in range(2))
    bare.phantom.with_target[:] = bare.phantom.without_target
    assert clip.truth.labels[20] == Label.ABSENT
    assert np.abs(clip[20].astype(int) - bare[20]).max() <= 1

    faded = posed([Pose(presence=presence) for presence in (1, 0.5, 0)], "carotid")
    full, half, gone = (inside(image, faded.truth.boxes[0], 0.25).mean() for image in faded)
    assert full < half < gone - 15
