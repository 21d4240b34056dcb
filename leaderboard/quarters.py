"""A season is a quarter of the calendar in UTC, known by a number: 20264 is the fourth of 2026."""

from datetime import UTC, datetime

ALL_TIME = 0


def of(moment: datetime) -> int:
    utc = moment.astimezone(UTC)
    return utc.year * 10 + (utc.month + 2) // 3


def start(season: int) -> datetime:
    year, quarter = divmod(season, 10)
    return datetime(year, quarter * 3 - 2, 1, tzinfo=UTC)


def end(season: int) -> datetime:
    return start(season + 7 if season % 10 == 4 else season + 1)
