//! Changes where a program or a shared library looks for the libraries that it needs.
//!
//! The dynamic table and its strings have no room to grow, so longer copies go at the end of the
//! file. The segment that maps them takes the header of a note, which the loader does not need. No
//! code or data moves.

use std::collections::BTreeSet;

use object::elf::{self, Dyn64, FileHeader64};
use object::pod::{bytes_of, bytes_of_slice};
use object::read::elf::{Dyn, FileHeader, ProgramHeader, SectionHeader, SectionTable, Sym};
use object::{I64, LittleEndian, SectionIndex, U64};

type ElfHeader = FileHeader64<LittleEndian>;
type ElfResult<T> = Result<T, Box<dyn std::error::Error>>;

const LE: LittleEndian = LittleEndian;
/// The largest page of any 64-bit Linux.
const PAGE: u64 = 0x10000;

#[derive(Default)]
pub struct Changes {
    /// Folders, parted by colons.
    pub search_path: String,
    /// Whether the path is searched before `LD_LIBRARY_PATH`, and for the libraries of its
    /// libraries too.
    pub is_binding: bool,
    /// Paths to load before anything is searched for.
    pub first: Vec<String>,
    /// Libraries to do without, and their symbols, which must then never be used.
    pub dropped: Vec<String>,
    pub dropped_symbols: BTreeSet<Vec<u8>>,
}

pub struct Elf<'a> {
    bytes: &'a [u8],
    header: &'a ElfHeader,
    sections: SectionTable<'a, ElfHeader>,
    dynamic: &'a [Dyn64<LittleEndian>],
    /// The section that holds the dynamic table's strings.
    strings: SectionIndex,
}

impl<'a> Elf<'a> {
    pub fn parse(bytes: &'a [u8]) -> ElfResult<Self> {
        let header = ElfHeader::parse(bytes)?;
        let sections = header.sections(header.endian()?, bytes)?;
        let (dynamic, strings) =
            sections.dynamic(LE, bytes)?.ok_or("it is not dynamically linked")?;
        Ok(Self { bytes, header, sections, dynamic, strings })
    }

    fn need(&self, entry: &Dyn64<LittleEndian>) -> Option<String> {
        let strings = self.sections.strings(LE, self.bytes, self.strings).ok()?;
        let name = entry.string(LE, strings).ok().filter(|_| entry.d_tag(LE) == elf::DT_NEEDED)?;
        Some(String::from_utf8_lossy(name).into_owned())
    }

    pub fn needed(&self) -> Vec<String> {
        self.dynamic.iter().filter_map(|entry| self.need(entry)).collect()
    }

    pub fn exports(&self) -> ElfResult<Vec<Vec<u8>>> {
        let symbols = self.sections.symbols(LE, self.bytes, elf::SHT_DYNSYM)?;
        let defined = symbols.iter().filter(|symbol| !symbol.is_undefined(LE));
        defined.map(|symbol| Ok(symbols.symbol_name(LE, symbol)?.to_vec())).collect()
    }

    /// The whole file, changed.
    pub fn with(&self, changes: &Changes) -> ElfResult<Vec<u8>> {
        let mut segments = self.header.program_headers(LE, self.bytes)?.to_vec();
        let end = segments
            .iter()
            .map(|segment| segment.p_vaddr(LE) + segment.p_memsz(LE))
            .max()
            .unwrap_or(0);
        let offset = (self.bytes.len() as u64).next_multiple_of(16);
        let address = end.next_multiple_of(PAGE) + offset % PAGE;
        let (table, strings) = self.tables(changes, address)?;
        let (table_size, strings_size) = (size_of_val(&table[..]) as u64, strings.len() as u64);

        let note = segments.iter().position(|segment| segment.p_type(LE) == elf::PT_NOTE);
        let mut added = segments.remove(note.ok_or("it has no note; link it with `--build-id`")?);
        let place = |segment: &mut elf::ProgramHeader64<LittleEndian>, size| {
            segment.p_offset = U64::new(LE, offset);
            [segment.p_vaddr, segment.p_paddr] = [U64::new(LE, address); 2];
            [segment.p_filesz, segment.p_memsz] = [U64::new(LE, size); 2];
        };
        place(&mut added, table_size + strings_size);
        added.p_type.set(LE, elf::PT_LOAD);
        added.p_flags.set(LE, elf::PF_R | elf::PF_W);
        added.p_align.set(LE, PAGE);
        let dynamic = segments.iter_mut().filter(|segment| segment.p_type(LE) == elf::PT_DYNAMIC);
        for segment in dynamic {
            place(segment, table_size);
        }
        // Loaded segments must be listed in the order of their addresses.
        segments.push(added);

        let mut sections: Vec<_> = self.sections.iter().copied().collect();
        for (index, section) in sections.iter_mut().enumerate() {
            let (skipped, size) = match section.sh_type(LE) {
                elf::SHT_DYNAMIC => (0, table_size),
                _ if index == self.strings.0 => (table_size, strings_size),
                _ => continue,
            };
            [section.sh_offset, section.sh_addr, section.sh_size] =
                [offset + skipped, address + skipped, size].map(|value| U64::new(LE, value));
        }

        let mut file = self.bytes.to_vec();
        let mut put =
            |at: u64, bytes: &[u8]| file[at as usize..][..bytes.len()].copy_from_slice(bytes);
        put(self.header.e_phoff(LE), bytes_of_slice(&segments));
        put(self.header.e_shoff(LE), bytes_of_slice(&sections));
        let symbols = self.sections.symbols(LE, self.bytes, elf::SHT_DYNSYM)?;
        let start = self.sections.section(symbols.section())?.sh_offset(LE);
        for (index, symbol) in
            symbols.iter().enumerate().filter(|(_, symbol)| symbol.is_undefined(LE))
        {
            if changes.dropped_symbols.contains(symbols.symbol_name(LE, symbol)?) {
                let mut weak = *symbol;
                weak.set_st_info(elf::STB_WEAK, symbol.st_type());
                put(start + (index * size_of_val(symbol)) as u64, bytes_of(&weak));
            }
        }
        file.resize(offset as usize, 0);
        file.extend(bytes_of_slice(&table).iter().chain(&strings));
        Ok(file)
    }

    /// The new dynamic table and its strings, which will follow one another from `address`.
    fn tables(
        &self,
        changes: &Changes,
        address: u64,
    ) -> ElfResult<(Vec<Dyn64<LittleEndian>>, Vec<u8>)> {
        let mut strings = self.sections.section(self.strings)?.data(LE, self.bytes)?.to_vec();
        let mut entry = |tag, text: &String| {
            let start = strings.len() as u64;
            strings.extend(text.bytes().chain([0]));
            Dyn64 { d_tag: I64::new(LE, tag), d_val: U64::new(LE, start) }
        };
        let mut table: Vec<_> =
            changes.first.iter().map(|path| entry(elf::DT_NEEDED, path)).collect();
        table.push(entry(
            if changes.is_binding { elf::DT_RPATH } else { elf::DT_RUNPATH },
            &changes.search_path,
        ));
        table.extend(self.dynamic.iter().filter(|entry| {
            ![elf::DT_RPATH, elf::DT_RUNPATH].contains(&entry.d_tag(LE))
                && self.need(entry).is_none_or(|name| !changes.dropped.contains(&name))
        }));
        let table_size = size_of_val(&table[..]) as u64;
        for entry in &mut table {
            match entry.d_tag(LE) {
                elf::DT_STRTAB => entry.d_val.set(LE, address + table_size),
                elf::DT_STRSZ => entry.d_val.set(LE, strings.len() as u64),
                _ => {}
            }
        }
        Ok((table, strings))
    }
}
