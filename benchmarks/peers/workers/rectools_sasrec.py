"""RecTools' SASRec, with the words of items' attributes as categorical features."""

import numpy as np
import pandas as pd
import torch
from protocol import Run, serve
from pytorch_lightning import Callback, Trainer, seed_everything
from rectools.dataset import Dataset
from rectools.models import SASRecModel


def dataset_of(run: Run) -> Dataset:
    order = pd.to_datetime(np.arange(len(run.items)), unit="s")
    events = pd.DataFrame({"user_id": run.shoppers, "item_id": run.items, "weight": 1.0, "datetime": order})
    words = run.words[run.met].tocoo()
    if not words.nnz:
        return Dataset.construct(events)
    features = pd.DataFrame({"id": words.row, "feature": "word", "value": words.col})
    return Dataset.construct(events, item_features_df=features, cat_item_features=["word"])


def train(run: Run) -> None:
    torch.set_num_threads(run.threads)
    seed_everything(0)
    dataset = dataset_of(run)

    def vectors() -> tuple[np.ndarray, np.ndarray]:
        """RecTools' public `recommend` gives lists, and AUC needs every score."""
        preparator = model.data_preparator
        asked = preparator.transform_dataset_u2i(dataset, run.asked)
        loader = preparator.get_dataloader_recommend(asked, 256)
        shoppers, items = model.lightning_model._get_user_item_embeddings(loader, None)
        model.lightning_model.train()
        shoppers = pd.DataFrame(shoppers.numpy(), asked.user_id_map.external_ids)
        items = pd.DataFrame(items.cpu().numpy(), preparator.item_id_map.external_ids)
        return (
            shoppers.reindex(run.asked, fill_value=0).to_numpy(),
            run.for_all_items(items.reindex(range(len(run.met)), fill_value=0).to_numpy()),
        )

    class Reporter(Callback):
        def on_train_batch_end(self, trainer: Trainer, *_: object) -> None:
            run.report(vectors, epoch_ends=trainer.is_last_batch)

    def trainer() -> Trainer:
        quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
        return Trainer(max_epochs=run.epochs, devices=1, callbacks=[Reporter()], **quiet)

    model = SASRecModel(get_trainer_func=trainer, **run.settings)
    model.fit(dataset)


serve(train)
