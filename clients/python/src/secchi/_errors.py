"""The package's errors, and how the driver's become them."""

import contextlib
import importlib.util
import re
from collections.abc import Iterator

import adbc_driver_manager as adbc
import pyarrow as pa

# The driver wraps the server's message: "CODE: [FlightSQL] message (Status; Call: details)".
_WRAPPED = re.compile(r"\[FlightSQL\] (.*) \((\w+); .*", re.DOTALL)


class Error(Exception):
    """A query was refused or failed, or the server cannot be reached."""


class NotFoundError(Error, LookupError):
    """There is no connector, table or series of that name."""


class SignInError(Error):
    """The server needs a user and a password, or does not accept those that were given."""


_BY_STATUS = {"NotFound": NotFoundError, "Unauthenticated": SignInError}


@contextlib.contextmanager
def translated(uri: str) -> Iterator[None]:
    try:
        yield
    except (adbc.Error, pa.ArrowException, OSError) as error:
        wrapped = _WRAPPED.search(str(error))
        message, status = wrapped.groups() if wrapped else (str(error), "")
        if status == "Unavailable" and "connection" in message:
            message = f"Cannot reach {uri}. {_advice(uri, message)} ({message})"
        raise _BY_STATUS.get(status, Error)(message) from None


def _advice(uri: str, cause: str) -> str:
    if "x509" in cause:
        return "Its certificate must be valid, name that host, and be trusted, as with tls_ca=."
    if "dial" in cause:
        return 'Is "secchi serve" running there?'
    if uri.startswith("grpc+tls://"):
        return "If it has no TLS, write grpc://."
    return "If it has TLS, write grpc+tls://."


def require(module: str, extra: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise ImportError(f'This needs {module}. Install it, or the extra "{extra}" of secchi.')
