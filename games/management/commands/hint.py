from typing import Any

from django.core.management import CommandParser

from games.bots import LEVELS
from games.engine import board_after
from games.engine.notation import read_position, write_board, write_card
from games.engine.view import lone_view
from games.management.lines import LineCommand


class Command(LineCommand):
    help = "For each `RULESET BOARD SEAT HAND` line of standard input, print the bot's card and the board after it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--level", type=str.lower, choices=LEVELS, default="hard")

    def answer(self, line: str, options: dict[str, Any]) -> str:
        view = lone_view(*read_position(line, whole_hand=True))
        move = view.moves[LEVELS[options["level"]](view)]
        return f"{write_card(view.rules, move.card)} {write_board(board_after(view.board, move))}"
