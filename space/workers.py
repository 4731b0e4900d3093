"""ZeroGPU lends its device only to calls that it runs in a worker process."""

from collections.abc import Callable
from typing import Any

from danqing.errors import InputError
from danqing.painter import inferring

Wrapper = Callable[[Callable[..., Any]], Callable[..., Any]]


def in_worker(call: Callable[..., Any], on_gpu: Wrapper) -> Callable[..., Any]:
    """An `InputError` comes back as a value, since the worker would give only its class's name."""

    def there(*given: Any, **named: Any) -> Any:
        try:
            with inferring():
                return call(*given, **named)
        except InputError as error:
            return error

    remote = on_gpu(there)

    def here(*given: Any, **named: Any) -> Any:
        if isinstance(outcome := remote(*given, **named), InputError):
            raise outcome
        return outcome

    return here
