"""The HTML report, opened from a file."""

from playwright.sync_api import expect

from latentia.analyses.findings import Findings
from latentia.report.paper import html_report
from tests.report import results


def test_the_report_draws_its_figures_without_any_request(browser, tmp_path):
    items = [results.rating("a"), results.rating("b")]
    result = results.result(items, [results.model(items, k, 1000.0 + k) for k in (2, 3)])
    findings = Findings(None, result, class_names={"2": ["</script><b>x", "50%_a"]})
    file = tmp_path / "report.html"
    file.write_text(html_report(findings), encoding="utf-8")
    errors, requests = [], []
    with browser.new_page() as page:
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        expect(page.locator("figure img[src^='data:image/svg']")).to_have_count(4)
        page.wait_for_function("() => [...document.images].every((image) => image.naturalWidth)")
        expect(page.get_by_text("</script><b>x held 50.0% of people")).to_be_visible()
    assert errors == []
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [file.as_uri()]
