"""What looks like this?"""

import numpy as np

from modiste.answers import Answer, Pick
from modiste.content import Content
from modiste.engine.filtering import allowed_by
from modiste.engine.listing import display_for, listed
from modiste.engine.recommending import taste
from modiste.engine.view import View
from modiste.errors import NotReadyError
from modiste.events import NO_TRAIL
from modiste.images import Photo, open_photo
from modiste.model.photo_vectors import SUPPLIED, photo_encoder
from modiste.recommend.base import Query
from modiste.recommend.likeness import likeness_to
from modiste.requests import SimilarRequest

SAME_KIND = 0.1  # added for the same slot, and again for the same audience


def similar(view: View, request: SimilarRequest) -> Answer[Pick]:
    content, traits, twins = view.model.content, view.model.traits, view.state.catalog.twins
    allowed, scores, note = allowed_by(view, request), np.zeros(len(content), np.float32), None
    reasons = []
    if request.item is not None:
        given = view.state.stock.numbers([request.item])
        allowed = allowed.narrowed("being the item itself", twins != twins[given])
        if (likeness := likeness_to(content.take(given), content)).any():
            same = (traits.slot == traits.slot[given]).astype(np.float32) + (traits.audience == traits.audience[given])
            scores += likeness + SAME_KIND * same
        else:
            scores += taste(view, Query(NO_TRAIL.then_viewed(given, view.model.sales.last_day)))
            note = "This item has no words or photo, so these are what its shoppers also chose."
        reasons.append(f"{'chosen by shoppers of' if note else 'similar to'} {view.name(int(given[0]))}")
    if request.photo is not None:
        scores += likeness_to(photo_content(view, request.photo), content)
        reasons.append("looks like the photo")
    return listed(view, request, scores, allowed, display_for(view, request), lambda _: ", ".join(reasons), note)


def photo_content(view: View, photo: Photo) -> Content:
    source = view.model.photo_source
    if source is None or source == SUPPLIED:
        raise NotReadyError("A search by photo needs a model that has seen photos. Import some, and train again.")
    encoder = photo_encoder(source, view.settings.device)
    return view.model.encoder.encode_photo(encoder.encode([open_photo(photo, side=encoder.side)])[0])
