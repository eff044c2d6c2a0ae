import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    if (program := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    offline = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=offline)


@pytest.fixture
def visit(browser):
    """Opens a file, and fails the test on any error, log line or request."""
    page, trouble, opened = browser.new_page(), [], set()
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda r: r.url.partition("#")[0] in opened or trouble.append(r.url))

    def visit(path):
        opened.add(path.as_uri())
        page.goto(path.as_uri())
        return page

    yield visit
    page.close()
    assert not trouble
