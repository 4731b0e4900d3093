"""The app in headless Chromium."""

import json
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import numpy as np
import pytest
from clips import frames_of, write_clip
from conftest import EXAMPLES
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from psd_tools import PSDImage

import danqing
from danqing.style.preset_files import TunedPreset, networks_mark, save_preset
from danqing.tools import TOOLS

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not installed:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed, args=QUIET)


class Visit:
    def __init__(self, page, tool):
        self.page = page
        page.set_default_timeout(60_000)
        self.go_to(tool)

    def go_to(self, tool):
        self.tool = tool
        self.page.get_by_role("tab", name=TOOLS[tool].title[:2]).click()

    def part(self, name):
        return self.page.locator(f"#{self.tool}-{name}")

    @property
    def picture(self):
        return self.part("result").locator("img")

    def button(self, name):
        return self.page.get_by_role("button", name=name).filter(visible=True).last

    def label(self, name):
        return self.page.locator("label", has_text=name).filter(visible=True).first

    def repainted(self, action):
        shown = self.picture.get_attribute("src") if self.picture.count() else ""
        action()
        expect(self.picture).not_to_have_attribute("src", shown)
        self.page.wait_for_function("image => image.complete", arg=self.picture.element_handle())

    def give(self, files, name="input"):
        self.part(name).locator("input[type=file]").first.set_input_files(files)

    def upload(self, file, name="input"):
        self.repainted(lambda: self.give(file, name))

    def download(self, name="PNG"):
        with self.page.expect_download() as started:
            self.button(name).click()
        return started.value

    def holds(self, art):
        return np.array_equal(Image.open(self.download().path()), art.image)

    def click_pixel(self, x, y, size):
        box = self.picture.bounding_box()
        natural = self.picture.evaluate("image => image.naturalWidth") / size[0]
        zoom = min(box["width"] / size[0], box["height"] / size[1], natural)
        at = {
            "x": box["width"] / 2 + (x - size[0] / 2) * zoom,
            "y": box["height"] / 2 + (y - size[1] / 2) * zoom,
        }
        self.repainted(lambda: self.picture.click(position=at))
        return zoom

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()


@pytest.fixture
def visit(browser, address):
    pages, strangers = [], []

    def start(tool, width=1400, height=1000, **settings):
        pages.append(page := browser.new_page(viewport={"width": width, "height": height}, **settings))
        page.on("request", lambda request: strangers.append(request.url))
        page.goto(address)
        if "locale" in settings:
            page.wait_for_url("**/zh*")
        return Visit(page, tool)

    yield start
    for page in pages:
        page.close()
    assert not [url for url in strangers if url.startswith("http") and not url.startswith(address)]


@pytest.mark.parametrize(
    ("tool", "label", "option"),
    [
        ("gongbi", "Azurite", {"preset": "azurite"}),
        ("anime", "Cel-shaded", {"finish": "cel"}),
        ("inkwash", "Free wet wash", {"preset": "wet"}),
        ("style", "Hokusai", {"preset": "great-wave"}),
        ("papercut", "Lattice", {"frame": "lattice"}),
    ],
)
def test_each_tab_from_a_bad_file_to_a_download(visit, tool, label, option, tmp_path):
    app, paint, (first, second, *_) = visit(tool), danqing.load(tool), sorted((EXAMPLES / tool).iterdir())
    (bad := tmp_path / "坏 01.png").write_text("some notes")
    app.give(bad)
    app.sees(re.compile("^坏 01.png: not a picture in any known format"))
    app.upload(second)
    app.repainted(app.label(label).click)
    assert app.holds(paint(second, **option))
    app.repainted(app.part("examples").locator("button").first.click)
    assert app.holds(paint(first, **option))
    app.page.get_by_role("tab", name="Before and after").filter(visible=True).click()
    expect(app.part("slider").locator("img")).to_have_count(2)
    before, after = (image.bounding_box() for image in app.part("slider").locator("img").all())
    assert before == pytest.approx(after, abs=3)


@pytest.mark.parametrize("suffix", ["png", "tif", "heic", "psd"])
def test_files_that_gradio_or_the_browser_cannot_read(visit, painter, peony, tmp_path, suffix):
    source, grey = tmp_path / f"牡丹 01.{suffix}", peony.lines[..., 0]
    if suffix == "psd":
        painter(peony.lines, strength=0).save(source)
    else:
        pixels = {"png": np.dstack([0 * peony.lines, 255 - grey]), "tif": grey * np.uint16(257), "heic": grey}
        Image.fromarray(pixels[suffix]).save(source)
    (app := visit("gongbi")).upload(source)
    layered = app.download("PSD")
    assert layered.suggested_filename == "牡丹 01-gongbi.psd"
    assert np.array_equal(PSDImage.open(layered.path()).topil().convert("RGB"), painter(source).image)


@pytest.mark.parametrize(
    ("size", "screen"),
    [
        ((200, 150), {}),
        ((1200, 1200), {"full": True}),
        ((2600, 1700), {"width": 1000, "height": 700, "device_scale_factor": 1.5}),
        ((640, 900), {"width": 390, "height": 800}),
    ],
)
def test_a_click_lands_on_its_pixel_at_any_zoom(visit, painter, peony, tmp_path, size, screen):
    Image.fromarray(peony.lines).resize(size).save(source := tmp_path / "peony.png")
    (app := visit("gongbi", **{key: screen[key] for key in screen.keys() - {"full"}})).upload(source)
    if "full" in screen:
        app.part("result").get_by_label("Fullscreen").click()
        app.page.wait_for_function("image => image.height > 990", arg=app.picture.element_handle())
    zoom = app.click_pixel(*(wanted := np.multiply(size, (0.21, 0.62))), size)
    app.page.keyboard.press("Escape")
    (hint,) = json.loads((file := app.download("Save hints").path()).read_text())["hints"]
    assert np.abs(wanted - (hint["x"], hint["y"])).max() <= 1.5 / zoom + 1
    assert app.holds(painter(source, hints=file))


def test_hints_are_saved_loaded_undone_and_left_behind(visit, anime, tmp_path):
    source, app = EXAMPLES / "anime" / "bob.png", visit("anime")

    def load(file):
        with app.page.expect_file_chooser() as chooser:
            app.button("Load hints").click()
        chooser.value.set_files(file)

    (file := tmp_path / "提示.json").write_text("{}")
    load(file)
    app.sees("提示.json: open the picture first")
    app.upload(source)
    app.repainted(app.picture.click)
    saved = app.download("Save hints")
    assert saved.suggested_filename == "bob-anime-hints.json"
    saved.save_as(file)
    app.repainted(app.button("Clear hints").click)
    assert app.holds(anime(source))
    app.repainted(lambda: load(file))
    assert app.holds(anime(source, hints=file))
    file.write_text(file.read_text().replace("#e8b430", "gold"))
    load(file)
    app.sees("提示.json: 'gold' is not #rrggbb")
    app.repainted(app.button("Undo hint").click)
    assert app.holds(anime(source))
    app.repainted(app.picture.click)
    app.repainted(app.part("examples").locator("button").last.click)
    assert app.holds(anime(EXAMPLES / "anime" / "tails.png"))


def test_visitors_share_no_picture_hint_or_reference(visit, anime):
    source, cat = EXAMPLES / "anime" / "bob.png", EXAMPLES / "papercut" / "cat.jpg"
    one = visit("anime")
    one.upload(source)
    one.upload(cat, "reference")
    assert one.holds(anime(source, reference=cat))
    one.repainted(one.picture.click)
    other = visit("anime")
    other.button("PNG").click()
    other.sees("open a picture first")
    other.upload(source)
    assert other.holds(anime(source))


def test_a_cut_is_measured_and_a_wrong_width_is_explained(visit, papercut, tmp_path):
    (app := visit("papercut")).upload(source := EXAMPLES / "papercut" / "admiral.jpg")
    app.page.get_by_label("Width (mm)").fill("20")
    expect(app.part("report")).to_contain_text("at least 45 mm")
    app.page.get_by_label("Width (mm)").fill("200")
    expect(app.part("report")).to_contain_text((art := papercut(source, width_mm=200)).report)
    assert app.download("SVG").path().read_bytes() == art.save(tmp_path / "cut.svg").read_bytes()


def test_a_tuned_preset_file(visit, style, tmp_path):
    code = style.model.presets[1].detach().numpy()
    tuned = TunedPreset(code, np.zeros((32, 32, 3), np.uint8), networks_mark(style.model))
    save_preset(file := tmp_path / "我的.safetensors", tuned)
    (app := visit("style")).upload(source := EXAMPLES / "style" / "rocket.jpg")
    app.button("More options").click()
    app.upload(file, "own-preset")
    assert app.holds(style(source, preset="harvest"))


def test_a_result_is_sent_to_a_line_art_tab_and_filmed(visit, style, painter):
    (app := visit("style")).upload(source := EXAMPLES / "inkwash" / "dahlia.jpg")
    app.tool = "gongbi"
    app.repainted(app.button("Gongbi").click)
    assert app.holds(painter(style(source).image, extract_lines=True))
    assert len(frames_of(app.download("Film of the painting").path())) > 100


def test_chinese_on_a_phone_and_users_text_stays_text(visit, inkwash):
    app = visit("inkwash", 390, 800, locale="zh-CN")
    app.upload(source := EXAMPLES / "inkwash" / "boats.jpg")
    assert app.page.evaluate("document.documentElement.scrollWidth") <= 390
    seal = app.part("seal").locator("input")
    seal.fill("😀")
    expect(app.part("report")).to_contain_text("印章: 印章字体中没有 '😀'")
    app.repainted(lambda: seal.fill("<i>&"))
    assert app.holds(inkwash(source, seal="<i>&"))
    app.page.get_by_role("link", name="English").click()
    app.sees("Or try an example")


def test_several_files_come_back_as_a_zip(visit, style, tmp_path):
    photo = EXAMPLES / "style" / "coffee.jpg"
    clip = write_clip(tmp_path / "clip.mp4", [np.asarray(Image.open(photo).resize((96, 64)))] * 3)
    (bad := tmp_path / "bad.png").touch()
    app = visit("style")
    app.label("Munch").click()
    app.button("Several files").click()
    app.give([photo, bad, clip], "batch")
    expect(app.part("batch")).to_contain_text(".mp4")
    expect(app.part("batch").locator("a[download]")).to_have_count(3)
    app.button("Paint them all").click()
    with app.page.expect_download() as started:
        app.part("bundle").locator("a[download]").click()
    expect(app.part("progress")).to_have_text("bad.png: the file is empty")
    with ZipFile(started.value.path()) as archive:
        assert sorted(archive.namelist()) == ["clip.mp4", "coffee.png"]
        assert np.array_equal(Image.open(archive.open("coffee.png")), style(photo, preset="scream").image)
