"""Reading the configuration file, and saying exactly where it is wrong.

Scalars stay text until the schema says what they are. Left to itself YAML would make `no` false
and `07:30` the number 450, even as a command's reply.
"""

import dataclasses
import difflib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import yaml
from platformdirs import user_config_path
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from appliance.config.schema import Config, Key, complaint
from appliance.trouble import Trouble

LARGEST_BYTES = 1_000_000
SYSTEM_FILE = Path("/etc/appliance/config.yaml")
_NULL = "tag:yaml.org,2002:null"


def locate(given: Path | None = None) -> Path | None:
    if named := given or os.environ.get("APPLIANCE_CONFIG"):
        return Path(named)
    usual = (user_config_path("appliance") / "config.yaml", SYSTEM_FILE)
    return next((path for path in usual if path.exists()), None)


def load(given: Path | None = None) -> Config:
    path = locate(given)
    if path is None:
        return Config()
    walk = _Walk(path)
    root = _compose(path)
    settings = {} if root is None or root.tag == _NULL else walk.plain(root, Config, ())
    try:
        context = {"folder": path.absolute().parent, "places": walk.places}
        config = Config.model_validate(settings, context=context)
    except ValidationError as invalid:
        for error in invalid.errors():
            walk.complain(error["loc"], _explain(error))
    if walk.complaints:
        raise Trouble("\n".join(walk.complaints.values()))
    return config


def suggest(wrong: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    close = difflib.get_close_matches(wrong.lower(), choices, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices)}."


def _compose(path: Path) -> yaml.Node | None:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_BYTES + 1)
        if len(content) > LARGEST_BYTES:
            raise Trouble(f"{path}: a configuration may be at most {LARGEST_BYTES:,} bytes")
        root: yaml.Node | None = yaml.compose(content, Loader=yaml.SafeLoader)
    except OSError as error:
        raise Trouble(f"{path}: {error.strerror}") from None
    except yaml.reader.ReaderError as error:
        line = content[: error.position].count(b"\n") + 1
        raise Trouble(f"{path}:{line}: {error.reason}. Save the file as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if "'\\t'" in str(error.problem):
            raise Trouble(f"{path}:{line}: YAML allows no tab here. Use spaces.") from None
        raise Trouble(
            f"{path}:{line}: {error.problem}. Check the indentation, and put quotes round "
            "text that holds a colon or starts with a bracket."
        ) from None
    except RecursionError:
        raise Trouble(f"{path}: the file is nested too deeply") from None
    return root


class _Walk:
    """Walks the document beside the schema, noting each key's line."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.places: dict[Key, str] = {(): str(path)}
        self.complaints: dict[Key, str] = {}

    def complain(self, key: Key, problem: str) -> None:
        self.complaints.setdefault(key, complaint(self.places, key, problem))

    def plain(self, node: yaml.Node, hint: Any, key: Key) -> Any:
        optional, hint = type(None) in get_args(hint), _bare(hint)
        fields = _fields(hint)
        if get_origin(hint) is list:
            items = node.value if isinstance(node, yaml.SequenceNode) else [node]
            return list(self._items([] if node.tag == _NULL else items, get_args(hint)[0], key))
        if fields or get_origin(hint) is dict:
            if isinstance(node, yaml.MappingNode):
                return dict(self._entries(node, hint, key))
            if node.tag != _NULL:
                example = next(iter(fields), "name")
                self.complain(key, f"expected keys with values, such as `{example}: ...`")
            return {}
        if not isinstance(node, yaml.ScalarNode):
            self.complain(key, "expected one value. If this is text, put quotes round it.")
            return None
        if optional and not node.style and node.value.lower() in ("none", "false", "off", "no"):
            self.complain(key, f"write null to switch this off, or quotes round {node.value!r}")
        return None if node.tag == _NULL else node.value

    def _items(self, nodes: list[yaml.Node], hint: Any, parent: Key) -> Iterator[Any]:
        for index, node in enumerate(nodes):
            self._place((*parent, index), node)
            yield self.plain(node, hint, (*parent, index))

    def _entries(self, node: yaml.MappingNode, hint: Any, parent: Key) -> Iterator[tuple[str, Any]]:
        fields = _fields(hint)
        for name_node, value in node.value:
            name = name_node.value if isinstance(name_node, yaml.ScalarNode) else "{...}"
            key = (*parent, name)
            first = self.places.get(key)
            self._place(key, name_node)
            if first:
                self.complain(key, f"duplicate key, first given at {first}. Keep only one.")
            elif fields and name not in fields:
                self.complain(key, f"unknown key. {_meant(name, fields)}")
            else:
                yield name, self.plain(value, fields[name] if fields else get_args(hint)[1], key)

    def _place(self, key: Key, node: yaml.Node) -> None:
        self.places[key] = f"{self._path}:{node.start_mark.line + 1}"


def _meant(name: str, fields: dict[str, Any]) -> str:
    for section, hint in _fields(Config).items():
        if name in _fields(hint):
            return f"It belongs under `{section}:`; check the indentation."
    return suggest(name, fields)


def _bare(hint: Any) -> Any:
    """The type inside `Annotated[X, ...]` or `X | None`."""
    if get_origin(hint) is Annotated or type(None) in get_args(hint):
        return _bare(get_args(hint)[0])
    return hint


def _fields(hint: Any) -> dict[str, Any]:
    if isinstance(hint, type) and issubclass(hint, BaseModel):
        return {name: field.annotation for name, field in hint.model_fields.items()}
    return get_type_hints(hint) if dataclasses.is_dataclass(hint) else {}


def _explain(error: ErrorDetails) -> str:
    given = error["input"]
    if error["type"] == "missing":
        return "this key is required"
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    if given in (None, "", []):
        return "no value is given. Give one, or remove the line to get the default."
    if error["type"] == "literal_error":
        choices = re.findall(r"'(.*?)'", error["ctx"]["expected"])
        return f"{given!r} is not allowed. {suggest(given, choices)}"
    if error["type"] == "bool_parsing":
        return f"{given!r} is not allowed. Write true or false."
    if error["type"] in ("float_parsing", "int_parsing"):
        example = "a whole number such as 2" if "int" in error["type"] else "a number such as 0.5"
        return f"{given!r} is not allowed. Write {example}, with no unit."
    return f"{given!r} is not allowed. {error['msg'].replace('Input', 'It')}."
