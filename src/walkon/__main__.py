"""`python -m walkon`."""

import sys

from walkon.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
