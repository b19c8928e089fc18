"""An experiment in a document: its details, and its CSV as the base64 of zlib."""

import zlib
from dataclasses import asdict

import msgspec

from linkviz.document.experiment import Details, Experiment, FormState
from linkviz.formats.sweep_file import parse_sweep
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError


class SavedExperiment(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    title: str = ""
    size: int = 0
    form: FormState = {}
    subject: str = ""
    file: str = ""
    csv: bytes


def packed(experiment: Experiment) -> SavedExperiment:
    return SavedExperiment(**asdict(experiment.details), csv=zlib.compress(experiment.csv.encode()))


def unpacked(saved: tuple[SavedExperiment, ...]) -> list[Experiment]:
    """All of them together inflate to no more than a file may."""
    experiments, room = [], limits.FILE_BYTES
    for number, one in enumerate(saved, start=1):
        details, inflater = msgspec.structs.asdict(one), zlib.decompressobj()
        try:
            data = inflater.decompress(details.pop("csv"), room + 1)
            text = data.decode()
        except (UnicodeError, zlib.error) as error:
            raise InputError(f"Experiment {number} is damaged ({error}).") from error
        if (room := room - len(data)) < 0 or not inflater.eof:
            raise InputError(f"Experiment {number} is cut short, or larger than a file may be.")
        parse_sweep(text, f"Experiment {number}")
        experiments.append(Experiment(text, Details(**details)))
    return experiments
