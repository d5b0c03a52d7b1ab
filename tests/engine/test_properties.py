"""Random matches, with default settings and with any that the bounds allow."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from actionblocks_server.dtos.views import MatchView
from actionblocks_server.engine import ITEMS, SECOND, Eliminated, GameSettings, InputAction, Match
from tests.engine.helpers import shown


def allowed_values(schema):
    low, high = schema["minimum"], schema["maximum"]
    return st.sampled_from([low, high]) | (st.integers if schema["type"] == "integer" else st.floats)(low, high)


SCHEMAS = GameSettings.model_json_schema()["properties"]
ODD_SETTINGS = st.fixed_dictionaries(
    {"Items": st.dictionaries(st.sampled_from(list(ITEMS)), st.fixed_dictionaries({"Weight": st.integers(0, 2)}))},
    optional={name: allowed_values(schema) for name, schema in SCHEMAS.items() if name != "Items"},
).map(GameSettings.model_validate)
# In a narrow field, random play clears lines and so sends garbage.
NARROW = GameSettings(board_width=4, item_spawn_chance=0.5, max_items_per_piece=4, lines_per_level=1)
MATCHES = st.tuples(st.sampled_from([GameSettings(), NARROW]) | ODD_SETTINGS, st.integers(0, 2**32), st.integers(1, 8))


def play(game_settings, seed, players, advance=Match.advance):
    """Plays at random, and yields the match after each step."""
    match = Match(game_settings, seed, {str(seat): "Player" for seat in range(players)})
    random = Random(seed)
    yield match
    advance(match, max(0, match.countdown_left - SECOND // 2))
    for _ in range(150):
        player = random.choice(match.players)
        roll = random.random()
        if roll < 0.25:
            advance(match, random.choice([1, SECOND // 60, SECOND // 2, random.randrange(2 * SECOND)]))
        elif roll < 0.35 and player.active and match.phase == "running":
            player.inventory.appendleft(random.choice(list(ITEMS)))
            match.select_target(player, random.choice(match.players).id)
            match.input(player, InputAction.USE_ITEM)
        elif roll < 0.995:
            match.input(player, random.choice(list(InputAction)))
        else:
            match.forfeit(player)
        yield match


def whole_state(match):
    events = [(event[0].id, event[1]) for event in match.events]
    return match.phase, match.now, match.winner and match.winner.id, events, [shown(p) for p in match.players]


def check_player(match, player):
    rules, board = match.settings, player.board
    text = board.visible_text()
    assert len(text) == rules.board_width * rules.visible_rows
    assert all(text[y * board.width + x] != "0" for x, y, _ in board.visible_items())
    assert len(player.preview) == rules.preview_count
    assert len(player.inventory) <= rules.max_inventory
    assert player.level == min(1 + player.lines // rules.lines_per_level, rules.max_level)
    assert all(until == 0 or until > match.now for until in (player.blind_until, player.transformed_until))
    assert (player.place is None) == (player.alive and match.phase != "finished")
    if not player.alive:
        assert (player.active, player.pending_garbage, player.blind_until) == (None, 0, 0)
    elif match.phase == "running":
        assert all("0" in text[start : start + board.width] for start in range(0, len(text), board.width))
        assert not any(board.is_blocked(x, y) for x, y in player.active.cells() + player.ghost_cells())
        assert any(board.is_blocked(x, y + 1) for x, y in player.ghost_cells())


@settings(max_examples=60)
@given(MATCHES)
def test_invariants_hold_after_every_step(setup):
    for match in play(*setup):
        for player in match.players:
            check_player(match, player)


@settings(max_examples=60)
@given(MATCHES)
def test_every_visible_change_raises_the_revisions(setup):
    last_seen = {}
    for match in play(*setup):
        for player in match.players:
            view = shown(player)
            last_view, last_revision = last_seen.get(player, (view, 0))
            assert player.revision >= last_revision + (view != last_view)
            last_seen[player] = view, player.revision


@settings(max_examples=40)
@given(MATCHES)
def test_time_that_changes_a_match_says_so(setup):
    def advance(match, elapsed):
        before = match.phase, [shown(player) for player in match.players]
        happened = match.advance(elapsed)
        assert happened or before == (match.phase, [shown(player) for player in match.players])

    assert list(play(*setup, advance=advance))


@settings(max_examples=60)
@given(MATCHES)
def test_slicing_time_differently_changes_nothing(setup):
    random = Random(0)

    def advance_in_slices(match, elapsed):
        while elapsed:
            part = min(elapsed, random.choice([0, 1, SECOND // 60, SECOND // 7, SECOND]))
            match.advance(part)
            elapsed -= part

    for whole, sliced in zip(play(*setup), play(*setup, advance_in_slices), strict=True):
        assert whole_state(whole) == whole_state(sliced)


@settings(max_examples=60)
@given(MATCHES)
def test_a_match_left_alone_ends_with_consistent_places(setup):
    *_, match = play(*setup)
    match.advance(1_000_000 * SECOND)
    places = [player.place for player in match.players]
    assert match.phase == "finished"
    assert match.winner is match.players[places.index(1)]
    assert all(place == 1 + sum(other < place for other in places) for place in places)
    eliminated = [(event.player.id, event.place) for event in match.events if isinstance(event, Eliminated)]
    assert sorted(eliminated) == [(player.id, player.place) for player in match.players if not player.alive]


@settings(max_examples=40)
@given(MATCHES)
def test_a_view_that_reuses_its_parts_shows_what_a_new_one_does(setup):
    view = None
    for match in play(*setup):
        view = view or MatchView(match)
        assert view.snapshot().state == MatchView(match).snapshot().state
