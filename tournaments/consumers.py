from typing import Any

from clubs.consumers import FollowingConsumer
from tournaments import news
from tournaments.selectors import finding


class TournamentConsumer(FollowingConsumer):
    unwanted = {"table": None}

    def find(self, code: str) -> tuple[int, str] | None:
        tournament = finding.visible(code, self.user_id)
        return (tournament.pk, news.group_of(tournament.pk)) if tournament else None

    def call(self) -> dict[str, Any]:
        return {"table": finding.table_of(self.user_id, self.followed)}
