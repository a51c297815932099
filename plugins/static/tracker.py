"""The baseline: the first box, on every frame."""

from trackers.contract import Floats, Image


class Static:
    def init(self, image: Image, box: Floats) -> None:
        self.box = box

    def update(self, image: Image) -> Floats:
        return self.box
