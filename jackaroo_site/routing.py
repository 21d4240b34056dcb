from typing import Any

from channels.security.websocket import WebsocketDenier
from django.urls import path, re_path

from accounts.consumers import UserConsumer
from clubs.consumers import ClubConsumer
from games.consumers import ScreenConsumer, TableConsumer
from jackaroo_site.lobby.consumers import LobbyConsumer
from leaderboard.consumers import QueueConsumer
from tournaments.consumers import TournamentConsumer

socket_routes: list[Any] = [
    path("ws/t/<str:code>/", TableConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/tv/<str:key>/", ScreenConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/clubs/<str:code>/", ClubConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/tournaments/<str:code>/", TournamentConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/lobby/", LobbyConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/me/", UserConsumer.as_asgi()),  # type: ignore[arg-type]
    path("ws/ranked/", QueueConsumer.as_asgi()),  # type: ignore[arg-type]
    re_path("", WebsocketDenier.as_asgi()),  # type: ignore[arg-type]
]
