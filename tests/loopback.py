"""What the stand-ins for CI services share: a server on the loopback interface."""

import io
import json
import os
import re
import threading
import zipfile
from collections import namedtuple
from datetime import datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

TOKEN = "loopback-t0ken-of-the-tests"
START = datetime(2026, 3, 1, 2, tzinfo=timezone.utc)

Request = namedtuple("Request", "method path query headers body")
# `cut` sends only half of the body that it announces. Status 0 closes without a word.
Reply = namedtuple("Reply", "status body headers cut", defaults=(b"", {}, False))
NOT_FOUND = Reply(404, {"message": "Not Found"})
BROKEN = Reply(502, b"<html>Bad gateway</html>")
DROP = Reply(0)


def stamp(day, seconds=0):
    return (START + timedelta(days=day, seconds=seconds)).strftime("%Y-%m-%dT%H:%M:%SZ")


def zip_of(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
    return packed.getvalue()


def environment(**variables):
    """For a process that is to reach these servers and no others."""
    kept = {name: value for name, value in os.environ.items()
            if not re.match(r"GH_|GITHUB_|GITLAB_|JENKINS_|CI_|.*_proxy$", name, re.I)}
    return {**kept, **variables}


def page_of(request, items, url, usual_size):
    """The items that the request asks for, and the header that links to the pages beside it."""
    size = min(int(request.query.get("per_page", usual_size)), 100)
    number = int(request.query.get("page", 1))
    links = [f'<{url}?{urlencode({**request.query, "page": to})}>; rel="{rel}"'
             for rel, to in (("prev", number - 1), ("next", number + 1))
             if 0 <= (to - 1) * size < len(items)]
    return items[(number - 1) * size:number * size], {"Link": ", ".join(links)} if links else {}


def route(request, path, handlers):
    """Answer with the handler whose pattern fits "METHOD PATH", given the pattern's groups."""
    for pattern, handler in handlers.items():
        if match := re.fullmatch(pattern, f"{request.method} {path}"):
            return handler(request, *(int(part) if part and part.isdigit() else part
                                      for part in match.groups()))
    return NOT_FOUND


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.host.take(
            Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body))
        self.close_connection = reply.cut or not reply.status
        if not reply.status:
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {**reply.headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[:len(body) // 2] if reply.cut else body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def log_message(self, *arguments):
        pass


class Host:
    """A server that records its requests and plays the faults that it is given."""

    def __init__(self, answer):
        self.answer = answer
        self.requests = []
        self.faults = []
        self.exchanges = []  # those that no fault answered
        self.lock = threading.Lock()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.host = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def fail(self, pattern, reply, times=1):
        """Give `reply`, or what it makes of the request, where "METHOD PATH" matches."""
        self.faults.append({"pattern": pattern, "reply": reply, "times": times})

    def take(self, request):
        line = f"{request.method} {request.path}"
        with self.lock:
            self.requests.append(request)
            fault = next((one for one in self.faults
                          if one["times"] and re.search(one["pattern"], line)), None)
            if not fault:
                reply = self.answer(request)
                self.exchanges.append((request, reply))
                return reply
            fault["times"] -= 1
        return fault["reply"](request) if callable(fault["reply"]) else fault["reply"]

    def paths(self, pattern=""):
        return [request.path for request in self.requests if re.search(pattern, request.path)]

    def close(self):
        self.server.shutdown()
        self.server.server_close()
