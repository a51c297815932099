"""The messages between the runner, the warm process and a tracker's process.

All that comes back has a fixed size and holds only numbers and text, so a tracker can neither make
the runner execute anything nor make it allocate.
"""

from struct import Struct

# Runner to warm process: a command, the run's number, and one bit for each of LIBRARIES.
# START comes with the run's three pipes: frames, replies and log.
COMMAND = Struct("<cQQ")
START, STOP = b"+", b"-"
# The answer to STOP: the exit code (negative for a signal) and the peak memory in bytes.
ENDING = Struct("<qq")

# The only modules that the warm process imports on a plugin's behalf.
LIBRARIES = (
    "cv2",
    "PIL.Image",
    "scipy.fft",
    "scipy.interpolate",
    "scipy.linalg",
    "scipy.ndimage",
    "scipy.optimize",
    "scipy.signal",
    "scipy.sparse",
    "scipy.spatial",
    "scipy.special",
    "scipy.stats",
    "torch",
)

# Runner to tracker: the job's length and its JSON; an empty message, upon which the plugin is loaded; then
# for each frame height, width, channels and pixels.
JOB = Struct("<Q")
FRAME = Struct("<III")
# Each message ends in a random token that its reply must repeat, so none can be answered before it is sent.
TOKEN_BYTES = 8

# Tracker to runner, once a message: a kind, the token, box and confidence, and a failure's reason or the
# name of a GPU in use. Its 512 bytes are what every POSIX pipe writes in one piece.
REPLY = Struct(f"<c{TOKEN_BYTES}s5d463s")
DONE, BOX, NOT_VISIBLE, FAILED = b"d", b"b", b"n", b"f"
