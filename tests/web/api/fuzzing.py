"""Makes requests from the OpenAPI document: mostly what it asks for, with here and there something that it does not."""

import json
from urllib.parse import quote, urlencode

from queueconf.web.api.openapi import openapi_document

ODD_TEXTS = [
    *("", " ", "\n", "\x01", "²", "é\u202e", "\U0001f600", "\uffff", "<b>&'\"", "%s{0}", "x" * 300, "9" * 400),
    *(".", "..", "/", "*", "@", "a@b", "@a", "a/b", "a.b", "root", "root.", "a,b", "[", "queues", "yarn.x"),
    *("-1", "0", "1e400", "NaN", "5w", "{{", "{{ 9 ** 9 }}", "{{ a.b }}", "${a}", "[memory=-1]", "memory-mb=1"),
]
UNSTORABLE = ["a\x00", "\ud800", "a\udfff"]
ODD_NUMBERS = [0, -1, 2**31, 2**63, 10**30, 1.5]
# JSON that json.dumps would not write.
VERBATIM = {
    "<deep>": "[" * 5000 + "]" * 5000,
    "<nested>": '{"a":' * 150 + "1" + "}" * 150,
    "<huge>": "9" * 5000,
    "<nan>": "NaN",
}
MISFITS = [None, True, [], {}, [[]], *ODD_NUMBERS, *UNSTORABLE, *VERBATIM]
BOUNDARY = "a-boundary"


class Fuzzer:
    def __init__(self, random, words, files):
        """`words` has what makes sense for each field's name, and `files` the cluster's own."""
        self.random, self.words, self.files = random, words, files

    def request(self, path, description):
        """The address, the body and its type."""
        given = {"path": {}, "query": {}}
        for each in description["parameters"]:
            if each["in"] == "path":
                text = self.pick(self.words[each["name"]] if self.chance(0.96) else [*ODD_TEXTS, "a\x00"])
                given["path"][each["name"]] = quote(str(text), safe="")
            elif each["required"] or self.chance(0.4):
                given["query"][each["name"]] = self.text(self.value(each["schema"], each["name"]))
        address = f"{path.format(**given['path'])}?{urlencode(given['query'])}"
        for kind, content in description.get("requestBody", {}).get("content", {}).items():
            body = self.value(content["schema"], "")
            if kind == "application/json":
                return address, self.text(body, as_json=True), kind
            return address, self.multipart(body if isinstance(body, dict) else {}), f"{kind}; boundary={BOUNDARY}"
        return address, b"", "application/json"

    def value(self, schema, name):
        if self.chance(0.025):
            return self.pick(MISFITS)
        if "$ref" in schema:
            schema = openapi_document()["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            return self.value(self.pick(choices), name)
        if "const" in schema or "enum" in schema:
            return self.pick(schema.get("enum") or [schema["const"]])
        match schema["type"]:
            case "object" if "properties" in schema:
                wanted = [
                    key for key in schema["properties"] if key in schema.get("required", ()) or self.is_wanted(key)
                ]
                return {key: self.value(schema["properties"][key], key) for key in wanted}
            case "object":
                return {
                    key: self.value(schema["additionalProperties"], key) for key in self.words[name] if self.chance(0.8)
                }
            case "array":
                return [self.value(schema["items"], name) for _ in range(self.pick([1, 1, 1, 2]))]
            case "string" if schema.get("format") == "binary":
                return self.file()
            case "string":
                return self.pick(self.words.get(name, ["plain"]) if self.chance(0.75) else ODD_TEXTS)
            case "integer":
                return self.pick([1, 1, 2] if self.chance(0.85) else ODD_NUMBERS)
            case "boolean":
                return self.chance(0.5)
        return None

    def is_wanted(self, name):
        return self.chance(0.85 if name == "queue" else 0.25)

    def file(self):
        name, data = self.pick(list(self.files.items()))
        at = self.random.randrange(len(data))
        spoilt = [
            data,
            data[:at],
            b"",
            *(data[:at] + self.text(self.pick(odd)) + data[at + 1 :] for odd in (MISFITS, ODD_TEXTS)),
        ]
        return self.text(name if self.chance(0.8) else self.pick(ODD_TEXTS + UNSTORABLE)), self.pick(spoilt)

    def multipart(self, fields):
        parts = []
        for name, given in fields.items():
            for each in given if isinstance(given, list) else [given]:
                label, data = (
                    (b'; filename="%b"' % each[0], each[1]) if isinstance(each, tuple) else (b"", self.text(each))
                )
                parts.append(
                    b'Content-Disposition: form-data; name="%b"%b\r\n\r\n%b\r\n' % (name.encode(), label, data)
                )
        mark = f"--{BOUNDARY}".encode()
        return b"".join(mark + b"\r\n" + part for part in parts) + mark + b"--\r\n"

    def text(self, value, *, as_json=False):
        if isinstance(value, str) and not as_json:
            return VERBATIM.get(value, value).encode(errors="surrogatepass")
        written = json.dumps(value)
        for name, text in VERBATIM.items():
            written = written.replace(f'"{name}"', text)
        return written.encode()

    def pick(self, choices):
        return self.random.choice(choices)

    def chance(self, odds):
        return self.random.random() < odds
