"""Enough of the Hub's HTTP interface, on loopback, to upload repositories and to read them back."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

COMMIT = "0123456789abcdef" * 2 + "01234567"


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.created, self.files, self.requests = {}, {}, []  # by "models/owner/name"


def entry(path, content):
    return {"type": "file", "path": path, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *given):
        pass

    def answer(self, content, status=200, **headers):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        headers |= {"ETag": f'"{hashlib.sha1(content).hexdigest()}"', "X-Repo-Commit": COMMIT}
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            content, status = content[int(wanted[1]) : int(wanted[2] or len(content)) + 1], 206
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content * (self.command != "HEAD"))

    def missing(self, what):
        self.answer({"error": what}, 404, **{"X-Error-Code": what})

    def do_GET(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hub.requests.append(path)
        if path == "/api/validate-yaml":
            return self.answer({})
        if path == "/api/repos/create":
            asked = json.loads(body)
            kind, name = f"{asked.get('type') or 'model'}s", f"{asked['organization']}/{asked['name']}"
            hub.created[f"{kind}/{name}"] = asked
            hub.files.setdefault(f"{kind}/{name}", {})
            return self.answer({"url": f"{hub.address}/{kind}/{name}".replace("/models/", "/")})
        found = re.fullmatch(
            r"(?:/api)?/(?:(models|spaces|datasets)/)?([^/]+/[^/]+)(?:/([^/]+)/?([^/]*)/?(.*))?", path
        )
        files = hub.files.get(f"{found[1] or 'models'}/{found[2]}") if found else None
        if files is None:
            return self.missing("RepoNotFound")
        return self.repository(files, found[2], found[3], found[5], body)

    do_HEAD = do_POST = do_GET

    def repository(self, files, name, action, path, body):
        if action == "resolve":
            return self.answer(files[path]) if path in files else self.missing("EntryNotFound")
        if action == "tree":
            listed = [entry(*file) for file in files.items()]
            return self.missing("EntryNotFound") if path else self.answer(listed)
        if action == "paths-info":
            return self.answer(
                [entry(path, files[path]) for path in parse_qs(body.decode())["paths"] if path in files]
            )
        if action == "preupload":
            modes = {"uploadMode": "regular", "shouldIgnore": False}
            return self.answer(
                {"files": [{"path": file["path"], **modes} for file in json.loads(body)["files"]]}
            )
        if action == "commit":
            for line in map(json.loads, body.splitlines()):
                if line["key"] == "file":
                    files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            return self.answer(
                {"commitOid": COMMIT, "commitUrl": f"{self.server.address}/{name}/commit/{COMMIT}"}
            )
        return self.answer({"id": name, "sha": COMMIT, "siblings": [{"rfilename": path} for path in files]})
