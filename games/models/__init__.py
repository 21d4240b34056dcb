from games.models.chat import ChatLine
from games.models.match import Match, Player
from games.models.record import Record, Turn
from games.models.sweep import Sweep

__all__ = ["ChatLine", "Match", "Player", "Record", "Sweep", "Turn"]
