"""An experiment's results, as a scene keeps them."""

from dataclasses import dataclass, field

FormState = dict[str, str | int | bool]


@dataclass(frozen=True)
class Details:
    """What an experiment's CSV does not say."""

    title: str = ""
    size: int = 0  # trials in the whole plan
    form: FormState = field(default_factory=dict, hash=False)
    subject: str = ""  # the key of its first problem, since the form may only say "the current one"
    file: str = ""  # the name of the CSV, if it was opened from elsewhere


@dataclass(frozen=True)
class Experiment:
    csv: str = field(repr=False)
    details: Details = Details()
