robot_cfg:
  kinematics:
    asset_root_path: "/work/scratch/formats/data/arm"
    base_link: base
    collision_link_names:
      - base
      - shoulder
      - upper_arm
      - forearm
      - hand
      - left_finger
      - right_finger
    collision_sphere_buffer: 0.0
    collision_spheres:
      base:
        - {center: [0.0, 0.0, 0.020000000000000004], radius: 0.12961481397373853}
      forearm:
        - {center: [0.0, 0.0, 0.25], radius: 0.035}
        - {center: [0.0, 0.0, 0.13], radius: 0.10500000000431939}
      hand:
        - {center: [0.0, 0.0, 0.05], radius: 0.060415229870393224}
      left_finger:
        - {center: [-0.0000000003556324360235445, 0.026907151591902476, 0.022715382679783916], radius: 0.03003065754274768}
        - {center: [0.0000000001707928912233626, 0.02671861729358021, 0.06568273849866345], radius: 0.02824573253262181}
      right_finger:
        - {center: [-0.000000007276924183624744, -0.02692467070244517, 0.022688327572254433], radius: 0.030020074070299604}
        - {center: [0.0000000013082593692882473, -0.02636171854481104, 0.06556814678013831], radius: 0.0279723651462067}
      shoulder:
        - {center: [0.0, 0.0, 0.0], radius: 0.06}
      upper_arm:
        - {center: [0.000000000000000006938893903907228, 0.000000000000000006938893903907228, 0.19968274434077107], radius: 0.1537298943876639}
    cspace:
      cspace_distance_weight: [1.0, 1.0, 1.0, 1.0, 1.0]
      default_joint_position: [-1.5998081705545946, 0.06873696331665125, 0.3044574214354747, -0.4325148452607799, 0.020350973465351797]
      joint_names:
        - turn
        - lift
        - elbow
        - wrist
        - grip
      max_acceleration: 15.0
      max_jerk: 500.0
      null_space_weight: [1.0, 1.0, 1.0, 1.0, 1.0]
    format_version: 2.0
    self_collision_buffer:
      base: 0.0
      forearm: 0.0
      hand: 0.0
      left_finger: 0.0
      right_finger: 0.0
      shoulder: 0.0
      upper_arm: 0.0
    self_collision_ignore:
      base:
        - shoulder
      forearm:
        - hand
      hand:
        - left_finger
        - right_finger
      shoulder:
        - upper_arm
      upper_arm:
        - forearm
    tool_frames:
      - tool
    urdf_path: "/work/scratch/formats/data/arm/arm.urdf"
