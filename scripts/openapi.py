"""Prints the server's OpenAPI description, without opening a workspace."""

import json

from tickmark.app.server import api

print(json.dumps(api().openapi()))
