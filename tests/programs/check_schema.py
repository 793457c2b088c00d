"""Usage: check_schema.py SCHEMA RECORDS. Fails on the first record that does not fit."""

import json
import sys
from pathlib import Path

import jsonschema

schema = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
for line in Path(sys.argv[2]).read_text(encoding="utf-8").splitlines():
    jsonschema.validate(json.loads(line), schema)
