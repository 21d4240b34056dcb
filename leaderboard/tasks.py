from celery import shared_task

from leaderboard.services import matchmaking, seasons


@shared_task(name="leaderboard.pair")
def pair() -> None:
    matchmaking.run_pass()


@shared_task(name="leaderboard.close_seasons")
def close_seasons() -> None:
    seasons.close_due()
