from latentia.report.advice import advice
from tests.report.results import measurement, rating, result


def counted(name, *counts):
    return rating(name).model_copy(update={"counts": list(counts)})


def test_ordinary_items_need_no_advice():
    assert advice(result([rating("a"), measurement("b")], [])) == []


def test_few_categories_treated_as_continuous_bring_the_finding_and_an_offer():
    [found] = advice(result([measurement("a", n_distinct=5), measurement("b")], []))
    assert "nearly always" in found.text
    assert "n = 500" in found.text
    assert found.offers[0].changes == {"categorical": ["a"], "ordinal": [], "continuous": []}


def test_rare_categories_are_merged_with_neighbours_until_none_is_rare():
    items = [counted("a", 5, 10, 485, 400, 100), counted("b", 200, 200, 300, 295, 5), rating("c")]
    [found] = advice(result(items, []))
    assert found.title == "3 answers given by under 2% of people"
    merge, ordinal = found.offers
    assert merge.changes["merge"] == [
        {"categories": ["1", "2", "3"], "items": ["a"]},
        {"categories": ["4", "5"], "items": ["b"]},
    ]
    assert ordinal.changes["treat"] == "ordinal"


def test_an_unchosen_category_is_pointed_out_but_needs_no_merge():
    [found] = advice(result([counted("a", 0, 25, 25, 25, 25)], []))
    assert (found.code, found.offers) == ("unchosen_categories", [])
    assert "'1' in 'a'" in found.text
