"""When to use the oldest item, and on whom."""

from random import Random

from ..dtos.payloads import MatchState, PlayerState

_HELPFUL = {"clear_line", "nuke"}
_LONG_QUEUE = 4  # Items are used in order, so from this many on, saving the oldest holds up too much.
_SWITCH_GAIN = 3  # Rows


def choose_target(state: MatchState, me: PlayerState, ruthless: bool, random: Random) -> PlayerState | None:
    """None keeps the item for later."""

    def height(player: PlayerState) -> int:
        return -(-len(player["board"].lstrip("0")) // state["width"])

    item, *waiting = me["inventory"]
    rivals = [player for player in state["players"] if player["alive"] and player is not me]
    in_danger = height(me) + me["pendingGarbage"] > state["height"] / 2
    queue_is_long = len(me["inventory"]) >= _LONG_QUEUE
    match item:
        case "clear_line":
            return me if height(me) else None
        case "nuke":
            return me if height(me) and (in_danger or queue_is_long) else None
        case "swap":
            lowest = min(rivals, key=height, default=me)
            if height(me) - height(lowest) >= _SWITCH_GAIN:
                return lowest
            # On oneself it does nothing, and makes way for the next.
            return me if queue_is_long or (in_danger and _HELPFUL.intersection(waiting)) else None
        case _ if not rivals:
            return None
        case _:
            return max(rivals, key=height) if ruthless else random.choice(rivals)
