//! The story's source of chance.

/// SplitMix64. It is written out because its state is in saves: the sequence may never change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Random(pub u64);

impl Random {
    /// A number from 0 up to, but not including, `count`.
    pub fn below(&mut self, count: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(mixed ^ mixed >> 31) * u128::from(count)) >> 64) as u64
    }

    /// A number from 0 up to 1.
    #[cfg(feature = "tools")]
    pub fn fraction(&mut self) -> f32 {
        self.below(1 << 24) as f32 / (1 << 24) as f32
    }
}
