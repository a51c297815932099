ROUTES = []


def furnish(world):
    pass
