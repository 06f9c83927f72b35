"""Writes the puppets, the clips and the set of the game `troupe`.

The three rigs differ as bought ones do. The clips are in centimetres, with Mixamo's names, arms out
and a walk that travels. Tall has Blender's names and its arms down. Short has Unreal's, and faces
-Z.
"""

import math

from make_assets import HERE, Gltf, box, flat, pitched, write_picture

GAME = HERE / "troupe"
PARTS = ["hips", "spine", "head", "arm", "forearm", "hand", "thigh", "shin", "foot", "toes"]
MIXAMO = "Hips Spine Head {}Arm {}ForeArm {}Hand {}UpLeg {}Leg {}Foot {}ToeBase"
BLENDER = "hips spine head upper_arm.{} forearm.{} hand.{} thigh.{} shin.{} foot.{} toe.{}"
UNREAL = "pelvis spine_01 head upperarm_{} lowerarm_{} hand_{} thigh_{} calf_{} foot_{} ball_{}"
ANKLE = 0.08


def about(axis, angle):
    return [math.sin(angle / 2) * (axis == own) for own in "xyz"] + [math.cos(angle / 2)]


def times(first, second):
    (x, y, z, w), (a, b, c, d) = first, second
    return [
        w * a + x * d + y * c - z * b,
        w * b - x * c + y * d + z * a,
        w * c + x * b - y * a + z * d,
        w * d - x * a - y * b - z * c,
    ]


class Puppet(Gltf):
    def __init__(self, names, sides, leg, back, color, *, unit=1, has_arms_out=False, front=1):
        super().__init__()
        self.json["materials"] = [
            {
                "pbrMetallicRoughness": {"baseColorFactor": [*shade, 1], "metallicFactor": 0},
                "doubleSided": True,
            }
            for shade in (color, (0.85, 0.6, 0.45), (0.05, 0.03, 0.03))
        ]
        self.names, self.sides = dict(zip(PARTS, names.split(), strict=True)), sides
        self.unit, self.front, self.joints, self.leg = unit, front, {}, leg
        self.joint("hips", 0, None, (0, leg + ANKLE, 0), (-0.15, -0.06, -0.09), (0.15, 0.1, 0.09))
        self.joint("spine", 0, "hips", (0, 0.1, 0), (-0.16, 0, -0.1), (0.16, back, 0.1))
        self.joint(
            "head", 0, "spine", (0, back + 0.03, 0), (-0.12, 0, -0.12), (0.12, 0.27, 0.12), 1
        )
        for side in (1, -1):
            bone = (side * 0.6 * back, 0, 0) if has_arms_out else (0, -0.6 * back, 0)
            limb = (-0.04, -0.6 * back, -0.04), (0.04, 0, 0.04)
            self.joint("arm", side, "spine", (side * 0.21, back - 0.04, 0), *limb)
            self.joint("forearm", side, "arm", bone, *limb)
            self.joint("hand", side, "forearm", bone, (-0.03, -0.13, -0.045), (0.03, 0, 0.045), 1)
            limb = (-0.055, -leg / 2, -0.055), (0.055, 0, 0.055)
            self.joint("thigh", side, "hips", (side * 0.09, 0, 0), *limb)
            self.joint("shin", side, "thigh", (0, -leg / 2, 0), *limb)
            self.joint(
                "foot", side, "shin", (0, -leg / 2, 0), (-0.06, -ANKLE, -0.07), (0.06, 0, 0.16), 2
            )
            self.joint("toes", side, "foot", (0, -ANKLE, 0.12))

    def place(self, point):
        return [
            self.unit * value * way
            for value, way in zip(point, (self.front, 1, self.front), strict=True)
        ]

    def joint(self, part, side, parent, at, low=None, high=None, material=0):
        has_mesh = low and self.unit == 1
        quads = (
            [[self.place(corner) for corner in quad] for quad in box(low, high)]
            if has_mesh
            else None
        )
        self.joints[part, side] = len(self.json["nodes"])
        name = self.names.get(part, part).format(self.sides[side < 0])
        self.node(
            name if self.unit == 1 else f"mixamorig:{name}",
            quads,
            material,
            translation=self.place(at),
        )
        if parent:
            above = self.joints.get((parent, side), self.joints.get((parent, 0)))
            self.json["nodes"][above].setdefault("children", []).append(self.joints[part, side])

    def feature(self, part, at, size, targets):
        """A dark patch on the face. Each morph target multiplies its width and its height."""
        self.joint(part, 0, "head", at, (-size[0], -size[1], 0), (*size, 0.01), 2)
        corners = [
            quad[i]
            for quad in box((-size[0], -size[1], 0), (*size, 0.01))
            for i in (0, 1, 2, 0, 2, 3)
        ]
        mesh = self.json["meshes"][-1]
        mesh["extras"] = {"targetNames": list(targets)}
        mesh["primitives"][0]["targets"] = [
            {
                "POSITION": self.accessor(
                    [self.place((x * (wide - 1), y * (high - 1), 0)) for x, y, _ in corners]
                )
            }
            for wide, high in targets.values()
        ]

    def with_face(self):
        shapes = {
            "viseme_aa": (1, 5),
            "viseme_E": (1.3, 2.5),
            "viseme_O": (0.6, 4),
            "viseme_U": (0.35, 2),
        }
        self.feature(
            "lips",
            (0, 0.07, 0.12),
            (0.04, 0.007),
            {**shapes, "viseme_PP": (1, 0.3), "grin": (2.2, 2)},
        )
        self.feature("eyes", (0, 0.18, 0.12), (0.08, 0.018), {"blink": (1, 0.1)})
        return self

    def clip(self, name, seconds, pose):
        """`pose` gives the hips' place and some joints' turns, for a share of the way through."""
        poses = [pose(step / 24) for step in range(25)]
        keys = self.accessor([(seconds * step / 24,) for step in range(25)])
        tracks = [(("hips", 0), "translation", [self.place(hips) for hips, _ in poses])]
        tracks += [
            (joint, "rotation", [turns[joint] for _, turns in poses]) for joint in poses[0][1]
        ]
        samplers = [{"input": keys, "output": self.accessor(values)} for *_, values in tracks]
        channels = [
            {"sampler": number, "target": {"node": self.joints[joint], "path": path}}
            for number, (joint, path, _) in enumerate(tracks)
        ]
        self.json.setdefault("animations", []).append(
            {"name": name, "samplers": samplers, "channels": channels}
        )

    def arms(self, swing, bend):
        turns = {}
        for side in (1, -1):
            turns["arm", side] = times(about("x", swing(side)), about("z", -side * 1.45))
            turns["forearm", side] = about("y", -side * bend(side))
        return turns

    def standing(self, swing, bend):
        return lambda share: (
            (0, self.leg + ANKLE, 0),
            self.arms(lambda side: swing(share, side), lambda side: bend(share, side)),
        )

    def walking(self, share):
        stride, height = 1.15, self.leg * (0.945 - 0.02 * math.cos(2 * math.tau * (share - 0.04)))
        turns = self.arms(lambda side: 0.45 * side * math.cos(math.tau * share), lambda _: 0.3)
        for side in (1, -1):
            phase = (share + 0.5 * (side < 0)) % 1
            swung = max(0, phase - 0.58) / 0.42
            ahead = stride * (0.29 - phase + swung * swung * (3 - 2 * swung))
            below = height - 0.11 * math.sin(math.pi * swung)
            knee = math.acos(min(1, math.hypot(ahead, below) / self.leg))
            hip = -math.atan2(ahead, below) - knee
            turns |= {("thigh", side): about("x", hip), ("shin", side): about("x", 2 * knee)}
            turns["foot", side] = about("x", -hip - 2 * knee)
        return (0, height + ANKLE, stride * share), turns


def library():
    return Puppet(MIXAMO, ("Left", "Right"), 0.86, 0.48, (1, 1, 1), unit=100, has_arms_out=True)


def write_clips():
    walk = library()
    walk.clip("mixamo.com", 1, walk.walking)
    others = library()
    others.clip("Armature|Idle", 0.5, others.standing(lambda *_: 0, lambda *_: 0.15))

    def waving(share, side):
        return math.sin(math.tau * (share + 0.3 * side))

    others.clip(
        "Armature|Talk", 1.2, others.standing(lambda *_: -0.2, lambda *at: 1.3 + 0.35 * waving(*at))
    )
    salute = others.standing(
        lambda share, side: -2.6 * math.sin(math.pi * share) * (side < 0), lambda *_: 0.15
    )
    others.clip("Armature|Salute", 2, salute)
    for puppet, file in [(walk, "Walking.gltf"), (others, "gestures.gltf")]:
        del puppet.json["meshes"], puppet.json["materials"]
        puppet.write(GAME / file)


def write_stage():
    """A level floor with a bench and a post, and on its right five stairs under a ramp."""
    gltf = Gltf()
    ramp = [[(1.85, 0, -1.5), (1.85, 0, 1.5), (3.35, 0.75, 1.5), (3.35, 0.75, -1.5)]]
    landing = [[(x, 0.75, z) for x, _, z in flat(3.35, -1.5, 4.6, 1.5)[0]]]
    gltf.node("walk", flat(-4.6, -1.5, 1.85, 1.5) + ramp + landing)
    gltf.node("ground", flat(-9, -3, 9, 6))
    gltf.node("wall", box((-9, 0, -2.2), (9, 5, -2)))
    gltf.node(
        "stairs",
        [
            face
            for n in range(5)
            for face in box((2 + 0.3 * n, 0, -1.5), (4.8, 0.15 * (n + 1), 1.5))
        ],
    )
    gltf.node("bench", box((-3.7, 0, -1.5), (-3.25, 0.42, -0.5)))
    gltf.node("bench.block", flat(-3.7, -1.5, -3.25, -0.5))
    gltf.node(
        "post", box((0.5, 0, -1.1), (0.7, 1.6, -0.9)) + box((0.44, 1.12, -1.03), (0.5, 1.18, -0.97))
    )
    gltf.node("post.block", flat(0.5, -1.5, 0.7, -0.5))
    gltf.json["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.42, "znear": 0.1}}]
    gltf.node("main", camera=0, translation=[0, 3, 12], rotation=pitched(0.15))
    gltf.json["extensions"] = {
        "KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 2000}]}
    }
    light = {"KHR_lights_punctual": {"light": 0}}
    gltf.node("sun", extensions=light, rotation=[-0.41, -0.26, -0.12, 0.866])
    marks = {
        "start": (-4, 0, 1),
        "middle": (1, 0, 1),
        "top": (4, 0.75, 1),
        "corner": (-1, 0, 0),
        "handle": (0.44, 1.15, -1),
        "coin": (-1.5, 0.15, -1),
    }
    for name, place in marks.items():
        gltf.node(name, translation=place, rotation=about("y", math.pi / 2))
    gltf.node("seat", translation=[-3.42, 0.42, -1], rotation=about("y", math.pi / 2))
    gltf.write(GAME / "scenes/stage/set.gltf")
    spots = [("#ff0000", (345, 125, 370, 230)), ("#00ff00", (70, 215, 115, 255))]
    write_picture(GAME / "scenes/stage/hotspots.png", (640, 360), "black", spots)


def main():
    (GAME / "scenes/stage").mkdir(parents=True, exist_ok=True)
    Puppet(BLENDER, "LR", 0.92, 0.5, (0.7, 0.08, 0.06)).with_face().write(GAME / "tall.gltf")
    Puppet(UNREAL, "lr", 0.56, 0.42, (0.08, 0.25, 0.7), front=-1).with_face().write(
        GAME / "short.gltf"
    )
    Puppet(UNREAL, "lr", 0.85, 0.6, (0.1, 0.45, 0.12)).with_face().write(GAME / "uniform.gltf")
    key = Gltf()
    key.json["materials"] = [
        {
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0.7, 0, 1], "metallicFactor": 0},
            "doubleSided": True,
        }
    ]
    key.node("key", box((-0.02, -0.1, -0.05), (0.02, -0.03, 0.22)), 0)
    key.write(GAME / "key.gltf")
    write_clips()
    write_stage()


if __name__ == "__main__":
    main()
