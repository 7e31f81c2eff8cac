"""Bedrock and Vertex, whose SDKs find their own credentials."""

import os
from typing import TYPE_CHECKING, Any

from impasto.errors import InputError, missing_extra
from impasto.models.connection import CONNECT_SECONDS, EXCHANGE
from impasto.models.providers import Endpoint

if TYPE_CHECKING:
    from google.auth.credentials import Credentials

_MOST_CONNECTIONS = 256
_GOOGLE_SCOPE = "https://www.googleapis.com/auth/cloud-platform"


def bedrock_client(endpoint: Endpoint, timeout: float) -> Any:
    try:
        import boto3
        from botocore import UNSIGNED
        from botocore.config import Config
        from botocore.exceptions import BotoCoreError
    except ImportError:
        raise missing_extra("Bedrock", "bedrock") from None

    headers = endpoint.credentials()
    # A signature names the account and carries its session token, so it goes only to AWS.
    signs = endpoint.is_own and not headers
    config = Config(
        signature_version="v4" if signs else UNSIGNED,
        read_timeout=timeout,
        connect_timeout=min(timeout, CONNECT_SECONDS),
        retries={"total_max_attempts": 1},
        tcp_keepalive=True,
        max_pool_connections=_MOST_CONNECTIONS,
    )
    try:
        session = boto3.Session(region_name=os.environ.get("AWS_REGION") or None)
        if not session.region_name:
            raise InputError(f"{endpoint.name} needs a region: set AWS_REGION.")
        if signs and not session.get_credentials():
            raise InputError(
                f"{endpoint.name} needs AWS credentials: set AWS_PROFILE, AWS_ACCESS_KEY_ID and "
                "AWS_SECRET_ACCESS_KEY, or AWS_BEARER_TOKEN_BEDROCK."
            )
        client = session.client("bedrock-runtime", endpoint_url=endpoint.url or None, config=config)
    except BotoCoreError as error:
        raise InputError(f"{endpoint.name} cannot use your AWS settings: {error}") from None

    def before_send(request: Any, **_: Any) -> None:
        request.headers.update(headers)
        EXCHANGE.get().sent = request.body

    client.meta.events.register("before-send.bedrock-runtime", before_send)
    return client


def vertex_account(endpoint: Endpoint) -> tuple["Credentials", str, str]:
    """The credentials, the project and the location."""
    import google.auth
    from google.auth.exceptions import GoogleAuthError
    from google.oauth2.credentials import Credentials

    credentials: Any
    if endpoint.is_own and not endpoint.named_key:
        try:
            credentials, project = google.auth.default(scopes=[_GOOGLE_SCOPE])
        except GoogleAuthError:
            raise InputError(
                f"{endpoint.name} needs Google Cloud credentials: run `gcloud auth "
                "application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS."
            ) from None
    else:
        credentials, project = Credentials(endpoint.key() or "none"), None  # type: ignore[no-untyped-call]
    if not (project := os.environ.get("GOOGLE_CLOUD_PROJECT") or project):
        raise InputError(f"{endpoint.name} needs a project: set GOOGLE_CLOUD_PROJECT.")
    return credentials, project, os.environ.get("GOOGLE_CLOUD_LOCATION") or "global"
