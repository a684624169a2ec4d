"""A small library: three deployment skills that share a routine, and skills that share nothing."""

ROUTINE = """\
## Prerequisites

- You must be signed in to the cluster, and the release of {service} must have been approved by a reviewer.
- Never deploy while an incident is open.

## Roll out

Apply the manifest of {service}, and keep watching until every replica has restarted and reports that it is ready:

```sh
kubectl apply -f deploy/{service}.yaml
kubectl rollout status deployment/{service} --timeout {seconds}s
```

## Verify

Confirm that the health endpoint of {service} answers, and that the error rate has not risen since the rollout began.

## Troubleshooting

If the rollout stalls, undo it, collect the events of the namespace and attach them to the ticket before trying again.

## Output

Report the version that is now live, how long the rollout took, and a link to the dashboard, in `rollout.md`.
"""

OWN = {
    "orders": "Baskets are kept in Redis, so shoppers notice nothing while replicas restart.",
    "billing": "Invoices are drafted at midnight; ledgers reconcile against the bank statement afterwards.",
    "search": "Synonyms live beside the analyzer, whose warm-up takes several minutes of slow queries.",
    "mailer": "Bounced newsletters queue up in a spool directory which survives restarts.",
}

CSV = """\
---
name: clean-csv
description: Cleans CSV files. Use to normalize headers, remove duplicate rows or build pivot tables.
---

# Clean CSV

## Prerequisites

Never overwrite the original spreadsheet.

## Normalize headers

Run this to make the headers lower case:

```python
frame.columns = [column.strip().lower() for column in frame.columns]

frame.to_csv("normalized.csv")
```

## Build a pivot table

Run this to aggregate revenue by region:

```python
frame.pivot_table(index="region", values="revenue")
```

## Verification

Check that the row count equals that of the original.
"""

PHOTOS = """\
---
name: resize-photos
description: Resizes photos into thumbnails with ImageMagick.
---

## Steps

1. Run `scripts/shrink.sh` on each photo to make its thumbnail.
2. Keep the aspect ratio.
"""


def deployer(service, seconds=60, routine=ROUTINE):
    head = f"---\nname: deploy-{service}\ndescription: Deploys the {service} service. {OWN[service]}\n---\n\n"
    return f"{head}# About\n\n{OWN[service]}\n\n{routine.format(service=service, seconds=seconds)}"


def sample_files(under=""):
    services = {"orders": 60, "billing": 90, "search": 300}
    skills = {f"deploy-{service}": deployer(service, seconds) for service, seconds in services.items()}
    skills |= {"clean-csv": CSV, "resize-photos": PHOTOS}
    return {f"{under}{name}/SKILL.md": text for name, text in skills.items()}


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def read(root):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("SKILL.md")}
