"""Prints `src/net/types.ts`: the server's payloads as TypeScript."""

import json
from typing import Any

from pydantic import TypeAdapter
from typing_extensions import is_typeddict

from actionblocks_server.dtos import payloads

Schema = dict[str, Any]

HEADER = """\
// Generated from actionblocks_server/dtos/payloads.py. To update it, run in the project's root:
// python actionblocks_website/scripts/generate_types.py > actionblocks_website/src/net/types.ts
"""
PRIMITIVES = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}


def type_of(schema: Schema) -> str:
    match schema:
        case {"$ref": str(reference)}:
            return reference.rpartition("/")[2]
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": choices}:
            return " | ".join(map(type_of, choices))
        case {"prefixItems": members}:
            return f"[{', '.join(map(type_of, members))}]"
        case {"items": item}:
            return f"({type_of(item)})[]" if " | " in type_of(item) else f"{type_of(item)}[]"
        case _:
            return PRIMITIVES[schema["type"]]


def interface(name: str, schema: Schema) -> str:
    fields = "".join(f"  {field}: {type_of(value)};\n" for field, value in schema["properties"].items())
    return f"export interface {name} {{\n{fields}}}\n"


if __name__ == "__main__":
    parts = (payloads.PlayerStanding, payloads.PlayerMotion)  # Only the server keeps these apart.
    types = [value for value in vars(payloads).values() if is_typeddict(value) and value not in parts]
    schemas = {each.__name__: TypeAdapter(each).json_schema() for each in types}
    print(HEADER, *(interface(name, schema) for name, schema in schemas.items()), sep="\n", end="")
