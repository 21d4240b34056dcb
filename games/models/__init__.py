from games.models.chat import ChatLine
from games.models.match import Match
from games.models.picture import Picture
from games.models.player import Player
from games.models.private import Challenge, SavedRules, ScreenCode, ShortCode
from games.models.record import Record, Turn
from games.models.result import HeadToHead, Result, Tally
from games.models.review import Review
from games.models.sweep import Process, Sweep

__all__ = [
    "Challenge",
    "ChatLine",
    "HeadToHead",
    "Match",
    "Picture",
    "Player",
    "Process",
    "Record",
    "Result",
    "Review",
    "SavedRules",
    "ScreenCode",
    "ShortCode",
    "Sweep",
    "Tally",
    "Turn",
]
