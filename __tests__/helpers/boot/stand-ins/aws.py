#!/usr/bin/python3
"""Stands in for the AWS CLI. Buckets, parameters and lifecycle results are files below /lab."""

import argparse
import json
import shutil
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

LAB = Path("/lab")
OPTIONS = ["region", "query", "output", "name", "content-type", "cache-control", "instance-id"]
OPTIONS += ["auto-scaling-group-name", "lifecycle-hook-name", "lifecycle-action-result"]
OPTIONS += ["cli-connect-timeout", "cli-read-timeout", "bucket", "prefix", "key", "body"]
OPTIONS += ["if-none-match"]
FLAGS = ["recursive", "only-show-errors", "with-decryption"]


def local(place: str) -> Path:
    return LAB / "s3" / place.removeprefix("s3://") if place.startswith("s3://") else Path(place)


def copy(source: str, target: str, *, recursive: bool) -> None:
    if recursive:
        # S3 has no modes, and a prefix without objects is no error.
        for file in filter(Path.is_file, local(source).rglob("*")):
            destination = local(target) / file.relative_to(local(source))
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, destination)
        return
    content = sys.stdin.buffer.read() if source == "-" else local(source).read_bytes()
    if target == "-":
        sys.stdout.buffer.write(content)
    else:
        local(target).write_bytes(content)


def create(target: Path, content: bytes) -> None:
    """As in S3, the object appears whole, and only the first writer succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=LAB / "s3", buffering=0) as upload:
        upload.write(content)
        try:
            target.hardlink_to(upload.name)
        except FileExistsError:
            sys.exit("An error occurred (PreconditionFailed) when calling the PutObject operation")


def list_objects(bucket: Path, prefix: str) -> None:
    contents = [
        {
            "Key": str(file.relative_to(bucket)),
            "Size": file.stat().st_size,
            "LastModified": datetime.fromtimestamp(file.stat().st_mtime, UTC).isoformat(),
        }
        for file in filter(Path.is_file, (bucket / prefix).rglob("*"))
    ]
    print(json.dumps({"Contents": contents} if contents else {}))


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("words", nargs="+")
    for option in OPTIONS:
        parser.add_argument(f"--{option}")
    for flag in FLAGS:
        parser.add_argument(f"--{flag}", action="store_true")
    args = parser.parse_intermixed_args()

    match args.words:
        case ["s3", "cp", source, target]:
            copy(source, target, recursive=args.recursive)
        case ["s3", "rm", target]:
            local(target).unlink(missing_ok=True)
        case ["s3api", "list-objects-v2"]:
            list_objects(local(f"s3://{args.bucket}"), args.prefix)
        case ["s3api", "put-object"] if args.if_none_match == "*":
            create(local(f"s3://{args.bucket}/{args.key}"), Path(args.body).read_bytes())
        case ["ssm", "get-parameter"] if args.with_decryption and args.query == "Parameter.Value":
            print((LAB / "ssm" / args.name.lstrip("/")).read_text())
        case ["autoscaling", "complete-lifecycle-action"]:
            hook = f"{args.auto_scaling_group_name} {args.lifecycle_hook_name}"
            with (LAB / "lifecycle" / args.instance_id).open("a") as results:
                print(hook, args.lifecycle_action_result, file=results)
        case _:
            sys.exit(f"The AWS CLI's stand-in cannot do this: {sys.argv[1:]}")


if __name__ == "__main__":
    main()
