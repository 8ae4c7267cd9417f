"""What every part of the schema shares, with the limits on what a config may ask for."""

from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from fgsm_repro.errors import suggestion

MOST_SEEDS = 1000
MOST_EPS = 1_000_000
MOST_BATCH = 1_000_000

Count = Annotated[int, Field(ge=1, le=10_000_000, strict=True)]
Index = Annotated[int, Field(ge=0, le=2**31, strict=True)]
Positive = Annotated[float, Field(gt=0, le=3e38, strict=True)]
NonNegative = Annotated[float, Field(ge=0, le=3e38, strict=True)]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Number = Annotated[float, Field(ge=-3e38, le=3e38)]
Eps = Annotated[float, Field(ge=0, le=MOST_EPS, strict=True)]
Seeds = Annotated[int, Field(ge=1, le=MOST_SEEDS, strict=True)]
Steps = Annotated[int, Field(ge=1, le=100_000, strict=True)]
BatchSize = Annotated[int, Field(ge=1, le=MOST_BATCH, strict=True)]
Side = Annotated[int, Field(ge=1, le=8192, strict=True)]
# Some names become the names of files.
FileName = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$", max_length=100)]
Text = Annotated[str, Field(coerce_numbers_to_str=True)]


def as_list(given: Any) -> Any:
    """Let one value stand for a list of one."""
    return list(given) if isinstance(given, list | tuple) else [given]


def _without_repeats(given: Any) -> Any:
    return list({repr(value): value for value in as_list(given)}.values())


SEVERAL = (BeforeValidator(_without_repeats), Field(min_length=1, max_length=1000))
Names = Annotated[list[str], *SEVERAL]
EpsList = Annotated[list[Eps], *SEVERAL]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _keys_are_known(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {suggestion(str(key), cls.model_fields)}")
        return given
