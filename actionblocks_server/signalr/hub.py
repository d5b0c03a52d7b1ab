"""The base class of hubs, and how a client's call reaches one of their methods."""

import inspect
import logging
from asyncio import CancelledError, Future
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from pydantic import TypeAdapter, ValidationError

from .messages import Invocation, Kind

log = logging.getLogger(__name__)

Function = TypeVar("Function", bound=Callable[..., Any])


class HubException(Exception):  # The name is ASP.NET Core's, and clients look for it in error texts.
    """An error whose text the caller is shown."""


class CallFailed(Exception):
    """Its text is the whole error of the completion."""


@dataclass(frozen=True, slots=True)
class _Method:
    name: str
    function: Callable[..., Any]
    validate: Callable[[list[Any]], tuple[Any, ...]]


def hub_method(function: Function) -> Function:
    """Offers `join_lobby` to clients as `JoinLobby`. Pydantic checks the arguments against its annotations.

    It returns its result, or a future of it. The connection's next call waits for that future.
    """
    _self, *parameters = inspect.signature(function).parameters.values()
    types = tuple(parameter.annotation for parameter in parameters)
    adapter = TypeAdapter[tuple[Any, ...]](tuple[types])  # type: ignore[valid-type]
    name = function.__name__.title().replace("_", "")
    vars(function)["hub_method"] = _Method(name, function, adapter.validator.validate_python)
    return function


class Hub:
    """One instance serves one connection."""

    shown_errors: ClassVar[tuple[type[Exception], ...]] = (HubException,)
    _methods: ClassVar[dict[str, _Method]]

    def __init_subclass__(cls) -> None:
        methods = [member.hub_method for _, member in inspect.getmembers(cls) if hasattr(member, "hub_method")]
        cls._methods = {method.name.lower(): method for method in methods}

    def on_disconnected(self) -> None:
        """Called once, however the connection ended."""

    def invoke(self, call: Invocation) -> Any:
        """Returns what the method returns, or raises `CallFailed` with ASP.NET Core's text."""
        method = self._methods.get(call.target.lower())
        if method is None:
            raise CallFailed(f"{_not_invoked(call)} HubException: Method does not exist.")
        if call.kind == Kind.STREAM_INVOCATION:
            raise CallFailed(
                f"The client attempted to invoke the non-streaming '{call.target}' method with a streaming invocation."
            )
        try:
            arguments = method.validate(call.arguments)
        except ValidationError:
            raise CallFailed(_not_invoked(call)) from None
        try:
            return method.function(self, *arguments)
        except Exception as error:
            raise self._failure(call, error) from None

    def result_of(self, call: Invocation, done: Future[Any]) -> Any:
        """Like `invoke`, for the future that it returned."""
        try:
            return done.result()
        except (Exception, CancelledError) as error:
            raise self._failure(call, error) from None

    def _failure(self, call: Invocation, error: BaseException) -> CallFailed:
        text = f"An unexpected error occurred invoking '{call.target}' on the server."
        if isinstance(error, self.shown_errors):
            return CallFailed(f"{text} HubException: {error}")
        if not isinstance(error, CancelledError):
            log.error("hub method %r failed", call.target, exc_info=error)
        return CallFailed(text)


def _not_invoked(call: Invocation) -> str:
    return f"Failed to invoke '{call.target}' due to an error on the server."
