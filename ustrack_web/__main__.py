import sys

from ustrack_web.cli import main

sys.exit(main())
