"""The app in headless Chromium."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from psd_tools import PSDImage
from test_papercut import EXAMPLES

import danqing
from danqing.space.studio import launch
from danqing.style.preset_files import TunedPreset, networks_mark, save_preset

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def address():
    studio = launch(prevent_thread_lock=True, quiet=True)
    yield studio.local_url
    studio.close()


@pytest.fixture
def page(address):
    installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not installed:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed, args=QUIET)
        page = browser.new_page(viewport={"width": 1400, "height": 1100})
        page.goto(address)
        yield page
        browser.close()


def download(page, kind="PNG"):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {kind}").click()
    return started.value


def test_upload_hint_and_download(page, painter, peony, tmp_path):
    # Lines in the alpha channel, which Gradio's own conversion would turn black.
    source = tmp_path / "牡丹 01.png"
    Image.fromarray(np.dstack([np.zeros_like(peony.lines), 255 - peony.lines[..., 0]])).save(source)

    picture = page.locator("#gongbi-result img")

    def downloaded(action):
        shown = picture.get_attribute("src") if picture.count() else ""
        action()
        expect(picture).not_to_have_attribute("src", shown)
        return np.asarray(Image.open(download(page).path()))

    first = downloaded(lambda: page.locator("#gongbi-input input[type=file]").set_input_files(source))
    assert np.array_equal(first, painter(source).image)
    recoloured = downloaded(page.get_by_label("Azurite").check)
    assert np.array_equal(recoloured, painter(source, preset="azurite").image)

    box = picture.bounding_box()
    side = min(box["width"], box["height"], 640)
    corner = {"x": (box["width"] - side) / 2 + 12, "y": (box["height"] + side) / 2 - 12}
    hinted = downloaded(lambda: picture.click(position=corner))
    assert np.array_equal(hinted, painter(source, preset="azurite", hints=[(12, 628, "#e8b430")]).image)
    assert np.array_equal(downloaded(page.get_by_role("button", name="Undo hint").click), recoloured)

    page.get_by_label("psd", exact=True).check()
    layered = download(page, "PSD")
    assert layered.suggested_filename == "牡丹 01-gongbi.psd"
    assert len(PSDImage.open(layered.path())) == 5


def test_a_damaged_upload_is_named(page, peony_file):
    peony_file.write_bytes(peony_file.read_bytes()[:3000])
    page.locator("#gongbi-input input[type=file]").set_input_files(peony_file)
    expect(page.get_by_text("牡丹 01.png: damaged or cut short")).to_be_visible()


def test_a_sketch_is_coloured_in_its_own_tab(page, anime):
    source = EXAMPLES.parent / "anime" / "bob.png"
    page.get_by_role("tab", name="Anime").click()
    page.get_by_label("Cel-shaded").check()
    page.locator("#anime-input input[type=file]").set_input_files(source)
    assert np.array_equal(Image.open(download(page).path()), anime(source, finish="cel").image)

    page.get_by_label("Match part to part").check()
    shown = page.locator("#anime-result img").get_attribute("src")
    page.get_by_role("tabpanel").filter(visible=True).locator("input[type=file]").nth(1).set_input_files(
        cat := EXAMPLES / "cat.jpg"
    )
    expect(page.locator("#anime-result img")).not_to_have_attribute("src", shown)
    forced = anime(source, finish="cel", reference=cat, reference_use="match")
    assert np.array_equal(Image.open(download(page).path()), forced.image)


def test_a_photo_becomes_a_measured_cut_file(page, papercut, tmp_path):
    source = EXAMPLES / "admiral.jpg"
    page.get_by_role("tab", name="Papercut").click()
    page.locator("#papercut-input input[type=file]").set_input_files(source)
    report = page.locator("#papercut-report")
    expect(report).to_contain_text(papercut(source).report)
    page.get_by_label("Width (mm)").fill("20")
    expect(page.get_by_text("at least 45 mm")).to_be_visible()
    page.get_by_label("Width (mm)").fill("200")
    page.get_by_label("Lattice").check()
    art = papercut(source, width_mm=200, frame="lattice")
    expect(report).to_contain_text(art.report)
    assert download(page, "SVG").path().read_bytes() == art.save(tmp_path / "cut.svg").read_bytes()


def test_a_photo_is_painted_in_ink_and_sealed(page, inkwash):
    source = EXAMPLES.parent / "inkwash" / "boats.jpg"
    page.get_by_role("tab", name="Ink wash").click()
    page.get_by_label("Free wet wash").check()
    seal = page.get_by_role("textbox", name="Seal")
    seal.fill("丹青")
    page.locator("#inkwash-input input[type=file]").set_input_files(source)
    assert np.array_equal(Image.open(download(page).path()), inkwash(source, preset="wet", seal="丹青").image)
    seal.fill("😀")
    expect(page.get_by_text("the seal's font has no")).to_be_visible()


def test_a_photo_is_styled_by_a_preset_and_by_a_tuned_file(page, tmp_path):
    source, style = EXAMPLES.parent / "style" / "rocket.jpg", danqing.load("style")
    page.get_by_role("tab", name="Style").click()
    page.get_by_label("Preset", exact=True).locator("visible=true").click()
    page.get_by_role("option", name="Hokusai").click()
    page.locator("#style-input input[type=file]").set_input_files(source)
    assert np.array_equal(Image.open(download(page).path()), style(source, preset="great-wave").image)

    code = style.model.presets[1].detach().numpy()
    tuned = TunedPreset(code, np.zeros((32, 32, 3), np.uint8), networks_mark(style.model))
    save_preset(file := tmp_path / "我的.safetensors", tuned)
    shown = (picture := page.locator("#style-result img")).get_attribute("src")
    page.locator("input[accept*=safetensors]").first.set_input_files(file)
    expect(picture).not_to_have_attribute("src", shown)
    assert np.array_equal(Image.open(download(page).path()), style(source, preset="harvest").image)


def test_it_listens_on_loopback(address):
    assert address.startswith("http://127.0.0.1:")


@pytest.mark.parametrize(("tool", "name"), [("gongbi", "lotus.png"), ("anime", "bob.png")])
def test_hints_are_saved_and_loaded(page, tool, name, tmp_path):
    source, paint = EXAMPLES.parent / tool / name, danqing.load(tool)
    page.get_by_role("tab", name=tool).click()
    picture, save = page.locator(f"#{tool}-result img"), page.get_by_role("button", name="Save hints")

    def load(file):
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Load hints").click()
        chooser.value.set_files(file)

    def repainted(action):
        shown = picture.get_attribute("src") if picture.count() else ""
        action()
        expect(picture).not_to_have_attribute("src", shown)
        return np.asarray(Image.open(download(page).path()))

    (file := tmp_path / "提示.json").write_text("{}")
    load(file)
    expect(page.get_by_text("提示.json: open the picture first")).to_be_visible()
    plain = repainted(lambda: page.locator(f"#{tool}-input input[type=file]").set_input_files(source))
    expect(save).to_be_disabled()
    hinted = repainted(picture.click)
    with page.expect_download() as started:
        save.click()
    assert started.value.suggested_filename == f"{source.stem}-{tool}-hints.json"
    started.value.save_as(file)
    assert np.array_equal(hinted, paint(source, hints=file).image)

    assert np.array_equal(repainted(page.get_by_role("button", name="Clear hints").click), plain)
    assert np.array_equal(repainted(lambda: load(file)), hinted)
    file.write_text(file.read_text().replace("#e8b430", "gold"))
    load(file)
    expect(page.get_by_text("提示.json: 'gold' is not #rrggbb")).to_be_visible()
    assert np.array_equal(repainted(page.get_by_role("button", name="Undo hint").click), plain)
