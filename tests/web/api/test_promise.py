"""promised.txt lists what the API offers. It only grows, and nothing that a caller may leave out becomes required."""

from pathlib import Path

from queueconf.web.api.openapi import openapi_document
from tests.web.api.calling import described

PROMISED = Path(__file__).with_name("promised.txt")


def outline(schema):
    """A field that may be left out ends in a question mark."""
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return "|".join(map(outline, choices))
    if "const" in schema or "enum" in schema:
        return "|".join(map(repr, schema.get("enum") or [schema["const"]]))
    if "items" in schema:
        return f"[{outline(schema['items'])}]"
    if "properties" in schema:
        required = schema.get("required", ())
        return fields((name, name in required, each) for name, each in schema["properties"].items())
    if isinstance(each := schema.get("additionalProperties"), dict):
        return f"{{*: {outline(each)}}}"
    return schema.get("format") or schema.get("type", "any")


def fields(listed):
    return "{" + ", ".join(f"{name}{'?' * (not needed)}: {outline(each)}" for name, needed, each in listed) + "}"


def offered():
    for name, (path, method, each) in sorted(described().items()):
        query = [(x["name"], x["required"], x["schema"]) for x in each["parameters"] if x["in"] == "query"]
        status, reply = next(iter(each["responses"].items()))
        yield f"{name}: {method.upper()} {path}, scope {each['x-scope']}"
        yield from [f"  query {fields(query)}"] * bool(query)
        for label, part in (("takes", each.get("requestBody", {})), (f"gives {status}", reply)):
            yield from (f"  {label} {kind} {outline(x['schema'])}" for kind, x in part.get("content", {}).items())
    for name, schema in sorted(openapi_document()["components"]["schemas"].items()):
        yield f"{name} = {outline(schema)}"


def test_the_api_offers_what_is_promised_and_no_more():
    assert list(offered()) == PROMISED.read_text(encoding="utf-8").splitlines()
