"""What users can read from a site, for comparing one site with another."""

import hashlib


def contents_of(client):
    """The frames, tracks, references, runs and leaderboards, as the API gives them."""

    def listed(kind):
        return client.get(f"/api/{kind}/")["results"]

    def pixels(scan):
        frames = (f"/api/scans/{scan['id']}/frames/{index}/" for index in range(scan["frames"]))
        return hashlib.sha256(b"".join(client.fetch(frame) for frame in frames)).hexdigest()

    kinds = ["studies", "patients", "scans", "targets", "benchmarks", "entries", "runs", "users"]
    kinds += ["submissions"]
    found = {kind: listed(kind) for kind in kinds}
    found["frames"] = [pixels(scan) for scan in found["scans"]]
    for kind in ["tracks", "references", "snapshots"]:
        found[kind] = [client.get(f"/api/{kind}/{row['id']}/") for row in listed(kind)]
    found["boxes"] = [client.get(f"/api/runs/{run['id']}/result/")["boxes"] for run in found["runs"]]
    found["leaderboards"] = [
        client.get(f"/api/benchmarks/{benchmark['id']}/leaderboard/")["rows"]
        for benchmark in found["benchmarks"]
    ]
    return found
