"""A program that sends the requests on its input to the lab's API server, once that is ready."""

import json
import ssl
import sys
import time
from http.client import HTTPSConnection

folder = sys.argv[1]
context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
context.load_verify_locations(f"{folder}/ca.crt")
context.load_cert_chain(f"{folder}/admin.pem")
link = HTTPSConnection("127.0.0.1", 6443, context=context)
deadline = time.monotonic() + 120

for method, path, body, user in json.load(sys.stdin):
    headers = {"Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json"}
    headers |= {"Impersonate-User": user, "Impersonate-Group": "system:masters"} if user else {}
    while True:
        link.request(method, path, body and json.dumps(body), headers)
        response = link.getresponse()
        text = response.read()
        if response.status < 300:
            break
        if method != "GET" or time.monotonic() > deadline:
            sys.exit(f"{method} {path}: {response.status} {text}")
        time.sleep(0.2)
