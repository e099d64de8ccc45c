//! Reads just enough of Luau's bytecode to tell which functions assign to locals outside themselves.
//!
//! Such a local would carry state from one battle into the next, and no save could hold it. The layout is that of
//! `lvmload.cpp` in the pinned Luau. Bytecode that does not fit it gives `None`, and its script is refused.

const SETUPVAL: u8 = 10;
const NEWCLOSURE: u8 = 19;
const CAPTURE: u8 = 70;
const CAPTURE_UPVALUE: u8 = 2;
/// The instructions that are followed by a word of data.
const WITH_DATA: [u8; 29] =
    [7, 8, 12, 15, 16, 20, 27, 28, 29, 30, 31, 32, 53, 55, 58, 60, 66, 74, 75, 77, 78, 79, 80, 83, 84, 85, 86, 87, 88];

/// For each function, in the bytecode's order, the first line on which it or a function inside it does so.
pub(super) fn outer_assignments(bytecode: &[u8]) -> Option<Vec<Option<usize>>> {
    let mut reader = Reader(bytecode);
    let version = reader.byte().filter(|version| (6..=11).contains(version))?;
    reader.byte().filter(|types_version| *types_version == 3)?;
    for _ in 0..reader.number()? {
        reader.sized(1)?;
    }
    while reader.byte()? != 0 {
        reader.number()?;
    }
    // For each function: the upvalues that it assigns, each with a line. Inner functions come first.
    let mut assigned: Vec<Vec<(u8, usize)>> = Vec::new();
    for _ in 0..reader.number()? {
        let function = reader.function(version)?;
        assigned.push(function.assigned_upvalues(&assigned)?);
    }
    reader.number().filter(|_| reader.0.is_empty())?;
    Some(assigned.iter().map(|upvalues| upvalues.first().map(|(_, line)| *line)).collect())
}

struct Function<'a> {
    code: &'a [[u8; 4]],
    inner: Vec<usize>,
    lines: Vec<usize>,
}

impl Function<'_> {
    fn assigned_upvalues(&self, earlier: &[Vec<(u8, usize)>]) -> Option<Vec<(u8, usize)>> {
        let (mut assigned, mut at) = (Vec::<(u8, usize)>::new(), 0);
        while let Some(&[operation, _, low, high]) = self.code.get(at) {
            if operation == SETUPVAL {
                assigned.push((low, self.lines.get(at).copied().unwrap_or(1)));
            } else if operation == NEWCLOSURE {
                for &(upvalue, line) in earlier.get(*self.inner.get(usize::from(u16::from_le_bytes([low, high])))?)? {
                    let &[_, how, from, _] =
                        self.code.get(at + 1 + usize::from(upvalue)).filter(|word| word[0] == CAPTURE)?;
                    assigned.extend((how == CAPTURE_UPVALUE).then_some((from, line)));
                }
            }
            at += 1 + usize::from(WITH_DATA.contains(&operation));
        }
        let mut seen = [false; 256];
        assigned.retain(|(upvalue, _)| !std::mem::replace(&mut seen[usize::from(*upvalue)], true));
        Some(assigned)
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn number(&mut self) -> Option<usize> {
        let digits = self.take(self.0.iter().position(|byte| byte & 128 == 0)? + 1)?;
        Some(digits.iter().rev().fold(0, |number: usize, byte| number.wrapping_shl(7) | usize::from(byte & 127)))
    }

    /// A count, and then so many things of one size.
    fn sized(&mut self, each: usize) -> Option<&'a [u8]> {
        let count = self.number()?;
        self.take(count.checked_mul(each)?)
    }

    /// A count, and then so many things that `each` reads.
    fn list<T>(&mut self, mut each: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| each(self)).collect()
    }

    fn function(&mut self, version: u8) -> Option<Function<'a>> {
        let (_sizes_and_flags, _types) = (self.take(5)?, self.sized(1)?);
        let code = self.sized(4)?.as_chunks().0;
        self.list(Self::constant)?;
        let inner = self.list(Self::number)?;
        let (_first_line, _name) = (self.number()?, self.number()?);
        let lines = if self.byte()? == 0 { Vec::new() } else { self.lines(code.len())? };
        self.byte().filter(|has_local_names| *has_local_names == 0)?;
        if version >= 11 {
            self.list(|reader| reader.byte().and_then(|_| reader.number()))?;
        }
        Some(Function { code, inner, lines })
    }

    fn constant(&mut self) -> Option<()> {
        match self.byte()? {
            0 => {}
            1 => _ = self.take(1)?,
            2 => _ = self.take(8)?,
            3 | 6 => _ = self.number()?,
            4 => _ = self.take(4)?,
            5 => _ = self.list(Self::number)?,
            7 => _ = self.take(16)?,
            8 => _ = self.list(|reader| reader.number().and_then(|_| reader.take(4)))?,
            9 => _ = (self.byte()?, self.number()?),
            _ => return None,
        }
        Some(())
    }

    /// Lines are stored as a base for each stretch of instructions, and an offset for each instruction.
    fn lines(&mut self, instructions: usize) -> Option<Vec<usize>> {
        let stretch = u32::from(self.byte()?);
        let offsets = self.take(instructions)?;
        let bases = self.take(4 * (instructions.checked_sub(1)?.checked_shr(stretch)? + 1))?.as_chunks().0;
        let bases: Vec<i32> = bases
            .iter()
            .scan(0i32, |line, delta| {
                *line = line.wrapping_add(i32::from_le_bytes(*delta));
                Some(*line)
            })
            .collect();
        let mut offset = 0u8;
        let line = |(at, delta): (usize, &u8)| {
            offset = offset.wrapping_add(*delta);
            bases[at >> stretch].max(0) as usize + usize::from(offset)
        };
        Some(offsets.iter().enumerate().map(line).collect())
    }
}
