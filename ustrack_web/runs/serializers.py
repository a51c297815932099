from typing import Any

import numpy as np
from django.db import transaction
from rest_framework import serializers

from trackers.contract import Floats
from trackers.running.runner import MAX_SEED
from ustrack_web.runs import entries
from ustrack_web.runs.access import visible_benchmarks
from ustrack_web.runs.benchmarks import create_benchmark
from ustrack_web.runs.choices import configurations_for
from ustrack_web.runs.models import Benchmark, Entry, Result, Run
from ustrack_web.runs.progress import count_runs
from ustrack_web.studies.access import visible_studies
from ustrack_web.studies.serializers import Visible

MOST_SEEDS = 20


class BenchmarkSerializer(serializers.ModelSerializer[Benchmark]):
    studies = Visible(rows=visible_studies, many=True, allow_empty=False)

    class Meta:
        model = Benchmark
        fields = ["id", "name", "studies", "structures", "owner", "created_at"]
        read_only_fields = ["owner"]

    def create(self, validated_data: dict[str, Any]) -> Benchmark:
        return create_benchmark(self.context["request"].user, **validated_data)


class EntrySerializer(serializers.ModelSerializer[Entry]):
    name = serializers.CharField(source="configuration.name")
    tracker = serializers.CharField(source="configuration.version.tracker")
    version = serializers.CharField(source="configuration.version.digest")
    parameters = serializers.DictField(source="configuration.parameters")
    seeds = serializers.ListField(child=serializers.IntegerField())
    runs = serializers.SerializerMethodField(help_text="How many runs have each status.")

    class Meta:
        model = Entry
        fields = ["id", "benchmark", "name", "tracker", "version", "parameters", "seeds", "owner", "runs"]

    def get_runs(self, entry: Entry) -> dict[str, int]:
        # Counting a whole list at once is several times as fast.
        if entry.pk not in self.context.get("counts", {}):
            self.context["counts"] = count_runs((self.parent and self.parent.instance) or [entry])
        counts: dict[str, int] = self.context["counts"][entry.pk]
        return counts


class NewEntriesSerializer(serializers.Serializer[list[Entry]]):
    benchmark = Visible(visible_benchmarks)
    trackers = serializers.ListField(
        child=serializers.CharField(),
        allow_empty=False,
        error_messages={"empty": "Choose at least one."},
        help_text="Installed ids; or `name@owner` for your latest version, `name@owner:VERSION` for another.",
    )
    preset = serializers.CharField(default="", allow_blank=True)
    parameters = serializers.DictField(
        default=dict, help_text="Those that differ from the defaults. A list of values enters each of them."
    )
    seeds = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=MAX_SEED),
        default=list,
        help_text="Default: 0, 1 and 2 for a tracker that uses randomness, and otherwise 0.",
        max_length=MOST_SEEDS,
    )

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> list[Entry]:
        owner = self.context["request"].user
        configurations = configurations_for(
            owner, validated_data["trackers"], validated_data["parameters"], validated_data["preset"]
        )
        return entries.enter(validated_data["benchmark"], configurations, owner, validated_data["seeds"])


class FilesSerializer(serializers.Serializer[dict[str, Any]]):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)
    paths = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        required=False,
        help_text="Each file's path within its folder, where there are subfolders.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        paths = attrs.get("paths") or [file.name for file in attrs["files"]]
        if len(paths) != len(attrs["files"]):
            raise serializers.ValidationError({"paths": "Give one for each file, or none."})
        return attrs | {"named_files": list(zip(paths, attrs["files"], strict=True))}


class ResultFilesSerializer(FilesSerializer):
    name = serializers.CharField(max_length=64, help_text="The tracker's name.")


class RunSerializer(serializers.ModelSerializer[Run]):
    name = serializers.CharField(source="configuration.name")

    class Meta:
        model = Run
        fields = ["id", "name", "target", "seed", "status", "progress", "attempts", "error"]


class ResultSerializer(serializers.ModelSerializer[Result]):
    boxes = serializers.SerializerMethodField(help_text="x, y, w, h for each frame; null where not visible.")
    confidences = serializers.SerializerMethodField()
    seconds = serializers.SerializerMethodField(help_text="For each frame; the start frame has `init`.")

    class Meta:
        model = Result
        fields = ["run", "boxes", "confidences", "seconds", "hardware", "peak_memory", "log"]

    def get_boxes(self, result: Result) -> list[list[float] | None]:
        return nan_as_none(result.load().boxes)

    def get_confidences(self, result: Result) -> list[float | None]:
        return nan_as_none(result.load().confidences)

    def get_seconds(self, result: Result) -> list[float | None]:
        return nan_as_none(result.load().seconds)


def nan_as_none(rows: Floats) -> list[Any]:
    return [row.tolist() if np.isfinite(row).all() else None for row in rows]
