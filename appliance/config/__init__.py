"""The one YAML file: `schema` says what it may hold, and `loader` reads it."""

from appliance.config.loader import load
from appliance.config.schema import Config

__all__ = ["Config", "load"]
