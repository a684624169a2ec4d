"""Write the comments of baz-scm/awesome-reviewers as GitHub lists them, one file for each repository.

    python benchmarks/review_comments.py AWESOME_REVIEWERS_CHECKOUT OUT [--scale N]

The collection's own grouping is dropped, and each file is in order of time. With --scale, OUT/scale-N.json has N
comments of all repositories together, for timing.
"""

import argparse
import json
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path


def as_github_lists(comment: dict, thread: dict) -> dict:
    repository, number, own = thread["repo_full_name"], thread["pr_number"], int(comment["comment_id"])
    first = int(thread["discussion_id"])
    login = comment["comment_author"] or ""
    return {
        "id": own,
        "pull_request_url": f"https://api.github.com/repos/{repository}/pulls/{number}",
        "html_url": f"https://github.com/{repository}/pull/{number}#discussion_r{own}",
        "user": {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"},
        "body": comment["comment_body"],
        "path": comment["pr_file"],
        "diff_hunk": comment["commented_code"],
        "created_at": comment["comment_created_at"],
        **({"in_reply_to_id": first} if own != first else {}),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--scale", type=int, action="append", default=[])
    args = parser.parse_args()
    repositories = defaultdict(dict)
    for file in sorted(args.checkout.glob("_reviewers/*.json")):
        for thread in json.loads(file.read_text(encoding="utf-8")):
            for comment in thread["discussion_comments"]:
                listed = as_github_lists(comment, thread)
                repositories[thread["repo_full_name"]][listed["id"]] = listed
    args.out.mkdir(parents=True, exist_ok=True)
    for name, comments in repositories.items():
        in_order = sorted(comments.values(), key=lambda comment: comment["created_at"])
        (args.out / f"{name.replace('/', '+')}.json").write_text(json.dumps(in_order), encoding="utf-8")
    every = [comment for comments in repositories.values() for comment in comments.values()]
    for size in args.scale:
        # The collection has about 41,000, so a larger set repeats some under new ids.
        scaled = [
            {**comment, "id": comment["id"] + index // len(every) * 10**11}
            for index, comment in enumerate(islice(cycle(every), size))
        ]
        (args.out / f"scale-{size}.json").write_text(json.dumps(scaled), encoding="utf-8")


if __name__ == "__main__":
    main()
