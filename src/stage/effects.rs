//! What a script does to the picture as a whole, as it plays out: a change of tint, and a shake.

use glam::{U8Vec3, Vec3};

/// Something that lasts for some ticks.
#[derive(Clone, Copy, Default)]
pub struct Countdown {
    left: u32,
    ticks: u32,
}

impl Countdown {
    pub fn new(ticks: u32) -> Self {
        Self { left: ticks, ticks }
    }

    pub fn tick(&mut self) {
        self.left = self.left.saturating_sub(1);
    }

    /// From 1 at its start to 0 once it is over.
    pub fn share_left(self) -> f32 {
        self.left as f32 / self.ticks.max(1) as f32
    }
}

#[derive(Clone, Default)]
pub struct ScreenEffects {
    /// The story's tint when it was last looked at.
    tint: Option<[u8; 3]>,
    /// The colour that it fades in from.
    tint_fade: (Vec3, Countdown),
    /// With its strength at the start.
    shake: (f32, Countdown),
}

impl ScreenEffects {
    pub fn follow(&mut self, tint: Option<[u8; 3]>) {
        self.tint = tint;
    }

    /// Has the next change of the story's tint take some ticks.
    pub fn fade_tint(&mut self, ticks: u32) {
        self.tint_fade = (self.tint(), Countdown::new(ticks));
    }

    pub fn start_shake(&mut self, ticks: u32, strength: f32) {
        self.shake = (strength, Countdown::new(ticks));
    }

    pub fn tick(&mut self) {
        self.tint_fade.1.tick();
        self.shake.1.tick();
    }

    /// In sRGB. White changes nothing.
    pub fn tint(&self) -> Vec3 {
        let goal = U8Vec3::from(self.tint.unwrap_or([255; 3])).as_vec3() / 255.0;
        goal.lerp(self.tint_fade.0, self.tint_fade.1.share_left())
    }

    /// Its strength now.
    pub fn shake(&self) -> f32 {
        self.shake.0 * self.shake.1.share_left()
    }
}
