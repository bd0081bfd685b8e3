"""Deciding on the number of classes: the evidence, the refits and the comparisons."""

import re

from playwright.sync_api import expect

from tests.browser.steps import button, fit, heading, survey, upload


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def table(page, name):
    return page.get_by_role("table", name=name)


def figure(page, name):
    return page.get_by_role("figure", name=name)


def newest(server):
    return server.api.get("/api/analyses").json()[0]


def test_the_bootstrap_runs_by_itself_and_the_choice_is_recorded(page, server):
    upload(page, survey())
    fit(page)
    expect(page.get_by_role("group", name="Bootstrap test")).to_contain_text("Done")
    expect(page.get_by_text("2 classes: it is the choice of")).to_contain_text("bootstrap test")
    expect(figure(page, "Class tree")).to_contain_text("3 classes")

    page.get_by_label("Why this one?").fill("Lowest BIC, and <b>both</b> make sense.")
    button(page, "Record choice").click()
    expect(page.get_by_role("row", name="2 classes")).to_contain_text("Chosen")
    page.reload()
    expect(page.get_by_label("Why this one?")).to_have_value(re.compile("<b>both</b>"))
    assert newest(server)["choice"]["n_classes"] == 2

    page.get_by_role("row", name="2 classes").get_by_role("link").last.click()
    expect(page).to_have_url(re.compile("/models/2/tests$"))
    expect(figure(page, "Bootstrap")).to_contain_text("Your data")
    button(page, "Set the draws…").click()
    page.get_by_label("Draws for each model").fill("119")
    button(page, "Run").click()
    expect(table(page, "Bootstrap").get_by_role("cell").nth(1)).to_have_text("119")


def test_each_topic_has_its_evidence_and_the_search_can_be_made_harder(page, server):
    upload(page, survey())
    fit(page, most_classes=2)
    page.get_by_role("link", name="View 2 classes").click()
    link(page, "Estimates").click()
    expect(table(page, "Class shares")).to_contain_text(re.compile(r"0\.\d{3} \(0\.02\d\)"))
    expect(table(page, "Answer probabilities")).to_contain_text("boundary")
    link(page, "Fit and residuals").click()
    expect(page.get_by_text("The table is too sparse")).to_be_visible()
    link(page, "Classification").click()
    expect(table(page, "Classification errors").locator("mark")).to_have_count(2)

    link(page, "Search").click()
    button(page, "Search harder").click()
    expect(page.get_by_text("search effort 2")).to_be_visible()
    expect(page).to_have_url(re.compile(f"{newest(server)['id']}/models/2/search$"))


def test_a_click_on_the_heat_map_makes_a_pair_dependent(page, server):
    frame = survey()
    frame.loc[:199, "q2"] = frame["q1"]
    upload(page, frame)
    fit(page, most_classes=2)
    page.goto(f"{page.url}/models/2/fit")
    expect(page.get_by_role("row", name="q1 q2")).to_contain_text("Allow dependence")
    expect(page.get_by_role("group", name="Bootstrap test")).to_contain_text("Done")
    # The layer that takes clicks covers the cells. A place on it holds however the page shifts.
    heat_map = figure(page, "residuals")
    expect(heat_map.locator(".textpoint").first).to_be_visible()
    place = heat_map.evaluate("""(figure) => {
        const box = (selector) => figure.querySelector(selector).getBoundingClientRect();
        const [cell, layer] = [box(".textpoint"), box(".nsewdrag")];
        return { x: cell.x + cell.width / 2 - layer.x, y: cell.y + cell.height / 2 - layer.y };
    }""")
    heat_map.locator(".nsewdrag").click(position=place)
    expect(page.get_by_text("1 dependent pair")).to_be_visible()
    assert newest(server)["spec"]["dependent"] == [["q1", "q2"]]

    button(page, "Compare").click()
    page.get_by_role("button", name="With and without dependence").click()
    expect(page.get_by_role("row", name="1 dependent pair").locator("mark")).to_have_count(1)


def test_a_continuous_fit_of_ratings_is_questioned_and_never_ranked(page):
    upload(page, survey())
    page.get_by_text("Advanced options").click()
    page.get_by_label("Treat items as").select_option("continuous")
    fit(page, most_classes=2)
    expect(page.get_by_text("Padgett and Tipton")).to_be_visible()
    button(page, "Fit as categorical").click()
    expect(page.get_by_text("a density is not a probability")).to_be_visible()
    expect(heading(page, "BIC of the fits")).to_have_count(0)

    page.get_by_role("link", name="Categorical").click()
    button(page, "Compare").click()
    page.get_by_role("button", name="Treatments").click()
    ranked = table(page, "BIC of the fits").get_by_role("rowheader")
    expect(ranked).to_have_text(["Categorical", "Ordinal"])
    expect(figure(page, "Profiles")).to_contain_text("Continuous")


def test_categories_are_merged_on_advice_or_by_hand(page, server):
    frame = survey()
    frame.loc[frame.index[frame["q1"] == 5][2:], "q1"] = 4
    upload(page, frame)
    fit(page, most_classes=2)
    button(page, "Merge with neighbours").click()
    expect(page.get_by_text("merge categories differently")).to_be_visible()
    assert newest(server)["spec"]["merge"] == [{"categories": ["4", "5"], "items": ["q1"]}]

    page.go_back()
    button(page, "Compare").click()
    page.get_by_role("button", name="Merge categories…").click()
    for category in "12":
        page.get_by_role("checkbox", name=re.compile(f"^{category} ")).check()
    button(page, "Merge and refit").click()
    page.get_by_role("link", name="12 categories merged").click()

    page.get_by_role("link", name="Change items or settings").click()
    page.get_by_role("button", name="Remove: Merge “1”, “2” in every item").click()
    fit(page, most_classes=2)
    assert newest(server)["spec"]["merge"] == []
