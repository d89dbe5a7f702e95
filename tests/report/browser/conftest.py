import os
import shutil

import pytest

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE = (
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)


@pytest.fixture(scope="package")
def browser():
    give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        give_up("the browser tests need Playwright: pip install '.[browser]'")
    path = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if path is None:
        give_up("the browser tests need chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_OFFLINE)


@pytest.fixture
def page(browser):
    """A tab that fails its test on any console message, script error, or request that is not for a file."""
    complaints = []
    with browser.new_context(viewport={"width": 1360, "height": 900}, offline=True) as context:
        tab = context.new_page()
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", complaints.append)
        tab.on("request", lambda r: r.url.startswith(("file:", "data:")) or complaints.append(r.url))
        yield tab
    assert complaints == []


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect
