import time


class Slow:
    """Takes a few seconds over a short scan, which leaves time to interrupt it."""

    def init(self, image, box):
        self.box = box

    def update(self, image):
        time.sleep(0.15)
        return self.box
