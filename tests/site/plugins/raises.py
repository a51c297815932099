class Raises:
    def init(self, image, box):
        print("<b>starting</b>\0")

    def update(self, image):
        raise RuntimeError("lost the nerve")
