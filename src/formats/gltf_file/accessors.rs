//! Reads an accessor's values as numbers, however they are stored.

use gltf::Accessor;
use gltf::accessor::DataType;
use gltf::accessor::sparse::IndexType;

use super::{GltfFile, broken};

/// `bytes` begin with it. A whole number that is normalised becomes a fraction.
fn component(bytes: &[u8], kind: DataType, is_normalized: bool) -> f64 {
    let word = || [bytes[0], bytes[1], bytes[2], bytes[3]];
    let (value, most): (f64, f64) = match kind {
        DataType::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
        DataType::U8 => (bytes[0].into(), u8::MAX.into()),
        DataType::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
        DataType::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
        DataType::U32 => (u32::from_le_bytes(word()).into(), u32::MAX.into()),
        DataType::F32 => return f32::from_le_bytes(word()).into(),
    };
    if is_normalized { (value / most).max(-1.0) } else { value }
}

impl GltfFile<'_> {
    /// Fails unless each element has `N` components.
    pub fn floats<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f32; N]>, String> {
        self.elements(accessor, accessor.normalized(), |value| value as f32)
    }

    /// The same for what runs from 0 to 1 or from -1 to 1, whether or not the file says so.
    pub fn fractions<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f32; N]>, String> {
        self.elements(accessor, true, |value| value as f32)
    }

    pub fn integers<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[u32; N]>, String> {
        self.elements(accessor, false, |value| value as u32)
    }

    /// `open` has seen that every accessor lies within its views.
    fn elements<T: Copy + Default, const N: usize>(
        &self,
        accessor: &Accessor,
        is_normalized: bool,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<[T; N]>, String> {
        if accessor.dimensions().multiplicity() != N {
            return Err(broken(format!(
                "accessor {} holds the wrong kind of value",
                accessor.index()
            )));
        }
        let (kind, size) = (accessor.data_type(), accessor.size());
        let element = |bytes: &[u8]| {
            std::array::from_fn(|n| {
                convert(component(&bytes[n * kind.size()..], kind, is_normalized))
            })
        };
        let mut elements: Vec<_> = match accessor.view() {
            Some(view) => {
                let all =
                    self.view(&view)?[accessor.offset()..].chunks(view.stride().unwrap_or(size));
                all.take(accessor.count()).map(element).collect()
            }
            None => vec![[T::default(); N]; accessor.count()],
        };

        let Some(sparse) = accessor.sparse() else { return Ok(elements) };
        let (indices, values) = (sparse.indices(), sparse.values());
        let index_kind = match indices.index_type() {
            IndexType::U8 => DataType::U8,
            IndexType::U16 => DataType::U16,
            IndexType::U32 => DataType::U32,
        };
        let places = self.view(&indices.view())?[indices.offset()..].chunks(index_kind.size());
        let changes = self.view(&values.view())?[values.offset()..].chunks(size);
        for (place, change) in places.zip(changes).take(sparse.count()) {
            let changed = elements.get_mut(component(place, index_kind, false) as usize);
            *changed.ok_or_else(|| broken("an accessor overruns its data"))? = element(change);
        }
        Ok(elements)
    }
}
