"""Ways to set up a position and to read it back."""

from itertools import chain, repeat
from random import Random

from actionblocks_server.engine import GameSettings, InputAction, Match, Piece
from actionblocks_server.engine.pieces import PieceQueue
from actionblocks_server.engine.shapes import cell_count

I_PIECE, O_PIECE, T_PIECE = 1, 4, 7


def plain(piece_type):
    return Piece(piece_type, (None,) * cell_count(piece_type))


def new_match(players=2, seed=1, **settings):
    """A match in its countdown, whose players have the ids a, b, c and so on. Pieces carry no items unless asked."""
    entrants = {letter: letter.upper() for letter in "abcdefgh"[:players]}
    return Match(GameSettings(**{"item_spawn_chance": 0} | settings), seed, entrants)


def running_match(players=2, pieces=(), **settings):
    """A match just past its countdown. Everyone is dealt `pieces`, and then squares."""
    match = new_match(players, **settings)
    for player in match.players:
        deal_next(player, *pieces)
    match.advance(match.countdown_left)
    return match


def deal_next(player, *pieces):
    """Call it during the countdown. Squares follow the given pieces."""
    player._queue = PieceQueue(chain(pieces, repeat(plain(O_PIECE))), len(player.preview), Random(0))


def set_board(player, *rows, items=None):
    """Stands the rows on the floor. `items` maps (x, y) to an item id."""
    player.board.wipe()
    for y, row in enumerate(rows, start=player.board.visible_rows - len(rows)):
        for x, character in enumerate(row):
            if character != "0":
                player.board.fill(x, y, ord(character) - ord("0"), (items or {}).get((x, y)))


def rows_of(player):
    """The visible rows from the highest filled one down to the floor."""
    text, width = player.board.visible_text(), player.board.width
    empty_cells = len(text) - len(text.lstrip("0"))
    return [text[start : start + width] for start in range(empty_cells // width * width, len(text), width)]


def press(match, player, *actions):
    for action in actions:
        match.input(player, InputAction(action))


def use(match, user, item_id, on):
    user.inventory.appendleft(item_id)
    match.select_target(user, on.id)
    press(match, user, "UseItem")


def shown(player):
    """All that a snapshot shows of a player."""
    return (
        (player.alive, player.place, player.score, player.lines, player.level, player.pending_garbage),
        (player.board.visible_text(), tuple(player.board.visible_items())),
        (player.active and (player.active.piece, player.active.cells()), player.ghost_cells()),
        (player.hold, player.hold_used, player.preview, list(player.inventory)),
        (player.blind_until, player.transformed_until),
    )
