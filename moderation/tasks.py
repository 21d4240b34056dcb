from celery import shared_task

from moderation.services import enforcement, examining, flags, retention


@shared_task(name="moderation.enforce")
def enforce() -> None:
    enforcement.enforce()


@shared_task(name="moderation.flag_words")
def flag_words(user_id: int, match_id: int | None, text: str, words: list[str], stopped: bool) -> None:
    flags.flag_words(user_id, match_id, text, words, stopped=stopped)


@shared_task(name="moderation.examine")
def examine(match_id: int) -> None:
    flags.examine(match_id)


@shared_task(name="moderation.check_play")
def check_play() -> None:
    examining.work()


@shared_task(name="moderation.tidy")
def tidy() -> None:
    retention.forget_old()
