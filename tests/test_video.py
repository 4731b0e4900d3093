"""Video and animated GIF through the painting tools, and films of a painting."""

from fractions import Fraction

import av
import numpy as np
import pytest
from av.video.reformatter import ColorPrimaries, ColorTrc
from clips import change, frames_of, noisy, pitch_and_length, write_clip
from conftest import EXAMPLES
from PIL import Image, ImageSequence

import danqing
from danqing import InputError, paint_video
from danqing.cli import main
from danqing.moving.reading import Frame, open_clip
from danqing.moving.steady import Steadier
from danqing.moving.video import painting_video
from danqing.pictures import read_picture

SUBJECTS = {
    "gongbi": "gongbi/lotus.png",
    "anime": "anime/bob.png",
    "inkwash": "inkwash/pavilion.jpg",
    "style": "style/coffee.jpg",
}


def scene(tool, size=(256, 192)):
    return np.asarray(Image.open(EXAMPLES / SUBJECTS[tool]).convert("RGB").resize(size))


def gap(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other)).mean()


@pytest.mark.parametrize("tool", SUBJECTS)
def test_a_still_scene_does_not_flicker(tool, tmp_path):
    source = write_clip(tmp_path / "still.mp4", noisy(scene(tool), 30))
    made = frames_of(paint_video(painter := danqing.load(tool), source, tmp_path / "out.mp4"))
    assert len(made) == 30 and change(made) < 0.2 * change(frames_of(source))
    assert gap(made[-1], painter(frames_of(source)[0]).image) < 5


@pytest.mark.parametrize("tool", ["inkwash", "style"])
def test_paint_moves_with_a_pan(tool):
    painter, wide = danqing.load(tool), scene(tool, (400, 256))
    frames = [read_picture(wide[:, 3 * step :][:, :320].copy()) for step in range(6)]

    def boiling(paint):
        return change(
            [np.asarray(paint(frame))[:, 20 - 3 * step :][:, :280] for step, frame in enumerate(frames)]
        )

    assert boiling(Steadier(painter)) < 0.6 * boiling(lambda frame: painter(frame).image)


def test_a_cut_leaves_no_ghost_and_the_seal_stays_put(inkwash):
    first, second = read_picture(scene("inkwash")), read_picture(scene("style"))
    steady = Steadier(lambda frame: inkwash(frame, seal="丹"))
    red = [
        np.ptp(np.asarray(steady(read_picture(np.roll(first.rgb, 4 * n, 1)))), axis=2) > 100 for n in range(3)
    ]
    assert (red[0] & red[2]).sum() > 0.8 * red[0].sum() > 0
    assert steady(second) == inkwash(second, seal="丹").image


@pytest.mark.parametrize(
    ("source", "codec", "sound", "suffix"),
    [
        ("a:b 影.mp4", "libx264", "aac", ".mp4"),
        ("a.MOV", "libx264", "pcm_s16le", ".mp4"),
        ("a.mp4", "libx264", "aac", ".webm"),
        ("a.webm", "libvpx-vp9", "libopus", ".mkv"),
        ("a.avi", "mpeg4", "mp2", ".mov"),
    ],
)
def test_rate_sound_and_colours_are_kept(style, tmp_path, source, codec, sound, suffix):
    rate, photo = Fraction(30000, 1001), scene("style")
    source = write_clip(tmp_path / source, [photo] * 30, rate, codec, sound)
    made = paint_video(style, source, tmp_path / f"out{suffix}", strength=0)
    with av.open(made) as container:
        times = [frame.time for frame in container.decode(video=0)]
    assert len(times) == 30 and np.allclose(np.diff(times), float(1 / rate), atol=0.002)
    assert pitch_and_length(made) == (pytest.approx(440, abs=3), pytest.approx(1, abs=0.06))
    assert np.allclose(frames_of(made)[0].mean((0, 1)), photo.mean((0, 1)), atol=3)


@pytest.mark.parametrize(("curve", "white"), [(ColorTrc.SMPTE2084, 0.58), (ColorTrc.ARIB_STD_B67, 0.75)])
def test_an_hdr_video_is_not_washed_out(style, tmp_path, curve, white):
    """BT.2408 puts paper white at those signal levels, so read as SDR it would be a grey."""
    levels = np.kron([[0, white]], np.ones((64, 64)))
    frame = av.VideoFrame.from_ndarray(np.dstack([65535 * levels] * 3).astype(np.uint16), "rgb48le")
    with av.open(source := tmp_path / "phone.mp4", "w") as container:
        video = container.add_stream("libx264", 12, width=128, height=64, pix_fmt="yuv420p10le")
        frame = frame.reformat(format="yuv420p10le")
        for tagged in (video.cctx, frame):
            tagged.color_trc, tagged.color_primaries = curve, ColorPrimaries.BT2020
        container.mux(video.encode(frame) + video.encode(None))
    (made,) = frames_of(paint_video(style, source, tmp_path / "out.mp4", strength=0))
    assert made[:, :56].max() < 15 and made[:, 72:].min() > 200


@pytest.mark.parametrize("rotation", [90, 180, -90])
def test_a_turned_video_comes_out_upright_without_its_location(style, tmp_path, rotation):
    photo = scene("style")
    stored = np.rot90(photo, -rotation // 90).copy()
    source = write_clip(
        tmp_path / "phone.mp4", [stored] * 2, rotation=rotation, location="+48.8577+002.2950/"
    )
    with av.open(made := paint_video(style, source, tmp_path / "out.mp4", strength=0)) as container:
        assert next(container.decode(video=0)).rotation == 0 and "location" not in container.metadata
    assert gap(frames_of(made)[0], photo) < 6


def test_a_gif_keeps_its_size_its_pauses_and_its_loop(painter, tmp_path):
    lines = scene("gongbi", (201, 151))
    first, *rest = (Image.fromarray(np.roll(lines, 9 * step, 1)) for step in range(3))
    first.save(
        source := tmp_path / "动.gif", save_all=True, append_images=rest, duration=[100, 400, 250], loop=0
    )
    assert main(["gongbi", str(source), "-o", str(tmp_path / "out")]) == 0
    with Image.open(tmp_path / "out" / "动.gif") as made:
        assert made.info["loop"] == 0 and gap(made.convert("RGB"), painter(source).image) < 3
        assert [frame.info["duration"] for frame in ImageSequence.Iterator(made)] == [100, 400, 250]
    assert frames_of(paint_video(painter, source, tmp_path / "odd.mp4")).shape == (3, 152, 202, 3)
    assert main(["gongbi", str(source), "-o", str(tmp_path / "first.png")]) == 0
    assert Image.open(tmp_path / "first.png").tobytes() == painter(source).image.tobytes()


def test_bad_videos_are_named_and_leave_nothing(style, papercut, tmp_path):
    good = write_clip(tmp_path / "good.mp4", noisy(scene("style", (64, 48)), 40))
    whole = paint_video(style, good, tmp_path / "whole.mp4", strength=0).read_bytes()
    bad = {"empty": b"", "text": b"notes", "cut": whole[: len(whole) * 3 // 4]}
    bad["list"] = b"ffconcat version 1.0\nfile good.mp4\n"
    for name, content in bad.items():
        (source := tmp_path / f"{name}.mp4").write_bytes(content)
        with pytest.raises(InputError, match=rf"{name}\.mp4: .*cut short"):
            paint_video(style, source, tmp_path / "out" / "made.mp4")
    for painter, source, destination, cause in [
        (style, tmp_path / "absent.mp4", "out/a.mp4", "No such file"),
        (style, good, "good.mp4", "overwritten"),
        (style, good, "out/a.png", "must end in"),
        (papercut, good, "out/a.mp4", "still picture"),
    ]:
        with pytest.raises(InputError, match=cause):
            paint_video(painter, source, tmp_path / destination)
    with pytest.raises(InputError, match="limit of 39 frames"):
        next(painting_video(style, good, tmp_path / "out/a.mp4", {}, most_frames=39))
    stopped = painting_video(style, good, tmp_path / "out/a.mp4", {})
    next(stopped), stopped.close()
    assert not list((tmp_path / "out").iterdir())


def test_an_oversize_frame_is_refused_from_the_header(style, tmp_path):
    source = write_clip(tmp_path / "huge.avi", [np.zeros((2400, 4400, 3), np.uint8)], codec="mpeg4")
    with pytest.raises(InputError, match="megapixels a frame"), open_clip(source):
        pass


@pytest.mark.parametrize(("suffix", "codec"), [("mp4", "libx264"), ("webm", "libvpx-vp9"), ("avi", "mpeg4")])
def test_damaged_videos_read_or_are_refused(tmp_path, suffix, codec):
    whole = write_clip(
        path := tmp_path / f"a.{suffix}", noisy(scene("style", (64, 48)), 4), codec=codec
    ).read_bytes()
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(100):
        content = np.frombuffer(whole, np.uint8).copy()
        content[rng.integers(len(content), size=12)] = rng.integers(256, size=12)
        path.write_bytes(content[: rng.choice([len(content), rng.integers(len(content))])])
        try:
            with open_clip(path) as clip:
                outcomes.add(all(isinstance(part, Frame) for part in clip))
        except InputError as error:
            outcomes.add(str(error).partition(":")[0])
    assert outcomes == {True, str(path)}


@pytest.mark.parametrize(
    ("tool", "options", "suffix"),
    [("gongbi", {}, "mp4"), ("inkwash", {"seal": "丹", "tint": "qinglu"}, "gif")],
)
def test_a_film_goes_from_bare_ground_to_the_painting(tool, options, suffix, tmp_path):
    art = danqing.load(tool)(scene(tool), **options)
    film = frames_of(art.save(tmp_path / f"film.{suffix}"))
    left = [gap(frame, art.image) for frame in film]
    assert gap(film[0], art.layers[0].pixels[..., :3]) < 3 and left[-1] < 4
    assert len(film) > 125 and np.abs(np.diff(left)).max() < 0.1 * left[0]


def test_a_blank_page_has_a_film_too(painter, tmp_path):
    assert len(frames_of(painter(np.full((1, 1), 255, np.uint8)).save(tmp_path / "a.mp4"))) > 25
