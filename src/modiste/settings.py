"""A setting comes from the argument, else the environment, else the shop, else its default."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from modiste.checked import Checked

ModelName = Literal["ensemble", "context", "fossil", "fpmc", "vbpr", "bpr-mf", "cigar", "graph", "popular"]
Term = Literal["bias", "history", "transitions", "visual", "attributes"]


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


class Settings(Checked):
    model: ModelName = Field("ensemble", description="The next-item model.")
    compatibility: Literal["learnt", "style-distance"] = Field("learnt", description="The outfit model.")
    photo_encoder: str | None = Field(None, description="A hub name, a folder or 'builtin'.")
    device: str | None = Field(None, description="Where photos are encoded, such as 'cpu' or 'cuda:0'.")
    threads: int | None = Field(None, ge=1, description="Cores to use. All of them by default.")
    seed: int = Field(0, ge=0, lt=2**31, description="The same data, settings and seed give the same model.")

    factors: int = Field(64, ge=1, le=1024, description="The length of a latent vector.")
    lags: int = Field(2, ge=1, le=10, description="The Markov order L: how many recent baskets have a weight each.")
    alpha: float = Field(0.7, ge=0, le=1, description="A history counts for its length to the power of -alpha.")
    negatives: int = Field(8, ge=1, le=256, description="Items that each event is compared with, in each epoch.")
    learning_rate: float = Field(0.05, gt=0, le=10, description="The step size before Adagrad scales it.")
    regularisation: float = Field(0.05, ge=0, le=10, description="The weight of the L2 penalty.")
    dropout: float = Field(0.2, ge=0, lt=1, description="The share of a query vector that is hidden while learning.")
    epochs: int = Field(60, ge=1, le=10_000, description="The most passes over the events; validation stops sooner.")
    without: Annotated[tuple[Term, ...], BeforeValidator(_split)] = Field(
        (), description="Terms of the score to leave out, for an ablation."
    )

    diversity: float = Field(0, ge=0, le=1, description="How far a list trades relevance for variety.")
    new_share: float = Field(0.1, ge=0, le=0.5, description="The share of a list kept for items with no events yet.")

    chat_language: Literal["en", "ko"] = Field("en", description="The stylist's language until the shopper writes.")
    delivery_answer: str | None = Field(None, max_length=2_000, description="What the stylist says about delivery.")
    returns_answer: str | None = Field(None, max_length=2_000, description="What the stylist says about returns.")
    delivery_answer_ko: str | None = Field(None, max_length=2_000, description="The same about delivery, in Korean.")
    returns_answer_ko: str | None = Field(None, max_length=2_000, description="The same about returns, in Korean.")
    llm_url: str | None = Field(
        None, pattern=r"^https?://[^\s@?#]+$", description="An OpenAI-compatible address, up to /v1, for the stylist."
    )
    llm_model: str = Field("default", description="The name of the language model at that address.")
    llm_timeout: float = Field(4, gt=0, le=60, description="The most seconds to wait for each of its answers.")


# The settings that a next-item model depends on.
LEARNING = (
    "model",
    "seed",
    "factors",
    "lags",
    "alpha",
    "negatives",
    "learning_rate",
    "regularisation",
    "dropout",
    "epochs",
    "without",
)


def resolve_settings(stored: Mapping[str, Any], arguments: Mapping[str, Any] | None = None) -> Settings:
    environment = {name: os.environ.get(f"MODISTE_{name.upper()}") or None for name in Settings.model_fields}
    layers = (stored, environment, arguments or {})
    return Settings.of(**{name: value for layer in layers for name, value in layer.items() if value is not None})
