"""Every setting, read from the environment. docs/settings.md explains each."""

from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from retrieval.errors import InputError


class Settings(BaseSettings):
    """A field `x` is the variable TRACEBOT_X, unless its service has a customary name for it."""

    model_config = SettingsConfigDict(
        env_prefix="TRACEBOT_", env_ignore_empty=True, validate_by_name=True, frozen=True
    )

    service_name: str = Field("Food Finder", max_length=24)
    data_dir: Path = user_data_path("tracebot")
    cache_dir: Path = user_cache_path("tracebot")
    stale_days: int = Field(180, ge=1)
    secret_key: SecretStr | None = None
    public_url: str | None = None

    redis_url: SecretStr | None = Field(None, alias="REDIS_URL")
    neo4j_uri: str | None = Field(None, alias="NEO4J_URI")
    neo4j_username: str = Field("neo4j", alias="NEO4J_USERNAME")
    neo4j_password: SecretStr | None = Field(None, alias="NEO4J_PASSWORD")
    neo4j_database: str = Field("neo4j", alias="NEO4J_DATABASE")
    weaviate_url: str | None = Field(None, alias="WEAVIATE_URL")
    weaviate_grpc_url: str | None = Field(None, alias="WEAVIATE_GRPC_URL")
    weaviate_api_key: SecretStr | None = Field(None, alias="WEAVIATE_API_KEY")
    namespace: str = Field("tracebot", pattern=r"^[a-z][a-z0-9]{0,30}$")

    twilio_account_sid: str | None = Field(None, alias="TWILIO_ACCOUNT_SID")
    twilio_auth_token: SecretStr | None = Field(None, alias="TWILIO_AUTH_TOKEN")
    twilio_from: str | None = Field(None, alias="TWILIO_FROM")
    twilio_api_url: str | None = Field(None, alias="TWILIO_API_URL")


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = (f"{_variable(str(each['loc'][0]))}: {each['msg']}" for each in error.errors())
        raise InputError(f"bad setting. {'; '.join(problems)}") from None


def _variable(field: str) -> str:
    return field if field.isupper() else f"TRACEBOT_{field.upper()}"
