"""Text that names something in a game. `footlight check` looks up each argument of these types."""

from typing import Annotated

AchievementName = Annotated[str, "achievement"]
ActorName = Annotated[str, "actor"]
ChapterName = Annotated[str, "chapter"]
ClipName = Annotated[str, "clip"]
CostumeName = Annotated[str, "costume"]
CutsceneName = Annotated[str, "cutscene"]
EndingName = Annotated[str, "ending"]
# A mark that someone is put on, and so a way into its scene.
EntryName = Annotated[str, "entry"]
ExpressionName = Annotated[str, "expression"]
# A prop that is taken away, which may open a way.
HiddenPropName = Annotated[str, "hidden"]
ItemName = Annotated[str, "item"]
MarkName = Annotated[str, "mark"]
NodeName = Annotated[str, "node"]
PicturePath = Annotated[str, "picture"]
# A mark, an actor or a hotspot.
PlaceName = Annotated[str, "place"]
PropName = Annotated[str, "prop"]
SceneName = Annotated[str, "scene"]
ShotName = Annotated[str, "shot"]
SoundPath = Annotated[str, "sound"]
StateName = Annotated[str | int, "state"]
TableName = Annotated[str, "table"]
TimerName = Annotated[str, "timer"]
VideoPath = Annotated[str, "video"]
