"""allauth opens no transactions. These make a change to an account, and the mail about it, commit together."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse

_waiting: ContextVar[ExitStack | None] = ContextVar("waiting", default=None)


def atomic_post(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def atomic(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        with transaction.atomic() if request.method == "POST" else nullcontext():
            return view(request, *args, **kwargs)

    return atomic


@contextmanager
def atomic_after_hashing() -> Iterator[None]:
    """It begins at `hashing_done`. On SQLite, every table would otherwise wait while a password is hashed."""
    with ExitStack() as stack:
        token = _waiting.set(stack)
        try:
            yield
        finally:
            _waiting.reset(token)


def hashing_done() -> None:
    if stack := _waiting.get():
        stack.enter_context(transaction.atomic())
