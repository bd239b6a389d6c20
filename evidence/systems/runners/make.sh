# GNU make, exactly as the starter attaches it, with all that its manual promises.
source "$(dirname "$0")/../../../examples/starters/adapter.sh"

capabilities="limit allow-failure targets fail-fast cancel resume durable rerun empty-steps"
avoid="cycles odd-ids"
