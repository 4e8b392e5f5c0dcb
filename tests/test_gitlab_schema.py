"""Checks what cidash asks, and what the stand-in for GitLab answers, against GitLab's OpenAPI
description. No package has that file, so GITLAB_OPENAPI must name a copy of it, which is
doc/api/openapi/openapi_v2.yaml in GitLab's source. It calls many numbers strings and many lists
objects, so only names and the values of parameters are checked."""

import os
import re
from pathlib import Path

import pytest
import yaml

from gitlab_server import job

PAGING = {"page", "per_page"}
NEWER = {"package_registry_access_level"}  # than the description of July 2025


def unknown_fields(value, schema, definitions):
    while "$ref" in schema or "items" in schema:
        schema = schema.get("items") or definitions[schema["$ref"].split("/")[-1]]
    if isinstance(value, list):
        return {name for item in value for name in unknown_fields(item, schema, definitions)}
    known = schema.get("properties")
    if not known or not isinstance(value, dict):
        return set()
    return (value.keys() - known.keys()).union(*(
        unknown_fields(value[name], known[name], definitions) for name in value if name in known))


def check(description, request, reply):
    """Give the name of the request's operation."""
    method = request.method.lower()
    template = min((one for one, methods in description["paths"].items() if method in methods
                    and re.fullmatch(re.sub(r"\{\w+\}|\*\w+", "[^/]+", one.replace("(*path/)", "")),
                                     request.path)), key=lambda one: one.count("{"))
    operation = description["paths"][template][method]
    parameters = {one["name"]: one for one in operation["parameters"]}
    for name in request.query.keys() - PAGING:
        assert request.query[name] in parameters[name].get("enum", [request.query[name]])
    schema = operation["responses"].get(str(reply.status), {}).get("schema", {})
    assert unknown_fields(reply.body, schema, description["definitions"]) <= NEWER, template
    return operation["operationId"]


@pytest.mark.skipif("GITLAB_OPENAPI" not in os.environ, reason="it needs GitLab's description")
def test_every_request_and_answer(cidash, gitlab):
    parent = gitlab.add_pipeline(0, [job("unit tests", "failed", tests={"orbit": "failed"},
                                         files={"a.txt": "a"}, failure_reason="script_failure")])
    gitlab.add_child(parent, 0, "inner", [job("lint")])

    def call(command, *options):
        cidash.run(command, gitlab.url, *options, env=gitlab.environment())

    call("fetch", "--since", "2020-01-01", "--branch", "trunk")
    call("fetch", "--commit", "a" * 40)
    cidash.ingest("logs")
    call("may-publish")
    for _ in range(2):
        call("save", "--keep", "1")
    call("restore", "--db", "restored.db")
    description = yaml.load(Path(os.environ["GITLAB_OPENAPI"]).read_text(), yaml.CSafeLoader)
    assert len({check(description, *exchange) for exchange in gitlab.api.exchanges}) >= 13
