import pytest
from pydantic import ValidationError

from actionblocks_server.engine import ITEMS, GameSettings

NUMBERS = [name for name in GameSettings.model_fields if name != "items"]
BAD_NUMBERS = [-1, 10**7, float("nan"), float("inf"), True, "many"]


def test_items_are_completed_from_their_defaults():
    settings = GameSettings(Items={"transform": {"DurationSeconds": 2}, "blind": {"Weight": 3}})
    assert list(settings.items) == list(ITEMS)
    assert [item.weight for item in settings.items.values()] == [1, 1, 1, 1, 3, 0]
    assert [item.duration_seconds for item in settings.items.values()] == [None, None, None, None, 4, 2]


@pytest.mark.parametrize("name", NUMBERS)
def test_every_number_is_bounded(name):
    for value in BAD_NUMBERS:
        with pytest.raises(ValidationError):
            GameSettings(**{name: value})


@pytest.mark.parametrize("name", ["Weight", "DurationSeconds"])
def test_every_number_of_an_item_is_bounded(name):
    for value in BAD_NUMBERS:
        with pytest.raises(ValidationError):
            GameSettings(Items={"blind": {name: value}})


def test_an_unknown_item_is_refused():
    with pytest.raises(ValidationError, match="no item laser"):
        GameSettings(Items={"laser": {}})
