//! Types that accept multiple YAML forms, and preserve error locations.

use std::borrow::Cow;
use std::iter::once;
use std::ops::{Deref, DerefMut};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::forms::{DeserializeByShape, List, Scalar};

/// Names the field that a bare value is assigned to. See [`Short`].
pub trait Shorthand {
    /// The field's name in the file.
    const KEY: &'static str;
}

/// A `T` written as a map of options, or as the bare text, number or list of its main field.
///
/// ```
/// use understudy_scenarios::{Short, Shorthand, Source};
///
/// #[derive(serde::Deserialize)]
/// struct Click { text: Option<String>, css: Option<String> }
/// impl Shorthand for Click { const KEY: &str = "text"; }
///
/// let clicks: Vec<Short<Click>> = Source::new("example", "[404, { css: .send }]").parse().unwrap();
/// assert_eq!(clicks[0].text.as_deref(), Some("404"));
/// assert_eq!(clicks[1].css.as_deref(), Some(".send"));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Short<T>(pub T);

/// One `T`, or a list of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Many<T>(pub Vec<T>);

impl<'de, T: Shorthand + Deserialize<'de>> DeserializeByShape<'de> for Short<T> {
    fn from_scalar<E: de::Error>(scalar: Scalar<E>) -> Result<Self, E> {
        Self::from_map(MapDeserializer::new(once((T::KEY, scalar))))
    }

    fn from_list<A: SeqAccess<'de>>(list: A) -> Result<Self, A::Error> {
        Self::from_map(MapDeserializer::new(once((T::KEY, List(list)))))
    }

    fn from_map<A: MapAccess<'de>>(map: A) -> Result<Self, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(Self)
    }
}

impl<'de, T: Deserialize<'de>> DeserializeByShape<'de> for Many<T> {
    fn from_scalar<E: de::Error>(scalar: Scalar<E>) -> Result<Self, E> {
        T::deserialize(scalar).map(Self::from)
    }

    fn from_list<A: SeqAccess<'de>>(list: A) -> Result<Self, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Self)
    }

    fn from_map<A: MapAccess<'de>>(map: A) -> Result<Self, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(Self::from)
    }
}

impl<'de, T: Shorthand + Deserialize<'de>> Deserialize<'de> for Short<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize_by_shape(deserializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Many<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize_by_shape(deserializer)
    }
}

/// Access to the entry of a map that has exactly one.
pub(crate) trait SingleEntry {
    fn get_single_entry(&self) -> Option<(&str, &Value)>;
}

impl SingleEntry for Value {
    fn get_single_entry(&self) -> Option<(&str, &Value)> {
        self.as_object().filter(|map| map.len() == 1)?.iter().next().map(|(key, value)| (key.as_str(), value))
    }
}

impl<T: Shorthand + Serialize> Serialize for Short<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let full_form = serde_json::to_value(&self.0).map_err(serde::ser::Error::custom)?;
        let short_form = full_form
            .get_single_entry()
            .filter(|(key, value)| *key == T::KEY && !value.is_object() && !value.is_null());
        short_form.map_or(&full_form, |(_, value)| value).serialize(serializer)
    }
}

impl<T: Serialize> Serialize for Many<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.as_slice() {
            [item] => item.serialize(serializer),
            all => all.serialize(serializer),
        }
    }
}

impl<T: Shorthand + JsonSchema> JsonSchema for Short<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Short{}", T::schema_name()).into()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("Short<{}>", T::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let full_form = T::json_schema(generator);
        let short_form = match full_form.as_value().pointer(&format!("/properties/{}", T::KEY)) {
            Some(field) if !field["type"].to_string().contains("string") => field.clone(),
            _ => json_schema!({ "type": ["string", "integer", "boolean"] }).into(),
        };
        json_schema!({ "anyOf": [short_form, full_form] })
    }
}

impl<T: JsonSchema> JsonSchema for Many<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Many{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [generator.subschema_for::<T>(), generator.subschema_for::<Vec<T>>()] })
    }
}

impl<T> Deref for Short<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Short<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T> Deref for Many<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> Default for Many<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> From<T> for Many<T> {
    fn from(item: T) -> Self {
        Self(vec![item])
    }
}
