"""A registry over plain HTTP with a release of 190 images, tokens that expire, and storage on another port.

The argument is the address to which it redirects blobs. GET /counts tells what it has seen.
"""

import collections
import gzip
import http.server
import io
import json
import socketserver
import sys
import tarfile
import threading

IMAGES = {f"sha256:{number:064x}": f"image-{number}" for number in range(190)}
STATUSES = {"image-3": 404, "image-5": 503, "image-189": 429}
DROPPED, HEADS_PER_TOKEN = "image-7", 120
counts, lock = collections.Counter(), threading.Lock()


def layer():
    tags = [{"name": name, "from": {"name": f"source.test/payload@{digest}"}} for digest, name in IMAGES.items()]
    data, packed = json.dumps({"spec": {"tags": tags}}).encode(), io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        member = tarfile.TarInfo("release-manifests/image-references")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return gzip.compress(packed.getvalue())


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        if self.rfile.peek(1).startswith(b"\x16"):
            self.wfile.write(b"HTTP/1.0 400 Bad Request\r\n\r\n")
        else:
            self.count("connections")
            super().handle()

    def count(self, name):
        with lock:
            counts[name] += 1
            return counts[name]

    def answer(self, status, body=b"", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {**headers, "Content_Length": len(body)}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    def do_GET(self):
        token = f"token-{counts['heads'] // HEADS_PER_TOKEN}"
        if self.path == "/counts":
            self.answer(200, counts)
        elif self.path == "/storage":
            self.count("storage with a login" if self.headers["Authorization"] else "storage")
            self.answer(200, layer())
        elif self.path.startswith("/token"):
            self.count("tokens")
            self.answer(200, {"token": token})
        elif self.headers["Authorization"] != f"Bearer {token}":
            self.answer(401, WWW_Authenticate=f'Bearer realm="http://{self.headers["Host"]}/token"')
        else:
            self.serve(self.path.rpartition("/")[2])

    do_HEAD = do_GET

    def serve(self, name):
        if name.startswith("list?"):
            link = {} if "last=" in name else {"Link": '</v2/release/tags/list?last=a&n=1>; rel="next"'}
            self.answer(200, {"tags": ["4.16.3-x86_64-etcd"] if link else ["4.16.3-x86_64"]}, **link)
        elif "/blobs/" in self.path:
            self.count(f"blob {name}")
            self.answer(307, Location=f"http://{sys.argv[1]}:5001/storage")
        elif name not in IMAGES:
            sizes = {"base": 1000, "manifests": 1000, "huge": 2**30}
            self.answer(200, {"layers": [{"digest": digest, "size": size} for digest, size in sizes.items()]})
        elif IMAGES[name] == DROPPED:
            self.close_connection = True
        else:
            self.count("heads")
            self.answer(STATUSES.get(IMAGES[name], 200), Retry_After=0)

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    socketserver.ThreadingTCPServer.request_queue_size = 64
    for port in (5000, 5001):
        threading.Thread(target=socketserver.ThreadingTCPServer(("", port), Handler).serve_forever).start()
    print("serving", flush=True)
