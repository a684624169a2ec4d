"""A package's `meta.json`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from skillctl._core import records


@dataclass(frozen=True)
class Meta:
    name: str
    description: str
    version: int = 1
    origin: Mapping[str, Any] = field(default_factory=lambda: {"kind": "manual"})
    evidence: Mapping[str, str] = field(default_factory=dict)
    fix: str | None = None
    frontmatter: Mapping[str, Any] = field(default_factory=dict)
    format: int = 1


def load_meta(data: bytes, path: str) -> Meta:
    meta = Meta(**records.load(data, path, "meta").data)
    return replace(meta, version=int(meta.version))  # to JSON Schema, 2.0 is an integer


def dump_meta(meta: Meta) -> bytes:
    fields = {
        "format": meta.format,
        "name": meta.name,
        "version": meta.version,
        "description": meta.description,
        "origin": dict(meta.origin),
    }
    optional = {"fix": meta.fix, "frontmatter": dict(meta.frontmatter), "evidence": dict(sorted(meta.evidence.items()))}
    return records.dump_json(fields | {key: value for key, value in optional.items() if value})
