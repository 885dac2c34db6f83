"""Reads a list or mapping from a string, the way the installer's Ansible converts it.

Sample input::

    [{'name': 'htpasswd_auth', 'login': true,
      'kind': 'HTPasswdPasswordIdentityProvider'}]
"""

from __future__ import annotations

import ast
import json
import warnings
from typing import Any

_JSON_WORDS = {"true": True, "false": False, "null": None}


class _JsonWords(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_JSON_WORDS[node.id]) if node.id in _JSON_WORDS else node


def read_structure(text: str) -> tuple[Any, str]:
    """The value and its form, "json" or "python". Raises ValueError with a reason that does not quote the text."""
    try:
        return json.loads(text), "json"
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a warning would print the text
            return ast.literal_eval(_JsonWords().visit(ast.parse(text.strip(), mode="eval"))), "python"
    except SyntaxError as error:
        problem = error.msg.partition(" (")[0]
        raise ValueError(f"{problem.rstrip('.')}, at about character {error.offset} of the value") from None
    except (ValueError, TypeError, RecursionError, MemoryError):
        raise ValueError("it contains a word without quotes") from None
