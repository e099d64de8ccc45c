//! Reads just enough of Luau's bytecode to tell which functions assign to locals outside themselves.
//!
//! Such a local would carry state from one battle into the next, and no save could hold it. The layout is that of
//! `lvmload.cpp` in the pinned Luau. Bytecode that does not fit it gives `None`, and its script is refused.
//!
//! A syntax tree would tell the same, but Luau's C API offers none. The `full_moon` parser has no bound on its depth,
//! and overflows an 8 MiB stack on 900 nested brackets, which Luau accepts.

use std::ops::RangeInclusive;

/// The versions of the layout that are read here.
const VERSIONS: RangeInclusive<u8> = 6..=11;
const FIRST_VERSION_WITH_FEEDBACK: u8 = 11;
const TYPES_VERSION: u8 = 3;

/// The `LOP_` numbers of Luau's `Bytecode.h`.
mod opcode {
    pub const GETGLOBAL: u8 = 7;
    pub const SETGLOBAL: u8 = 8;
    pub const SETUPVAL: u8 = 10;
    pub const GETIMPORT: u8 = 12;
    pub const GETTABLEKS: u8 = 15;
    pub const SETTABLEKS: u8 = 16;
    pub const NEWCLOSURE: u8 = 19;
    pub const NAMECALL: u8 = 20;
    pub const JUMPIFEQ: u8 = 27;
    pub const JUMPIFLE: u8 = 28;
    pub const JUMPIFLT: u8 = 29;
    pub const JUMPIFNOTEQ: u8 = 30;
    pub const JUMPIFNOTLE: u8 = 31;
    pub const JUMPIFNOTLT: u8 = 32;
    pub const NEWTABLE: u8 = 53;
    pub const SETLIST: u8 = 55;
    pub const FORGLOOP: u8 = 58;
    pub const FASTCALL3: u8 = 60;
    pub const LOADKX: u8 = 66;
    pub const CAPTURE: u8 = 70;
    pub const FASTCALL2: u8 = 74;
    pub const FASTCALL2K: u8 = 75;
    pub const JUMPXEQKNIL: u8 = 77;
    pub const JUMPXEQKB: u8 = 78;
    pub const JUMPXEQKN: u8 = 79;
    pub const JUMPXEQKS: u8 = 80;
    pub const GETUDATAKS: u8 = 83;
    pub const SETUDATAKS: u8 = 84;
    pub const NAMECALLUDATA: u8 = 85;
    pub const NEWCLASSMEMBER: u8 = 86;
    pub const CALLFB: u8 = 87;
    pub const CMPPROTO: u8 = 88;
    pub const NEWCLASS: u8 = 90;

    /// How many words an instruction takes, as in Luau's `getOpLength`.
    pub fn length(opcode: u8) -> usize {
        match opcode {
            GETGLOBAL | SETGLOBAL | GETIMPORT | GETTABLEKS | SETTABLEKS | NAMECALL | JUMPIFEQ | JUMPIFLE | JUMPIFLT
            | JUMPIFNOTEQ | JUMPIFNOTLE | JUMPIFNOTLT | NEWTABLE | SETLIST | FORGLOOP | FASTCALL3 | LOADKX
            | FASTCALL2 | FASTCALL2K | JUMPXEQKNIL | JUMPXEQKB | JUMPXEQKN | JUMPXEQKS | GETUDATAKS | SETUDATAKS
            | NAMECALLUDATA | NEWCLASSMEMBER | CALLFB | CMPPROTO | NEWCLASS => 2,
            _ => 1,
        }
    }
}

/// The `LBC_CONSTANT_` tags of `Bytecode.h`.
mod constant {
    pub const NIL: u8 = 0;
    pub const BOOLEAN: u8 = 1;
    pub const NUMBER: u8 = 2;
    pub const STRING: u8 = 3;
    pub const IMPORT: u8 = 4;
    pub const TABLE: u8 = 5;
    pub const CLOSURE: u8 = 6;
    pub const VECTOR: u8 = 7;
    pub const TABLE_WITH_CONSTANTS: u8 = 8;
    pub const INTEGER: u8 = 9;
}

/// `LCT_UPVAL`: a closure captures an upvalue of the function around it, rather than one of its locals.
const CAPTURE_UPVALUE: u8 = 2;

/// For each function, in the bytecode's order, the first line on which it or a function inside it assigns to a local
/// that is outside it.
pub(super) fn outer_assignments(bytecode: &[u8]) -> Option<Vec<Option<usize>>> {
    let mut reader = Reader(bytecode);
    let version = reader.header()?;
    // Inner functions come first, so each function finds the answers for its own.
    let mut by_function: Vec<Vec<Assignment>> = Vec::new();
    for _ in 0..reader.varint()? {
        let function = reader.function(version)?;
        by_function.push(function.assignments(&by_function)?);
    }
    let _main_function = reader.varint()?;
    if !reader.0.is_empty() {
        return None;
    }
    Some(by_function.iter().map(|assignments| Some(assignments.first()?.line)).collect())
}

/// An assignment to one of a function's upvalues, which are the outer locals that it uses.
struct Assignment {
    upvalue: u8,
    line: usize,
}

/// One word of code: an opcode, and the operands A, B and C. B and C together are the operand D.
type Word = [u8; 4];

struct Function<'a> {
    code: &'a [Word],
    /// The positions in the bytecode of the functions that are written inside it.
    children: Vec<usize>,
    /// For each word of code.
    lines: Vec<usize>,
}

impl Function<'_> {
    /// The first assignment to each upvalue. `earlier` holds the same for the functions before this one.
    fn assignments(&self, earlier: &[Vec<Assignment>]) -> Option<Vec<Assignment>> {
        let mut found: Vec<Assignment> = Vec::new();
        let mut add = |upvalue, line| {
            if found.iter().all(|known| known.upvalue != upvalue) {
                found.push(Assignment { upvalue, line });
            }
        };
        let mut at = 0;
        while let Some(&[operation, _, b, c]) = self.code.get(at) {
            if operation == opcode::SETUPVAL {
                add(b, self.lines.get(at).copied().unwrap_or(1));
            } else if operation == opcode::NEWCLOSURE {
                let child = *self.children.get(usize::from(u16::from_le_bytes([b, c])))?;
                // A `CAPTURE` follows for each of the child's upvalues, and says where that comes from.
                let captures = &self.code[at + 1..];
                for assignment in earlier.get(child)? {
                    let &[opcode::CAPTURE, kind, source, _] = captures.get(usize::from(assignment.upvalue))? else {
                        return None;
                    };
                    if kind == CAPTURE_UPVALUE {
                        add(source, assignment.line);
                    }
                }
            }
            at += opcode::length(operation);
        }
        Some(found)
    }
}

/// The bytes that are still to be read.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Reads up to the functions, and returns the version.
    fn header(&mut self) -> Option<u8> {
        let version = self.byte()?;
        let types_version = self.byte()?;
        if !VERSIONS.contains(&version) || types_version != TYPES_VERSION {
            return None;
        }
        let _strings = self.list(Self::array::<1>)?;
        while self.byte()? != 0 {
            let _userdata_type_name = self.varint()?;
        }
        Some(version)
    }

    fn function(&mut self, version: u8) -> Option<Function<'a>> {
        let [_stack_size, _parameters, _upvalues, _is_vararg, _flags] = self.bytes()?;
        let _types = self.array::<1>()?;
        let code = self.array()?;
        self.list(Self::skip_constant)?;
        let children = self.list(Self::varint)?;
        let _first_line = self.varint()?;
        let _name = self.varint()?;
        let has_lines = self.byte()? != 0;
        let lines = if has_lines { self.lines(code.len())? } else { Vec::new() };
        let has_local_names = self.byte()? != 0;
        if has_local_names {
            return None;
        }
        if version >= FIRST_VERSION_WITH_FEEDBACK {
            for _ in 0..self.varint()? {
                let _slot_type = self.byte()?;
                let _instruction = self.varint()?;
            }
        }
        Some(Function { code, children, lines })
    }

    fn skip_constant(&mut self) -> Option<()> {
        match self.byte()? {
            constant::NIL => {}
            constant::BOOLEAN => _ = self.byte()?,
            constant::NUMBER => _ = self.take(size_of::<f64>())?,
            constant::STRING | constant::CLOSURE => _ = self.varint()?,
            constant::IMPORT => _ = self.take(size_of::<u32>())?,
            constant::TABLE => _ = self.list(Self::varint)?,
            constant::VECTOR => _ = self.take(size_of::<[f32; 4]>())?,
            constant::TABLE_WITH_CONSTANTS => {
                for _ in 0..self.varint()? {
                    let _key = self.varint()?;
                    let _value = self.take(size_of::<i32>())?;
                }
            }
            constant::INTEGER => {
                let _is_negative = self.byte()?;
                let _magnitude = self.varint()?;
            }
            _ => return None,
        }
        Some(())
    }

    /// A word's line is an offset of its own plus the base of its stretch of code. Both are stored as differences.
    fn lines(&mut self, words: usize) -> Option<Vec<usize>> {
        let stretch_log2 = u32::from(self.byte()?);
        let offset_differences = self.take(words)?;
        let last_stretch = words.checked_sub(1)?.checked_shr(stretch_log2)?;
        let mut bases = Vec::new();
        let mut base = 0i32;
        for _ in 0..=last_stretch {
            base = base.wrapping_add(i32::from_le_bytes(self.bytes()?));
            bases.push(base.max(0) as usize);
        }
        let mut lines = Vec::with_capacity(words);
        let mut offset = 0u8;
        for (word, difference) in offset_differences.iter().enumerate() {
            offset = offset.wrapping_add(*difference);
            lines.push(bases[word >> stretch_log2] + usize::from(offset));
        }
        Some(lines)
    }

    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn bytes<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    /// LEB128: seven bits to a byte, lowest first, with the top bit set in all but the last.
    fn varint(&mut self) -> Option<usize> {
        let last = self.0.iter().position(|byte| byte & 0x80 == 0)?;
        let digits = self.take(last + 1)?;
        Some(digits.iter().rev().fold(0, |number: usize, byte| number.wrapping_shl(7) | usize::from(byte & 0x7f)))
    }

    /// A count, and then so many items of `N` bytes.
    fn array<const N: usize>(&mut self) -> Option<&'a [[u8; N]]> {
        let count = self.varint()?;
        let (items, _) = self.take(count.checked_mul(N)?)?.as_chunks();
        Some(items)
    }

    /// A count, and then so many items that `read` reads.
    fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.varint()?).map(|_| read(self)).collect()
    }
}
