"""Whether a picture shows anything new, which costs a hundredth of asking a network."""

import cv2
import numpy as np

from attention_ros.scene import Array

_WORKING_PX = 192
_NOISE_LEVELS = 12
_FEWEST_PIXELS = 12
_MARGIN_PX = 4


class Thumbnail:
    """The picture in grey, `shrink` times its size."""

    def __init__(self, bgr: Array) -> None:
        self.shrink = _WORKING_PX / max(bgr.shape[:2])
        size = max(round(bgr.shape[1] * self.shrink), 1), max(round(bgr.shape[0] * self.shrink), 1)
        doubled = cv2.cvtColor(cv2.resize(bgr, (2 * size[0], 2 * size[1])), cv2.COLOR_BGR2GRAY)
        self.grey = cv2.resize(doubled, size, interpolation=cv2.INTER_AREA)

    def outside(self, xyxy: Array) -> Array:
        """A mask that is 255 except on and just around these boxes of the source picture."""
        mask = np.full_like(self.grey, 255)
        for x1, y1, x2, y2 in np.maximum(xyxy * self.shrink + _MARGIN_PX * np.array([-1, -1, 1, 1]), 0).astype(int):
            mask[y1:y2, x1:x2] = 0
        return mask

    def fits(self, other: "Thumbnail") -> bool:
        """Whether both are of pictures of one size."""
        return other.grey.shape == self.grey.shape and other.shrink == self.shrink

    def differs(self, earlier: "Thumbnail", except_xyxy: Array, share: float = 0) -> bool:
        """Whether more than that share of the picture has changed, outside those boxes."""
        if not self.fits(earlier):
            return True
        difference = cv2.absdiff(self.grey, earlier.grey) & self.outside(except_xyxy)
        return bool(np.count_nonzero(difference > _NOISE_LEVELS) >= max(_FEWEST_PIXELS, share * difference.size))
