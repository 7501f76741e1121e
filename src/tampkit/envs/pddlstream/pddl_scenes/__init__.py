"""Three kinematic scenes: `packing.Packing`, `blocked.Blocked` and `rovers.Rovers`.

    scene = Packing()
    state, info = scene.reset(seed=0, options={"object_count": 2})
    state, reward, solved, truncated, info = scene.step(action)

Lengths are in metres and angles in radians, with z up. Quaternions are (x, y, z, w).

In a sandbox this package is mounted by itself, as `pddl_scenes`. So its modules import each other
relatively, and nothing of tampkit but `tampkit.guest`.
"""
