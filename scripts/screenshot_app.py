"""Takes the docs' pictures of the app. It needs Chromium and a Chinese font."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from danqing.space.studio import launch

PICTURES = Path(__file__).parent.parent / "docs/pictures"
SHOTS = (("app", "", "工笔", "gongbi", 1360, 1040), ("app-phone", "zh", "水墨", "inkwash", 390, 1000))

if __name__ == "__main__":
    address = launch(prevent_thread_lock=True, quiet=True).local_url
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, path, tab, tool, width, height in SHOTS:
            page = browser.new_page(viewport={"width": width, "height": height})
            page.goto(f"{address}{path}")
            page.get_by_role("tab", name=tab).click()
            page.locator(f"#{tool}-examples button").last.click()
            page.locator(f"#{tool}-result img").wait_for()
            page.wait_for_timeout(1500)
            page.screenshot(path=PICTURES / f"{name}.jpg", quality=82)
