"""A program that keeps the lab's API server busy with one request of a user, so that the user's others get 429."""

import signal
import ssl
import sys
import time
from http.client import HTTPSConnection

folder, token = sys.argv[1:]
context = ssl.create_default_context(cafile=f"{folder}/ca.crt")
context.verify_flags &= ~ssl.VERIFY_X509_STRICT
login = {"Authorization": f"Bearer {token}"}
unfinished = {**login, "Content-Type": "application/json", "Content-Length": "2", "Expect": "100-continue"}

while True:  # until the flow schema is in force
    held, other = (HTTPSConnection("127.0.0.1", 6443, context=context) for _ in range(2))
    held.request("POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", headers=unfinished)
    if b" 100 " in held.sock.recv(100):  # the server asks for the body once the request has a seat
        other.request("GET", "/api/v1/nodes", headers=login)
        if other.getresponse().status == 429:
            print("the seat is taken", flush=True)
            signal.pause()
    held.close()
    other.close()
    time.sleep(0.2)
