"""Osculate's checker as the motion validator of OMPL 2, so that every edge of a planned path is proven free.

Run it after `pip install . ompl`.
"""

from pathlib import Path

import numpy as np
import osculate
from ompl import base, geometric, util

ARM = Path(__file__).parents[1] / "data" / "arm"


def values(state: base.State, width: int) -> list[float]:
    return [state[joint] for joint in range(width)]


class SweptEdges(base.MotionValidator):
    """Takes the place of OMPL's own validator, which samples an edge."""

    def __init__(self, information: base.SpaceInformation, checker: osculate.robot.Checker) -> None:
        super().__init__(information)
        self.checker, self.width = checker, information.getStateDimension()

    def checkMotion(self, start: base.State, end: base.State) -> bool:
        return bool(self.checker.is_free([values(start, self.width), values(end, self.width)]))


def plan(robot: osculate.robot.Robot, checker: osculate.robot.Checker, ends: np.ndarray) -> np.ndarray:
    width = len(robot.joints)
    space, bounds = base.RealVectorStateSpace(width), base.RealVectorBounds(width)
    for index, joint in enumerate(robot.joints):
        bounds.setLow(index, joint.limits[0])
        bounds.setHigh(index, joint.limits[1])
    space.setBounds(bounds)

    setup = geometric.SimpleSetup(space)
    information = setup.getSpaceInformation()
    setup.setStateValidityChecker(lambda state: not checker.collide(values(state, width)))
    information.setMotionValidator(SweptEdges(information, checker))
    states = [space.allocState() for _ in ends]
    for state, pose in zip(states, ends):
        for index, value in enumerate(pose):
            state[index] = value
    setup.setStartAndGoalStates(*states)
    setup.setPlanner(geometric.RRTConnect(information))
    setup.solve(60.0)
    if not setup.haveExactSolutionPath():
        raise SystemExit("OMPL found no path")
    return np.array([values(state, width) for state in setup.getSolutionPath().getStates()])


def main() -> None:
    util.setLogLevel(util.LOG_WARN)
    arm = osculate.robot.load(ARM / "arm.urdf", srdf=ARM / "arm.srdf")
    wire = osculate.robot.SceneObject("wire", osculate.robot.Cylinder(0.0005, 3), [0.3, 0, 0])
    checker = osculate.robot.Checker(arm, osculate.robot.Scene([wire]))
    ends = np.array([checker.pose({"lift": 1, "turn": turn}) for turn in (-1, 1)])
    print("The straight edge meets:", checker.sweep(ends).pair)
    path = plan(arm, checker, ends)
    print(f"OMPL's path has {len(path)} poses, and is proven free: {checker.is_free(path)}")


if __name__ == "__main__":
    main()
