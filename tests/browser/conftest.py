import pytest

from tests.browser.driver import CHROMIUM, Visitor, chromium, serving


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        pytest.skip("Browser tests need Chromium on PATH, or its path in BIOVIZ_CHROMIUM.")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with serving() as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Opens a page in a fresh browser context. Any console error, crash or foreign request fails the test."""
    visitors = []

    def visit(stem, query="", server=server, **options):
        visitors.append(Visitor(browser, server, **options))
        return visitors[-1].open(stem, query)

    yield visit
    for visitor in visitors:
        faults = visitor.faults()
        visitor.context.close()
        assert faults == []
        own = (visitor.server.url, "data:", "blob:")
        assert [url for url in visitor.requests if not url.startswith(own)] == []
