from typing import Any

from rest_framework import serializers

from trackers.formats.registry import FORMATS
from ustrack_web.annotations.exchange.into_track import WAYS


class FormatSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()


class ExportSerializer(serializers.Serializer[Any]):
    to = serializers.ChoiceField(list(FORMATS), default="boxes", help_text="GOT-10k and LaSOT come as a zip.")


class ImportSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        max_length=20,
        help_text="The annotation and any files that go with it, or one zip.",
    )
    format = serializers.ChoiceField(list(FORMATS), required=False, help_text="By default it is detected.")
    track = serializers.CharField(required=False, help_text="An id or label, where the file has several.")
    first_frame = serializers.IntegerField(
        min_value=0, max_value=1, required=False, help_text="What the file calls the scan's first frame."
    )
    existing = serializers.ChoiceField(
        list(WAYS.items()), required=False, help_text="Needed where your track differs from the file."
    )
    revision = serializers.IntegerField(
        required=False, help_text="The revision that you saw. If it is not the latest: 409."
    )
    annotator = serializers.IntegerField(required=False, help_text="Refuse unless this is you.")


class ImportedSerializer(serializers.Serializer[Any]):
    """`visible`, `absent` and `unlabelled` count the file's frames, and `changed` the track's."""

    format = serializers.CharField()
    revision = serializers.IntegerField()
    changed = serializers.IntegerField()
    visible = serializers.IntegerField()
    absent = serializers.IntegerField()
    unlabelled = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())


class AnswerSerializer(serializers.Serializer[Any]):
    value = serializers.CharField()
    meaning = serializers.CharField()


class QuestionSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    field = serializers.CharField(required=False)
    choices = AnswerSerializer(many=True, required=False)
