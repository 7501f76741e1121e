"""Masks from boxes, with SAM 2.1."""

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import Sam2Config, Sam2Model
from transformers.utils import logging
from transformers.utils.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD

from tampkit.robots.protocol import Array
from tampkit.vision.networks import DEVICE, as_input, pretrained

SIDE = 512
"""Half what it was trained at, for a quarter of the work. The camera has fewer pixels still."""


class Masker:
    def __init__(self, name: str) -> None:
        logging.set_verbosity_error()  # It warns that the checkpoint also has a part for videos.
        config = pretrained(Sam2Config, name)
        config.prompt_encoder_config.image_size = SIDE
        config.vision_config.backbone_feature_sizes = [[SIDE // n] * 2 for n in (4, 8, 16)]
        self._model = pretrained(Sam2Model, name, config=config).to(DEVICE)

    @torch.inference_mode()
    def embed(self, picture: NDArray[np.uint8]) -> list[torch.Tensor]:
        pixels = as_input(picture, (SIDE, SIDE), IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD)
        return self._model.get_image_embeddings(pixels)

    @torch.inference_mode()
    def masks(
        self, embedded: list[torch.Tensor], boxes: Array, size: tuple[int, ...]
    ) -> NDArray[np.bool_]:
        """What fills each of `boxes`, which are as in `Proposals`, (boxes, *size)."""
        corners = torch.tensor(SIDE * boxes[None], dtype=torch.float32, device=DEVICE)
        found = self._model(image_embeddings=embedded, input_boxes=corners, multimask_output=False)
        logits = torch.nn.functional.interpolate(found.pred_masks[0], size, mode="bilinear")
        return (logits[:, 0] > 0).numpy(force=True)
