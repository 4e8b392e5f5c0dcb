"""Checks what cidash asks, and what the stand-in for GitHub answers, against GitHub's OpenAPI
description. An answer may leave out fields, but not invent any or give one another type."""

import json
import re

import jsonschema
import pytest

from conftest import ROOT
from github_server import REPO, job
from loopback import stamp
from test_publishing import add_nightly

DESCRIPTION = ROOT / "build" / "github-api.json"


class Description:
    def __init__(self):
        self.all = json.loads(DESCRIPTION.read_text())

    def resolve(self, item):
        if "$ref" not in item:
            return item
        _, _, kind, name = item["$ref"].split("/")
        return self.resolve(self.all["components"][kind][name])

    def as_json_schema(self, schema, is_answer):
        schema = self.resolve(schema)
        result = {key: schema[key] for key in ("type", "enum") if key in schema}
        if "properties" in schema:
            result["properties"] = {name: self.as_json_schema(inner, is_answer)
                                    for name, inner in schema["properties"].items()}
            result["additionalProperties"] = False
        if "required" in schema and not is_answer:
            result["required"] = schema["required"]
        if "items" in schema:
            result["items"] = self.as_json_schema(schema["items"], is_answer)
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            result["anyOf"] = [self.as_json_schema(one, is_answer) for one in choices]
        return {"anyOf": [result, {"type": "null"}]} if schema.get("nullable") else result

    def validate(self, content, described, is_answer):
        schema = self.resolve(described)["content"]["application/json"]["schema"]
        jsonschema.Draft7Validator(self.as_json_schema(schema, is_answer)).validate(content)

    def check(self, request, reply):
        """Give the name of the request's operation."""
        path = request.path.replace("/repositories/7", f"/repos/{REPO}")
        method = request.method.lower()
        template = min((one for one, methods in self.all["paths"].items() if method in methods
                        and one.startswith("/repos/") and re.fullmatch(
                            re.sub(r"\{\w+\}", "[^/]+", one.replace("{ref}", ".+")), path)),
                       key=lambda one: one.count("{"))
        operation = self.all["paths"][template][method]
        assert set(request.query) <= {self.resolve(one)["name"] for one in operation["parameters"]}
        if request.headers["Content-Type"] == "application/json":
            self.validate(json.loads(request.body), operation["requestBody"], False)
        if reply.status in (200, 201):
            self.validate(reply.body, operation["responses"][str(reply.status)], True)
        return operation["operationId"]


@pytest.mark.skipif(not DESCRIPTION.exists(), reason="./dev test downloads the description")
def test_every_request_and_answer(cidash, github):
    note = {"annotation_level": "failure", "message": "no orbit", "path": "a.c", "start_line": 3}
    run = add_nightly(github, 0, linux=["orbit"])
    github.rerun(run, 1, [job("unit (linux)", "failure", annotations=[note])])
    github.add_run(2, event="pull_request", name="cidash")
    github.add_pull(7, 1, "Disable the flaky orbit test", files=["orbit.c"], created_at=stamp(0))
    github.turn_on_pages(public=False)
    github.deployments.append({"state": "success", "log_url": github.runs[run][0][0]["html_url"]})

    def call(command, *options, **more):
        cidash.run(command, REPO, *options, env=github.environment(), **more)

    call("fetch", "--workflow", "ci.yml", "--since", "2026-01-01", "--branch", "trunk")
    call("fetch")
    cidash.ingest("logs")
    for text in "Failed.", "Passed.":
        call("save", "--keep", "1")
        call("comment", "--pull-request", "7", input=text)
        github.tags["cidash-history"] = "a" * 40
    call("restore", "--db", "restored.db")
    call("may-publish", status=3)
    description = Description()
    assert len({description.check(*exchange) for exchange in github.api.exchanges}) >= 36
