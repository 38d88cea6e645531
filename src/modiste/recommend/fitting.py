"""The models, by name."""

from modiste.recommend.base import Job
from modiste.recommend.cigar import Cigar
from modiste.recommend.factors.layout import layout_of
from modiste.recommend.factors.model import FactorModel
from modiste.recommend.factors.trainer import Trainer
from modiste.recommend.popular import Popular, popularity

AnyRecommender = FactorModel | Cigar | Popular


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
        case "cigar":
            return Cigar.fit(job)
        case _:
            return Trainer(layout_of("context" if name == "ensemble" else name, job.settings, job.content), job).fit()
