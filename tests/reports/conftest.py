import os
import shutil

import pytest


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs `make extras`")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Open a file in a real browser. It must ask for nothing else, and raise no error or dialog."""
    page, trouble = browser.new_page(), []
    page.on(
        "request",
        lambda r: r.is_navigation_request() or r.url[:5] == "data:" or trouble.append(r.url),
    )
    for event in ("console", "dialog", "pageerror"):
        page.on(event, lambda detail: trouble.append(detail))

    def open_(path):
        page.goto(path.as_uri())
        return page

    yield open_
    page.close()
    assert trouble == []
