"""Fake secrets and logs, put together at run time so that no file of ours holds one."""

import json

RANDOM = "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cD0fG2hJ4"
TOKEN = "ghp" + "_" + RANDOM
NPM_TOKEN = "npm" + "_" + RANDOM.lower()  # only the scanner knows this shape
PASSWORD = "Tr0ub4" + "dor&3x"
DATABASE_URL = "postgres://app:" + "s3cr3tPw9x" + "@db.internal:5432/shop"
CLAUDE_LOG = "\n".join(
    json.dumps(line)
    for line in (
        {"type": "summary", "summary": "Timeouts"},
        {"parentUuid": None, "sessionId": "s", "type": "user", "message": {"role": "user", "content": "Add one"}},
    )
)
