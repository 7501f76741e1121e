"""Open-vocabulary detection with an OWL-ViT or OWLv2 model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForZeroShotObjectDetection, AutoTokenizer
from transformers.utils.constants import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD

from tampkit.errors import UsageError
from tampkit.robots.protocol import Array
from tampkit.vision.networks import DEVICE, as_input, pretrained


class Proposals(NamedTuple):
    """A box for each patch of a picture, before any name is put to it."""

    boxes: Array
    """Left, top, right and bottom, as shares of the picture's sides, (n, 4)."""
    features: torch.Tensor


class Detector:
    def __init__(self, name: str) -> None:
        self._model = pretrained(AutoModelForZeroShotObjectDetection, name).to(DEVICE)
        if (kind := self._model.config.model_type) not in ("owlvit", "owlv2"):
            raise UsageError(f"{name} is a {kind} model. The detector must be OWL-ViT or OWLv2.")
        self._tokenizer = pretrained(AutoTokenizer, name)
        self._queries: dict[str, torch.Tensor] = {}

    @torch.inference_mode()
    def propose(self, picture: NDArray[np.uint8]) -> Proposals:
        side = self._model.config.vision_config.image_size
        pixels = as_input(picture, (side, side), OPENAI_CLIP_MEAN, OPENAI_CLIP_STD)
        grid = self._model.image_embedder(pixels)[0]
        features = grid.flatten(1, 2)
        centres, sides = self._model.box_predictor(features, grid)[0].split(2, dim=1)
        boxes = torch.hstack([centres - sides / 2, centres + sides / 2]).clamp(0, 1)
        return Proposals(boxes.numpy(force=True), features)

    @torch.inference_mode()
    def scores(self, proposals: Proposals, names: Sequence[str]) -> Array:
        """How well each name fits each box, from 0 to 1, (boxes, names)."""
        queries = torch.stack([self._query(name) for name in names])
        logits = self._model.class_predictor(proposals.features, queries[None])[0]
        return logits[0].sigmoid().numpy(force=True)

    def _query(self, name: str) -> torch.Tensor:
        if name not in self._queries:
            tokens = self._tokenizer(f"a photo of a {name}", truncation=True, return_tensors="pt")
            found = self._model.base_model.get_text_features(**tokens.to(DEVICE))
            self._queries[name] = found.pooler_output[0]
        return self._queries[name]
