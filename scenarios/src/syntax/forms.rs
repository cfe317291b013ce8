//! Deserializes a value whose shape (scalar, list or map) is not known in advance, without buffering it.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::Value;

/// A type with one constructor for each shape of YAML value.
pub(crate) trait DeserializeByShape<'de>: Sized {
    fn from_scalar<E: de::Error>(scalar: Scalar<E>) -> Result<Self, E>;
    fn from_list<A: SeqAccess<'de>>(list: A) -> Result<Self, A::Error>;
    fn from_map<A: MapAccess<'de>>(map: A) -> Result<Self, A::Error>;

    fn deserialize_by_shape<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor(PhantomData))
    }
}

struct ShapeVisitor<T>(PhantomData<T>);

impl<'de, T: DeserializeByShape<'de>> Visitor<'de> for ShapeVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        T::from_scalar(Scalar(text.into(), PhantomData))
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<T, E> {
        T::from_scalar(Scalar(flag.into(), PhantomData))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        T::from_scalar(Scalar(number.into(), PhantomData))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        T::from_scalar(Scalar(number.into(), PhantomData))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        T::from_scalar(Scalar(number.into(), PhantomData))
    }

    fn visit_unit<E: de::Error>(self) -> Result<T, E> {
        T::from_map(de::value::MapDeserializer::new(std::iter::empty::<((), ())>()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        T::from_list(list)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::from_map(map)
    }
}

/// A deserializer over a parsed scalar. It converts the scalar to a string if a string is requested.
pub(crate) struct Scalar<E>(Value, PhantomData<E>);

impl<'de, E: de::Error> Deserializer<'de> for Scalar<E> {
    type Error = E;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.0 {
            Value::String(text) => visitor.visit_string(text),
            Value::Bool(flag) => visitor.visit_bool(flag),
            number => match (number.as_u64(), number.as_i64()) {
                (Some(unsigned), _) => visitor.visit_u64(unsigned),
                (_, Some(negative)) => visitor.visit_i64(negative),
                _ => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
            },
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.0 {
            Value::String(text) => visitor.visit_string(text),
            // `1.10` was already parsed as 1.1, so its source text cannot be recovered.
            number if number.is_f64() => Err(E::invalid_type(Unexpected::Other("decimal number"), &"a quoted string")),
            other => visitor.visit_string(other.to_string()),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_some(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, E> {
        visitor.visit_enum(String::deserialize(self)?.into_deserializer())
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}

impl<E: de::Error> IntoDeserializer<'_, E> for Scalar<E> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A deserializer over a sequence, which can also deserialize into an `Option`.
pub(super) struct List<A>(pub A);

impl<'de, A: SeqAccess<'de>> Deserializer<'de> for List<A> {
    type Error = A::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, A::Error> {
        visitor.visit_seq(self.0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, A::Error> {
        visitor.visit_some(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct seq
        tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de, A: SeqAccess<'de>> IntoDeserializer<'de, A::Error> for List<A> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
