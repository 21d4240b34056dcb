"""The coach's analysis of a recorded match. Importing it loads NumPy. See docs/bots.md."""

from games.bots.coach.judging import Decision, Option
from games.bots.coach.review import VERSION, Review, judge_match, own_decisions, review_match
from games.bots.coach.turns import view_before

__all__ = ["VERSION", "Decision", "Option", "Review", "judge_match", "own_decisions", "review_match", "view_before"]
