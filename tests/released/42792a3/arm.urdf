<?xml version="1.0"?>
<!-- A small arm with every kind of shape. -->
<robot name="arm">
  <link name="base">
    <inertial>
      <mass value="3"/>
      <inertia ixx="0.01" ixy="0" ixz="0" iyy="0.01" iyz="0" izz="0.01"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.02"/>
      <geometry><box size="0.2 0.16 0.04"/></geometry>
    </visual>
    <visual>
      <origin xyz="0 0 0.07"/>
      <geometry><cylinder radius="0.055" length="0.08"/></geometry>
    </visual>
    <collision><origin xyz="0 0 0.020000000000000004" rpy="0 0 0"/><geometry><sphere radius="0.12961481397373853"/></geometry></collision>
  </link>

  <link name="shoulder">
    <inertial>
      <mass value="1"/>
      <inertia ixx="0.01" ixy="0" ixz="0" iyy="0.01" iyz="0" izz="0.01"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0"/>
      <geometry><sphere radius="0.06"/></geometry>
    </visual>
    <collision><origin xyz="0 0 0" rpy="0 0 0"/><geometry><sphere radius="0.06"/></geometry></collision>
  </link>

  <link name="upper_arm">
    <inertial>
      <mass value="1.5"/>
      <inertia ixx="0.01" ixy="0" ixz="0" iyy="0.01" iyz="0" izz="0.01"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.17"/>
      <geometry><cylinder radius="0.035" length="0.24"/></geometry>
    </visual>
    <visual>
      <origin xyz="0 0 0.3" rpy="1.5707963267948966 0 0"/>
      <geometry><cylinder radius="0.045" length="0.1"/></geometry>
    </visual>
    <collision><origin xyz="0.000000000000000006938893903907228 0.000000000000000006938893903907228 0.19968274434077107" rpy="0 0 0"/><geometry><sphere radius="0.1537298943876639"/></geometry></collision>
  </link>

  <link name="forearm">
    <inertial>
      <mass value="1"/>
      <inertia ixx="0.01" ixy="0" ixz="0" iyy="0.01" iyz="0" izz="0.01"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.13" rpy="0 0 0.3"/>
      <geometry><box size="0.05 0.04 0.2"/></geometry>
    </visual>
    <visual>
      <origin xyz="0 0 0.25"/>
      <geometry><sphere radius="0.035"/></geometry>
    </visual>
    <collision><origin xyz="0 0 0.25" rpy="0 0 0"/><geometry><sphere radius="0.035"/></geometry></collision>
    <collision><origin xyz="0 0 0.13" rpy="0 0 0"/><geometry><sphere radius="0.10500000000431939"/></geometry></collision>
  </link>

  <link name="hand">
    <inertial>
      <mass value="0.4"/>
      <inertia ixx="0.01" ixy="0" ixz="0" iyy="0.01" iyz="0" izz="0.01"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.05"/>
      <geometry><box size="0.04 0.11 0.03"/></geometry>
    </visual>
    <collision><origin xyz="0 0 0.05" rpy="0 0 0"/><geometry><sphere radius="0.060415229870393224"/></geometry></collision>
  </link>

  <link name="left_finger">
    <inertial>
      <mass value="0.05"/>
      <inertia ixx="0.01" ixy="0" ixz="0" iyy="0.01" iyz="0" izz="0.01"/>
    </inertial>
    <visual>
      <origin xyz="0 0.01 0"/>
      <geometry><mesh filename="meshes/finger.obj" scale="0.001 0.001 0.0015"/></geometry>
    </visual>
    <collision><origin xyz="-0.0000000003556324360235445 0.026907151591902476 0.022715382679783916" rpy="0 0 0"/><geometry><sphere radius="0.03003065754274768"/></geometry></collision>
    <collision><origin xyz="0.0000000001707928912233626 0.02671861729358021 0.06568273849866345" rpy="0 0 0"/><geometry><sphere radius="0.02824573253262181"/></geometry></collision>
  </link>

  <!-- The same mesh, mirrored. -->
  <link name="right_finger">
    <inertial>
      <mass value="0.05"/>
      <inertia ixx="0.01" ixy="0" ixz="0" iyy="0.01" iyz="0" izz="0.01"/>
    </inertial>
    <visual>
      <origin xyz="0 -0.01 0"/>
      <geometry><mesh filename="meshes/finger.obj" scale="0.001 -0.001 0.0015"/></geometry>
    </visual>
    <collision><origin xyz="-0.000000007276924183624744 -0.02692467070244517 0.022688327572254433" rpy="0 0 0"/><geometry><sphere radius="0.030020074070299604"/></geometry></collision>
    <collision><origin xyz="0.0000000013082593692882473 -0.02636171854481104 0.06556814678013831" rpy="0 0 0"/><geometry><sphere radius="0.0279723651462067"/></geometry></collision>
  </link>

  <link name="tool"/>

  <joint name="turn" type="continuous">
    <parent link="base"/>
    <child link="shoulder"/>
    <origin xyz="0 0 0.16"/>
    <axis xyz="0 0 1"/>
    <limit effort="20" velocity="2"/>
  </joint>

  <joint name="lift" type="revolute">
    <parent link="shoulder"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.7" upper="1.7" effort="20" velocity="2"/>
  </joint>

  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.3"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.8" upper="2.8" effort="20" velocity="2"/>
  </joint>

  <joint name="wrist" type="revolute">
    <parent link="forearm"/>
    <child link="hand"/>
    <origin xyz="0 0 0.25"/>
    <axis xyz="0 1 0"/>
    <limit lower="-1.6" upper="1.6" effort="20" velocity="2"/>
  </joint>

  <joint name="grip" type="prismatic">
    <parent link="hand"/>
    <child link="left_finger"/>
    <origin xyz="0 0 0.065"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.03" effort="20" velocity="2"/>
  </joint>

  <joint name="grip_mirror" type="prismatic">
    <parent link="hand"/>
    <child link="right_finger"/>
    <origin xyz="0 0 0.065"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.03" upper="0" effort="20" velocity="2"/>
    <mimic joint="grip" multiplier="-1"/>
  </joint>

  <joint name="tool_mount" type="fixed">
    <parent link="hand"/>
    <child link="tool"/>
    <origin xyz="0 0 0.13"/>
  </joint>
</robot>
