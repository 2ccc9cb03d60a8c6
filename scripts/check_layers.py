#!/usr/bin/env python3
"""Fails if a source includes a header of a layer that its own does not use.

    check_layers.py BUILD_DIR

The build lists each layer's folders and all the layers below it in layers.txt.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    layer_of: dict[Path, str] = {}
    below: dict[str, list[str]] = {}
    for line in Path(sys.argv[1], "layers.txt").read_text().splitlines():
        layer, folders, used = line.split("\t")
        below[layer] = used.split(";")
        layer_of.update({Path(folder): layer for folder in folders.split(";")})

    faults = []
    for folder, layer in layer_of.items():
        for source in [*folder.glob("*.cpp"), *folder.glob("*.h")]:
            for header in re.findall(r'^#include "((?:passes|tool)/.*)"', source.read_text(), re.M):
                if layer_of.get((ROOT / header).parent, layer) not in below[layer]:
                    faults.append(f"{source.relative_to(ROOT)}: {layer} does not use the layer of {header}")
    print(*faults, sep="\n", end="\n" if faults else "")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
