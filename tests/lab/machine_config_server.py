"""Answers as pkg/server of openshift/machine-config-operator does. Its arguments are a PEM file and a secret."""

import json
import re
import ssl
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        with Path("/run/requests").open("a") as log:
            print(self.path, self.headers["Accept"], file=log)
        asked = re.search(r"version=([\d.]+)", self.headers["Accept"] or "")
        version = min(asked[1], "3.4.0") if asked and asked[1] >= "3" else "2.2.0"
        status = 400 if version == "3.0.0" else 200 if self.path == "/config/worker" else 500
        head = {"proxy": {"httpProxy": f"http://user:{sys.argv[2]}@proxy.example.test"}, "version": version}
        files = [{"path": "/var/lib/kubelet/config.json", "contents": {"source": f"data:,{sys.argv[2]}"}}] * 500
        body = json.dumps({"ignition": head, "storage": {"files": files}}).encode() * (status == 200)
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(sys.argv[1])
    server = ThreadingHTTPServer(("", 22623), Handler)
    server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    server.serve_forever()
