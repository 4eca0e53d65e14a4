from dataclasses import dataclass, fields, is_dataclass

import pytest

from fdrcore import Study
from fdrcore.saved.records import Field, NewerFileError, Packer, Record, Unpacker
from fdrcore.studies.journal import CONDITIONS, REPLICATE, RUN
from fdrcore.views.export.saving import RECORDS


@dataclass
class Renamed:
    size: int
    twice: int = 0
    mode: str = "new"


@pytest.mark.parametrize("record", [*RECORDS, RUN, REPLICATE], ids=lambda record: record.key)
def test_every_field_of_a_saved_class_is_in_the_schema(record):
    names = (
        [each.name for each in fields(record.kind) if each.init] if is_dataclass(record.kind) else record.kind._fields
    )
    assert sorted(each.name for each in record.fields) == sorted(names)


def test_every_condition_of_a_study_is_in_its_journal():
    assert set(Study(networks=["asia"]).conditions) == set(CONDITIONS)


def test_a_file_outlives_new_names_and_new_fields():
    added = Field("twice", absent=lambda saved: 2 * saved["count"]), Field("mode", absent="old")
    records = [Record("thing", Renamed, Field("count", "size"), *added)]
    assert Unpacker(records).unpack({"thing": {"count": 3}}) == Renamed(3, 6, "old")
    assert Packer(records).pack(Renamed(3)) == {"thing": {"count": 3, "twice": 0, "mode": "new"}}


@pytest.mark.parametrize("packed", [{"note": {"column": "a", "text": "b", "colour": "red"}}, {"unheard_of": {}}])
def test_what_a_later_release_added_is_not_dropped_in_silence(packed):
    with pytest.raises(NewerFileError):
        Unpacker(RECORDS).unpack(packed)


def test_a_class_outside_the_schema_is_not_saved_as_text():
    with pytest.raises(TypeError, match="Renamed has no Record"):
        Packer(RECORDS).pack((Renamed(1),))
