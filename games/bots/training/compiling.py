from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Numba without reference counts, which cost more than the work here. Such a function may not allocate."""
    return cast(Function, numba.njit(_nrt=False, fastmath=True, error_model="numpy")(function))
