"""The share of free poses that spheres block, and the time that they take, on a folder of robots.

    python benches/robot_blocked.py example-robot-data/robots

Of each folder it takes the URDF with the most links, and the SRDF with the longest name that starts like it. The
budget is five spheres for each link with shapes, and at least 100.
"""

import sys
import time
import warnings
from pathlib import Path

from osculate import robot


def main(folder: Path) -> None:
    warnings.simplefilter("ignore")
    shares = []
    for package in sorted(folder.iterdir()):
        urdf = max(
            sorted(package.rglob("*.urdf")), key=lambda path: path.read_text().count("<link"), default=None
        )
        if urdf is None:
            continue
        srdfs = [path for path in package.rglob("*.srdf") if urdf.stem.startswith(path.stem.split("_")[0])]
        srdf = max(
            sorted(srdfs), key=lambda path: (urdf.stem.startswith(path.stem), len(path.stem)), default=None
        )
        started = time.process_time()
        try:
            arm = robot.load(urdf, srdf=srdf)
            model = robot.pack(arm, max(100, 5 * len(arm.meshes)), effort=1)
        except ValueError:
            continue
        seconds, blocked = time.process_time() - started, robot.measure(arm, model, poses=3000).blocked_poses
        verdict = f"{blocked.share.value:.1%} of {blocked.free} free poses" if blocked else "no pose is free"
        print(f"{urdf.name:40} {srdf.name if srdf else '-':30} {seconds:5.1f} s  {verdict}", flush=True)
        shares += [blocked.share.value] if blocked else []
    print(f"{sum(share <= 0.25 for share in shares)} of {len(shares)} block at most a quarter")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
