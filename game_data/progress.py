"""What the story remembers."""

from footlight import Variables


class Story(Variables):
    # The quay
    knows_rule: bool = False
    got_matches: bool = False
    lamp_filled: bool = False
    lamp_lit: bool = False
    # The way in
    got_herring: bool = False
    crab_paid: bool = False
    bridge_down: bool = False
    door_open: bool = False
    # A flame
    got_concertina: bool = False
    wood_in: bool = False
    stove_lit: bool = False
    got_jar: bool = False
    # A weight, and an arm to wind it
    briefed: bool = False
    weight_hung: bool = False
    read_log: bool = False
    tea_served: bool = False
    knows_secret: bool = False
    reunited: bool = False
    great_lamp_lit: bool = False
    has_waved: bool = False
    going_home: bool = False
