from leaderboard.models.conduct import Conduct, FormerConduct
from leaderboard.models.ledger import RatingChange, Stake
from leaderboard.models.queue import Contender, Matchmaker, ReadyCheck, Ticket
from leaderboard.models.rating import Rating, Season, Standing

__all__ = [
    "Conduct",
    "Contender",
    "FormerConduct",
    "Matchmaker",
    "Rating",
    "RatingChange",
    "ReadyCheck",
    "Season",
    "Stake",
    "Standing",
    "Ticket",
]
