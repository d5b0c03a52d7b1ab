import pytest

from tests.lobbies.world import World


@pytest.fixture
def world():
    return World()
