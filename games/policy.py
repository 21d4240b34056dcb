"""How a table behaves: one value for each kind, and one more for when it is rated. Code asks the policy."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, kw_only=True)
class TablePolicy:
    rematch: str  # The kind of table that "Play again" opens.

    strict_attendance: bool = False  # Staying away, or missing choices, forfeits the seat for good.
    all_must_arrive: bool = False  # If a player never connects, the match is called off.
    played_out: bool = False  # When everyone has gone, bots finish the match, since it must have a result.
    # Only a last card is played unasked. A prompt move would show that the rest of a hand is dead.
    forces_only_last_card: bool = False
    phrases_only: bool = False
    may_resign: bool = False
    rated: bool = False
    hints: bool = False
    has_host: bool = False  # Who may pause the game and remove players, unless attendance is strict.
    limits_stalling: bool = False  # Its result counts, so whoever is losing must not be able to hold it up.
    has_room: bool = False  # Players come by a link, a code or an invitation, and choose their seats.
    listed: bool = False  # Among the games that anyone may watch.
    unlisted: bool = False  # No profile or list of friends gives its link, though whoever has that may watch.
    voice: bool = False  # Its players may talk, if the host or organiser allows.
    # One person against bots, for a solo rating. No bot plays for them: to leave, or stay away for a day, is to lose.
    solo: bool = False


def _strict(policy: TablePolicy) -> TablePolicy:
    return replace(policy, strict_attendance=True, all_must_arrive=True, played_out=True, may_resign=True)


_STRICT = _strict(TablePolicy(rematch="private"))
POLICIES = {
    "public": TablePolicy(rematch="public", listed=True),
    "bots": TablePolicy(rematch="bots", hints=True),
    "solo": TablePolicy(rematch="bots", hints=True, may_resign=True, solo=True),
    "private": TablePolicy(rematch="private", has_host=True, has_room=True, voice=True),
    "club": TablePolicy(rematch="club", has_host=True, has_room=True, voice=True, unlisted=True, limits_stalling=True),
    "ranked": replace(_STRICT, forces_only_last_card=True, phrases_only=True, listed=True),
    "club_night": replace(_STRICT, voice=True, unlisted=True),
    "tournament": replace(_STRICT, voice=True, unlisted=True),
    "public_cup": replace(_STRICT, forces_only_last_card=True, phrases_only=True, listed=True),
}
RATED = {kind: replace(_strict(usual), rated=True, forces_only_last_card=True) for kind, usual in POLICIES.items()}


def kinds_with(field: str, policies: dict[str, TablePolicy] = POLICIES) -> list[str]:
    """For a query: the kinds of table at which a field of the policy is true."""
    return [kind for kind, policy in policies.items() if getattr(policy, field)]
