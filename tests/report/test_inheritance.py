"""Class names that carry over to a refit."""

from latentia.analyses.results import Profile
from latentia.report.inheritance import inherited_names
from tests.report.results import measurement, model, result

NAMES = {"3": ["Low", "Middle", "High"]}


def fit(means, item="score"):
    items, profile = [measurement(item)], Profile(item=item, means=means)
    return result(items, [model(items, len(means)).model_copy(update={"profiles": [profile]})])


def inherited(refit):
    return inherited_names(fit([30, 50, 70]), NAMES, refit)


def test_a_name_follows_its_class():
    assert inherited(fit([69, 32, 51])) == {"3": ["High", "Low", "Middle"]}


def test_a_name_goes_to_one_class_and_never_to_a_different_one():
    assert inherited(fit([29, 33, 60])) == {"3": ["Low", "", ""]}


def test_other_items_or_numbers_of_classes_inherit_nothing():
    assert inherited(fit([30, 50, 70], "age")) == inherited(fit([30, 70])) == {}
