"""Training, models and results."""

from dataclasses import dataclass
from typing import Annotated, cast

from fastapi import Query
from pydantic import Field

from modiste.evaluation import Evaluation
from modiste.evaluation.options import EvaluationOptions
from modiste.intake.status import Status
from modiste.server import bodies
from modiste.server.routing import Routes
from modiste.server.service import Service
from modiste.settings import Settings
from modiste.shop import Shop
from modiste.store.answers import Outcome
from modiste.store.jobs import Job
from modiste.store.models import StoredModel
from modiste.training import TrainingReport

route = Routes("Back office", "admin", "office")


class TrainingJob(Job):
    result: TrainingReport | None = Field(None, description="Of the last one that succeeded.")


class EvaluationJob(Job):
    result: Evaluation | None = Field(None, description="Of the last one that succeeded.")


class Evaluate(bodies.Body, EvaluationOptions):
    model_config = bodies.examples({"models": ["ensemble", "popular"], "split": "time"})


class Train(bodies.Body, Settings):
    model_config = bodies.examples({}, {"model": "vbpr", "factors": 32})


class RollBack(bodies.Body):
    model_config = bodies.examples({}, {"version": 2})
    version: int | None = Field(None, description="By default, the one before the one that serves.")


@dataclass
class Models:
    models: list[StoredModel]
    loaded: Annotated[int | None, Field(description="What answers here: another than `serving` if that is damaged.")]


@dataclass
class Outcomes:
    days: int
    kinds: list[Outcome]


@route("GET /status")
def status(shop: Shop) -> Status:
    """What the shop holds, how old its model is, and what would improve it."""
    return shop.status()


@route("POST /training", status=202)
def train(service: Service, body: Train) -> TrainingJob:
    """Start training in another process. The settings hold for this training only."""
    return cast(TrainingJob, service.runner.start("training", body.model_dump(mode="json", exclude_unset=True)))


@route("GET /training")
def training(shop: Shop) -> TrainingJob:
    """The latest training, and how far it has come."""
    return cast(TrainingJob, shop.jobs.latest("training"))


@route("POST /evaluation", status=202)
def evaluate(service: Service, body: Evaluate) -> EvaluationJob:
    """Start comparing models on a split of the shop's own data, in another process."""
    Settings.of(**body.settings)
    return cast(EvaluationJob, service.runner.start("evaluation", body.model_dump(mode="json", exclude_unset=True)))


@route("GET /evaluation")
def evaluation(shop: Shop) -> EvaluationJob:
    """The latest evaluation, and how far it has come."""
    return cast(EvaluationJob, shop.jobs.latest("evaluation"))


@route("GET /models")
def models(shop: Shop) -> Models:
    """The stored models, the newest first."""
    return Models(shop.models(), shop.loaded_model())


@route("POST /rollback")
def roll_back(shop: Shop, body: RollBack) -> Models:
    """Serve another stored model."""
    shop.roll_back(version=body.version)
    return Models(shop.models(), shop.loaded_model())


@route("GET /outcomes")
def outcomes(shop: Shop, days: Annotated[int, Query(ge=1, le=3_650)] = 30) -> Outcomes:
    """For each kind of answer, how many were given in the last days, and the events that quoted one."""
    return Outcomes(days, shop.answers.outcomes(days=days))
