"""One zip file that holds a whole install, whichever database and storage it uses.

manifest.json              the format version, and the migrations that the rows belong to
rows/APP.MODEL.jsonl       the column names, then a JSON list per row
files/...                  the site's files, the pseudonym key among them
"""

FORMAT = 1
MANIFEST = "manifest.json"
ROWS = "rows/"
FILES = "files/"
