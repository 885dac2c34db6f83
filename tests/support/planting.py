"""Secrets that each stand in one place, and the search for them."""

import base64
import hashlib
import json
import re
from urllib.parse import quote, quote_plus

_MARK = "SECRET"


def _in_base64(secret):
    """The letters that depend on the secret alone, for each of the three offsets that it may have in a longer text."""
    data = secret.encode()
    parts = (data[start:][: (len(data) - start) // 3 * 3] for start in range(3))
    return {base64.b64encode(part).decode() for part in parts}


def forms_of(secret):
    escaped = json.dumps(secret)[1:-1]
    return {secret, quote(secret, safe=""), quote_plus(secret), escaped, json.dumps(escaped)[1:-1], *_in_base64(secret)}


class Planted:
    def __init__(self):
        self.locations = {}  # by secret

    def add(self, location, secret):
        self.locations[secret] = location
        return secret

    def add_key(self, location, pem):
        """Later lines hold the public key, which certificates hold too."""
        self.add(location, pem.splitlines()[1])
        return pem

    def fill(self, location, text):
        """A new secret for each SECRET in the text. SECRET/SECRET is a password of which neither half may show."""
        lines = []
        for line in text.splitlines(keepends=True):
            first, *rest = re.split(rf"(?<![A-Z_]){_MARK}", line)
            for number, after in enumerate(rest, 1):
                # Short and in lower case, so that no rule hides it for looking like a key.
                secret = "z" + hashlib.sha256(str(len(self.locations)).encode()).hexdigest()[:13]
                first += self.add(f"{location}, secret {number} of: {line.strip()}", secret) + after
            lines.append(first)
        return "".join(lines)

    def leaks(self, outputs):
        """A line for each secret that shows, with its place and the names of the outputs."""
        lowered = {name: text.lower() for name, text in outputs.items()}
        found = []
        for secret, location in self.locations.items():
            forms = {form.lower() for form in forms_of(secret)}
            if names := [name for name, text in lowered.items() if any(form in text for form in forms)]:
                found.append(f"{location}\n    shows in {', '.join(names)}")
        return found
