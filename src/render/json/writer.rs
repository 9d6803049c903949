//! Indented JSON, laid out as serde_json does it.
//!
//! serde_json looks at a string byte by byte, and lets nobody else escape it. In an outage, when the
//! answer is mostly stack traces, that took a quarter of the time. It still writes the numbers.

use std::io::{self, Write};

use serde::ser::{self, Error as _, Impossible, Serialize};
use serde_json::Error;

use super::string;

/// How much text is gathered before it is passed on.
const BATCH: usize = 64 << 10;

type Result<T = ()> = std::result::Result<T, Error>;

pub struct Writer<'a> {
    out: &'a mut dyn Write,
    text: Vec<u8>,
    /// The brackets that will close the open lists and objects.
    closers: Vec<u8>,
    /// The innermost of those has no item yet.
    is_empty: bool,
}

impl<'a> Writer<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, text: Vec::new(), closers: Vec::new(), is_empty: true }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.text.push(b'\n');
        self.out.write_all(&self.text)
    }

    fn open(&mut self, [opener, closer]: [u8; 2]) -> Result<&mut Self> {
        self.text.push(opener);
        self.closers.push(closer);
        self.is_empty = true;
        Ok(self)
    }

    fn start_item(&mut self) -> Result {
        if !std::mem::take(&mut self.is_empty) {
            self.text.push(b',');
        }
        self.start_line()
    }

    fn close(&mut self) -> Result {
        let closer = self.closers.pop();
        if !std::mem::take(&mut self.is_empty) {
            self.start_line()?;
        }
        self.text.extend(closer);
        Ok(())
    }

    fn start_line(&mut self) -> Result {
        self.text.push(b'\n');
        // Standard output would hold back a part of a line, and write it by itself.
        if self.text.len() >= BATCH {
            self.out.write_all(&self.text).map_err(Error::io)?;
            self.text.clear();
        }
        self.closers.iter().for_each(|_| self.text.extend_from_slice(b"  "));
        Ok(())
    }
}

macro_rules! as_serde_json_does {
    ($($method:ident($type:ty)),+) => {$(
        fn $method(self, value: $type) -> Result {
            serde_json::to_writer(&mut self.text, &value)
        }
    )+};
}

macro_rules! in_no_answer {
    ($($method:ident($($type:ty),+) -> $result:ty),+) => {$(
        fn $method(self, $(_: $type),+) -> Result<$result> {
            Err(Error::custom(concat!("no answer needs ", stringify!($method))))
        }
    )+};
}

impl ser::Serializer for &mut Writer<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeTuple = Impossible<(), Error>;
    type SerializeTupleStruct = Impossible<(), Error>;
    type SerializeTupleVariant = Impossible<(), Error>;
    type SerializeStructVariant = Impossible<(), Error>;

    as_serde_json_does! {
        serialize_bool(bool), serialize_f32(f32), serialize_f64(f64),
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64),
        serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64)
    }

    in_no_answer! {
        serialize_char(char) -> (),
        serialize_bytes(&[u8]) -> (),
        serialize_unit_struct(&'static str) -> (),
        serialize_tuple(usize) -> Self::SerializeTuple,
        serialize_tuple_struct(&'static str, usize) -> Self::SerializeTupleStruct,
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Self::SerializeTupleVariant,
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Self::SerializeStructVariant
    }

    fn serialize_str(self, text: &str) -> Result {
        string::write(text, &mut self.text);
        Ok(())
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Result {
        self.serialize_str(name)
    }

    fn serialize_unit(self) -> Result {
        serde_json::to_writer(&mut self.text, &())
    }

    fn serialize_none(self) -> Result {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result {
        self.collect_map([(name, value)])
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self> {
        self.open(*b"[]")
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self> {
        self.open(*b"{}")
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self> {
        self.open(*b"{}")
    }
}

impl ser::SerializeSeq for &mut Writer<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        self.start_item()?;
        value.serialize(&mut **self)
    }

    fn end(self) -> Result {
        self.close()
    }
}

/// Every key in an answer is a string.
impl ser::SerializeMap for &mut Writer<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
        self.start_item()?;
        key.serialize(&mut **self)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        self.text.extend_from_slice(b": ");
        value.serialize(&mut **self)
    }

    fn end(self) -> Result {
        self.close()
    }
}

impl ser::SerializeStruct for &mut Writer<'_> {
    type Ok = ();
    type Error = Error;

    /// A field's name is our own, and needs no escaping.
    #[inline(always)]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result {
        self.start_item()?;
        self.text.push(b'"');
        self.text.extend_from_slice(name.as_bytes());
        self.text.extend_from_slice(b"\": ");
        value.serialize(&mut **self)
    }

    fn end(self) -> Result {
        self.close()
    }
}
