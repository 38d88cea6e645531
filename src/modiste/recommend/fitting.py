"""The models, by name."""

from modiste.recommend.base import Job
from modiste.recommend.cigar import Cigar
from modiste.recommend.ensemble.fitting import fit_ensemble
from modiste.recommend.ensemble.model import Ensemble
from modiste.recommend.factors.layout import layout_of
from modiste.recommend.factors.model import FactorModel
from modiste.recommend.factors.trainer import fit_factors
from modiste.recommend.popular import Popular, popularity
from modiste.recommend.walker import Walker

AnyRecommender = Ensemble | FactorModel | Cigar | Walker | Popular


def fit_recommender(job: Job) -> AnyRecommender:
    name = job.settings.model
    if not (job.trails.weights > 0).any():
        job.notes.append(
            "There are no events, so recommendations go by likeness. Import sales or views to learn tastes."
        )
        name = "popular"
    if name == "vbpr" and not job.content.photos.shape[1]:
        job.notes.append("vbpr ran without photos, which makes it bpr-mf.")
    match name:
        case "popular":
            return Popular(popularity(job.trails, job.item_count))
        case "graph":
            return Walker.fit(job)
        case "cigar":
            return Cigar.fit(job)
        case "ensemble":
            return fit_ensemble(job)
        case _:
            return fit_factors(layout_of(name, job.settings, job.content), job).indexed(job.trails)
