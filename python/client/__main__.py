"""The adapter that --module starts for a Python file. Usage: python3 -u THIS_FOLDER FILE [HELLO_AS_JSON]

Its code is in a package, so that its file names cannot hide those of the user's files.
"""

import json
import sys

from dagcheck_client.adapter import serve

serve(sys.argv[1], json.loads(sys.argv[2] if len(sys.argv) > 2 else "{}"))
