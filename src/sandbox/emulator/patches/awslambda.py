"""Functions."""

import json

from moto.awslambda import urls
from moto.awslambda.models import LambdaFunction
from moto.awslambda.responses import LambdaResponse

from patching import Fields, Method, adds, kept, overrides


def remember_logging(function: LambdaFunction, settings: Fields) -> None:
    logging = {"LogFormat": "Text", "LogGroup": f"/aws/lambda/{function.function_name}"}
    kept(function, "logging", logging).update(settings.get("LoggingConfig", {}))


@overrides(LambdaFunction)
def __init__(  # noqa: N807
    self: LambdaFunction, original: Method, account_id: str, spec: Fields, **others: object
) -> None:
    """Where a new function logs."""
    original(self, account_id, spec, **others)
    remember_logging(self, spec)


@overrides(LambdaFunction)
def update_configuration(self: LambdaFunction, original: Method, changes: Fields) -> object:
    """Changing where it logs."""
    remember_logging(self, changes)
    return original(self, changes)


@overrides(LambdaFunction)
def get_configuration(self: LambdaFunction, original: Method, on_create: bool = False) -> Fields:
    """Reading where it logs."""
    return {**original(self, on_create), "LoggingConfig": kept(self, "logging", {})}


urls.url_paths[r"{0}/(?P<api_version>[^/]+)/account-settings/?$"] = LambdaResponse.dispatch


@adds(LambdaResponse)
def get_account_settings(_self: LambdaResponse) -> str:
    """The quota of an account that is no longer new."""
    limits = {"ConcurrentExecutions": 1000, "UnreservedConcurrentExecutions": 1000}
    return json.dumps({"AccountLimit": limits})
