"""The keys of CloudFront's key value stores, which have an API of their own."""

import json
from dataclasses import dataclass, field

from werkzeug.wrappers import Request, Response

from cloudfront.api import CloudFront
from cloudfront.resources import new_id

PREFIX = "/key-value-stores/"
MOST_AT_ONCE = 50

type Changes = dict[str, list[dict[str, str]]]


@dataclass
class Store:
    values: dict[str, str] = field(default_factory=dict)
    etag: str = field(default_factory=new_id)

    def totals(self) -> dict[str, int]:
        size = sum(len((key + value).encode()) for key, value in self.values.items())
        return {"ItemCount": len(self.values), "TotalSizeInBytes": size}


def reply(document: object, store: Store) -> Response:
    return Response(json.dumps(document), 200, {"ETag": store.etag}, mimetype="application/json")


def refusal(status: int, code: str, message: str) -> Response:
    body = json.dumps({"Message": message})
    return Response(body, status, {"X-Amzn-ErrorType": code}, mimetype="application/json")


class Keys:
    def __init__(self, cloudfront: CloudFront) -> None:
        self.cloudfront = cloudfront
        self.stores: dict[str, Store] = {}

    def find(self, arn: str) -> Store | None:
        exists = any(one.arn == arn for one in self.cloudfront.resources.values())
        return self.stores.setdefault(arn, Store()) if exists else None

    def answer(self, request: Request) -> Response:
        if not request.headers.get("Authorization", "").startswith("AWS4-ECDSA-P256-SHA256 "):
            return refusal(403, "AccessDeniedException", "This API takes only SigV4A")
        arn, keys, rest = request.path.removeprefix(PREFIX).partition("/keys")
        key = rest.removeprefix("/")
        store = self.find(arn)
        if store is None:
            return refusal(404, "ResourceNotFoundException", f"There is no {arn}")
        match request.method, bool(keys), bool(key):
            case "GET", False, False:
                return reply({"KvsARN": arn, **store.totals()}, store)
            case "GET", True, False:
                return self.page(store, request)
            case "POST", True, False:
                return self.update(store, request, json.loads(request.get_data()))
            case "GET", True, True if key in store.values:
                return reply({"Key": key, "Value": store.values[key], **store.totals()}, store)
            case "GET", True, True:
                return refusal(404, "ResourceNotFoundException", f"There is no key {key}")
            case "PUT", True, True:
                put = {"Key": key, **json.loads(request.get_data())}
                return self.update(store, request, {"Puts": [put]})
            case "DELETE", True, True:
                return self.update(store, request, {"Deletes": [{"Key": key}]})
        raise NotImplementedError

    def page(self, store: Store, request: Request) -> Response:
        start = int(request.args.get("NextToken", 0))
        end = start + min(int(request.args.get("MaxResults", 10)), MOST_AT_ONCE)
        items = [{"Key": key, "Value": value} for key, value in store.values.items()]
        more = {"NextToken": str(end)} if end < len(items) else {}
        return reply({"Items": items[start:end], **more}, store)

    def update(self, store: Store, request: Request, changes: Changes) -> Response:
        puts, deletes = changes.get("Puts", []), changes.get("Deletes", [])
        if request.headers.get("If-Match") != store.etag:
            return refusal(400, "ValidationException", "Pre-Condition failed during update")
        if len(puts) + len(deletes) > MOST_AT_ONCE:
            return refusal(400, "ValidationException", "Too many changes")
        for one in deletes:
            store.values.pop(one["Key"], None)
        store.values |= {one["Key"]: one["Value"] for one in puts}
        store.etag = new_id()
        return reply(store.totals(), store)
