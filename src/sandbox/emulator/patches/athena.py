"""Workgroups and saved queries."""

from moto.athena.models import AthenaBackend
from moto.athena.responses import AthenaResponse

from patching import Fields, Method, adds, overrides


@adds(AthenaResponse)
def delete_named_query(self: AthenaResponse) -> str:
    """Deleting a saved query, which is also how the provider changes one."""
    self.athena_backend.named_queries.pop(self._get_param("NamedQueryId"), None)
    return "{}"


@overrides(AthenaBackend)
def list_tags_for_resource(self: AthenaBackend, original: Method, arn: str) -> Fields | None:
    """A workgroup without tags, which moto takes for one that doesn't exist."""
    exists = any(group.arn == arn for group in self.work_groups.values())
    tags: Fields | None = original(self, arn)
    return tags or ({"Tags": []} if exists else None)
