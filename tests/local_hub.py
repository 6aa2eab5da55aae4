"""A loopback server that answers the real Hub client, with the fields that the client reads."""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import yaml

TOKEN, READ_TOKEN, USER = "write-token", "read-token", "someone"
REPO = r"([^/]+/[^/]+)"


@dataclass
class Repo:
    private: bool
    commits: dict = field(default_factory=lambda: {"0" * 40: {".gitattributes": b""}})

    @property
    def head(self):
        return next(reversed(self.commits))

    @property
    def files(self):
        return self.commits[self.head]

    def commit(self, files):
        self.commits[hashlib.sha1(repr((self.head, files)).encode()).hexdigest()] = (
            self.files | files
        )


class Refusal(Exception):
    pass


def oid(path, data):
    if path.endswith(".safetensors"):
        return hashlib.sha256(data).hexdigest()
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


class LocalHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.large_files, self.requests, self.failing = {}, {}, [], set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def environment(self, home, token=TOKEN):
        """The client's settings, with caches of its own under `home`."""
        return {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_TOKEN": token,
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def route(self):
        path = unquote(urlsplit(self.path).path)
        self.server.requests.append(f"{self.command} {path}")
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.extra = {}
        routes = {
            "/api/whoami-v2": self.whoami,
            "/api/repos/create": self.create,
            "/api/validate-yaml": self.validate,
            f"/api/models/{REPO}(?:/revision/(.+))?": self.info,
            f"/api/models/{REPO}/auth-check/write": self.may_write,
            f"/api/models/{REPO}/tree/([^/]+)(?:/(.*))?": self.tree,
            f"/api/models/{REPO}/preupload/main": self.preupload,
            f"/api/models/{REPO}/commit/main": self.commit,
            f"/{REPO}.git/info/lfs/objects/batch": self.batch,
            "/upload/(.+)": self.upload,
            f"/{REPO}/resolve/([^/]+)/(.+)": self.resolve,
        }
        try:
            for pattern, answer in routes.items():
                if match := re.fullmatch(pattern, path):
                    status, reply = 200, answer(*match.groups())
                    break
            else:
                raise Refusal(404, "UnknownRoute")
        except Refusal as refusal:
            status, self.extra["X-Error-Code"], *more = refusal.args
            reply = {"error": refusal.args[1], **dict(more)}
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {**self.extra, "Content-Length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    do_GET = do_HEAD = do_POST = do_PUT = route

    def find(self, name, revision=None):
        repo = self.server.repos.get(name)
        if repo is None or (repo.private and self.token not in (TOKEN, READ_TOKEN)):
            raise Refusal(404, "RepoNotFound")
        sha = repo.head if revision in (None, "main") else revision
        if sha not in repo.commits:
            raise Refusal(404, "RevisionNotFound")
        self.extra["X-Repo-Commit"] = sha
        return repo, sha, repo.commits[sha]

    def whoami(self):
        if self.token not in (TOKEN, READ_TOKEN):
            raise Refusal(401, "Unauthorized")
        return {"name": USER}

    def may_write(self, name):
        if self.token != TOKEN:
            raise Refusal(403, "Forbidden")
        return {}

    def create(self):
        asked = json.loads(self.body)
        name = f"{asked['organization']}/{asked['name']}"
        self.may_write(name)
        url = f"{self.server.url}/{name}"
        if name in self.server.repos:
            raise Refusal(409, "Conflict", ("url", url))
        self.server.repos[name] = Repo(asked.get("private") or asked.get("visibility") == "private")
        return {"url": url}

    def validate(self):
        yaml.safe_load(json.loads(self.body)["content"].split("---\n")[1])
        return {"errors": [], "warnings": []}

    def info(self, name, revision):
        repo, sha, files = self.find(name, revision)
        siblings = [{"rfilename": path} for path in files]
        return {"id": name, "sha": sha, "private": repo.private, "siblings": siblings}

    def tree(self, name, revision, folder):
        if folder:
            raise Refusal(404, "EntryNotFound")
        files = self.find(name, revision)[2].items()
        return [{"type": "file", "path": p, "size": len(d), "oid": oid(p, d)} for p, d in files]

    def preupload(self, name):
        self.may_write(name)
        held = self.find(name)[2]
        return {
            "files": [
                {
                    "path": path,
                    "uploadMode": "lfs" if path.endswith(".safetensors") else "regular",
                    "shouldIgnore": False,
                    "oid": oid(path, held[path]) if path in held else None,
                }
                for path in (file["path"] for file in json.loads(self.body)["files"])
            ]
        }

    def batch(self, name):
        return {
            "objects": [
                {**item, "actions": {"upload": {"href": f"{self.server.url}/upload/{item['oid']}"}}}
                for item in json.loads(self.body)["objects"]
            ]
        }

    def upload(self, key):
        self.server.large_files[key] = self.body
        return {}

    def commit(self, name):
        self.may_write(name)
        if name in self.server.failing:
            raise Refusal(400, "StorageFull")
        files = {}
        for line in map(json.loads, self.body.splitlines()):
            if line["key"] == "file":
                files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "lfsFile":
                files[line["value"]["path"]] = self.server.large_files[line["value"]["oid"]]
        repo = self.find(name)[0]
        repo.commit(files)
        return {"commitUrl": f"{self.server.url}/{name}/commit/{repo.head}", "commitOid": repo.head}

    def resolve(self, name, revision, path):
        files = self.find(name, revision)[2]
        if path not in files:
            raise Refusal(404, "EntryNotFound")
        self.extra["ETag"] = f'"{oid(path, files[path])}"'
        return files[path]
