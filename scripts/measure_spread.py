"""Record the seed-to-seed spread that `fgsm-repro check` takes its bounds from.

fgsm-repro run NAME... --profile quick --seeds 5 --out DIR
python scripts/measure_spread.py DIR
"""

import json
import sys
from pathlib import Path

from fgsm_repro.results import document as results
from fgsm_repro.results.check import SPREAD_FILE, spread

if __name__ == "__main__":
    recorded = json.loads(SPREAD_FILE.read_bytes())
    for _, result in results.find(Path(sys.argv[1])):
        if result.stock and result.profile == "quick" and len(result.seeds) > 1:
            deviations = {name: value for name, value in spread(result).items() if value}
            recorded[result.experiment] = {"seeds": len(result.seeds), "deviations": deviations}
    SPREAD_FILE.write_text(json.dumps(recorded, indent=1, sort_keys=True) + "\n")
