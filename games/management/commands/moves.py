import json
from typing import Any

from games.engine import board_after, card_moves
from games.engine.notation import read_position, write_board
from games.management.lines import LineCommand


class Command(LineCommand):
    help = "For each `RULESET BOARD SEAT RANK` line of standard input, print the distinct resulting boards as JSON."

    def answer(self, line: str, options: dict[str, Any]) -> str:
        rules, board, seat, hand = read_position(line)
        boards = (write_board(board_after(board, move)) for move in card_moves(rules, board, seat, hand))
        return json.dumps(list(dict.fromkeys(boards)))
