"""A real browser, signed in to a real server."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import PATIENCE_SECONDS

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium, or else the one from `playwright install chromium`."""
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, server):
    """The home page. The test fails on an error in the console, or a request to another origin."""
    errors, requests = [], []

    def note_error(message):
        # Chromium itself logs every refused request, also those that a test provokes.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            errors.append(message.text)

    with browser.new_context(reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.on("console", note_error)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("request", lambda request: requests.append(request.url))
        page = context.new_page()
        page.goto(server.new_link())
        yield page
    assert errors == []
    own = f"{server.url}/", f"blob:{server.url}/"  # a blob is made in the page itself
    assert [url for url in requests if not url.startswith(own)] == []
