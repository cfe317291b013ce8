//! Deserializes a step. Its key determines whether it is an agent, page or flow step.

use std::borrow::Cow;
use std::iter::empty;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_saphyr::Spanned;

use super::{Step, StepKind};
use crate::syntax::{DeserializeByShape, Scalar};
use crate::{AgentStep, Flow, PageStep, Source};

const EXPECTED_STEP: &str =
    "a step: a word, or a map with one key (indent its options, or start the next step with `-`)";

struct StepKeys {
    agent: &'static [&'static str],
    page: &'static [&'static str],
    all: Vec<&'static str>,
}

static KEYS: LazyLock<StepKeys> = LazyLock::new(|| {
    let (agent, page) = (list_variant_names::<AgentStep>(), list_variant_names::<PageStep>());
    StepKeys { agent, page, all: [agent, page, list_variant_names::<Flow>()].concat() }
});

pub(super) fn get_step_keys() -> &'static [&'static str] {
    &KEYS.all
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spanned { value: kind, defined, .. } = Spanned::<StepKind>::deserialize(deserializer)?;
        Ok(Self {
            kind,
            line: defined.line() as usize,
            source: None,
            bytes: Source::get_byte_range(defined).unwrap_or(0..0),
        })
    }
}

impl<'de> Deserialize<'de> for StepKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize_by_shape(deserializer)
    }
}

impl<'de> DeserializeByShape<'de> for StepKind {
    fn from_scalar<E: de::Error>(word: Scalar<E>) -> Result<Self, E> {
        StepAccess::<MapDeserializer<std::iter::Empty<((), ())>, E>> { key: String::deserialize(word)?, value: None }
            .dispatch()
    }

    fn from_list<A: SeqAccess<'de>>(_: A) -> Result<Self, A::Error> {
        Err(de::Error::invalid_type(Unexpected::Seq, &EXPECTED_STEP))
    }

    fn from_map<A: MapAccess<'de>>(mut map: A) -> Result<Self, A::Error> {
        let key = map.next_key()?.ok_or_else(|| de::Error::invalid_length(0, &EXPECTED_STEP))?;
        let kind = StepAccess { key, value: Some(&mut map) }.dispatch()?;
        match map.next_key::<String>()? {
            Some(extra) => {
                Err(de::Error::invalid_value(Unexpected::Other(&format!("second key `{extra}`")), &EXPECTED_STEP))
            }
            None => Ok(kind),
        }
    }
}

/// Presents a step whose key was consumed as an enum variant. A bare key has no `value`, which means default options.
struct StepAccess<A> {
    key: String,
    value: Option<A>,
}

impl<'de, A: MapAccess<'de>> StepAccess<A> {
    fn dispatch(self) -> Result<StepKind, A::Error> {
        let key = self.key.clone();
        let step = de::value::EnumAccessDeserializer::new(self);
        match key.as_str() {
            key if KEYS.agent.contains(&key) => AgentStep::deserialize(step).map(StepKind::Agent),
            key if KEYS.page.contains(&key) => PageStep::deserialize(step).map(StepKind::Page),
            key if KEYS.all.contains(&key) => Flow::deserialize(step).map(StepKind::Flow),
            key => Err(de::Error::unknown_field(key, Step::keys())),
        }
    }
}

impl<'de, A: MapAccess<'de>> de::EnumAccess<'de> for StepAccess<A> {
    type Error = A::Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), A::Error> {
        Ok((seed.deserialize(self.key.as_str().into_deserializer())?, self))
    }
}

impl<'de, A: MapAccess<'de>> de::VariantAccess<'de> for StepAccess<A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.value.map_or(Ok(()), |mut map| map.next_value())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        match self.value {
            Some(mut map) => map.next_value_seed(seed),
            None => seed.deserialize(MapDeserializer::new(empty::<((), ())>())).map_err(|_: A::Error| {
                de::Error::invalid_value(
                    Unexpected::Other("bare word"),
                    &format!("`{}:` and a value", self.key).as_str(),
                )
            }),
        }
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, A::Error> {
        self.newtype_variant_seed(VisitorSeed(visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, A::Error> {
        self.newtype_variant_seed(VisitorSeed(visitor))
    }
}

struct VisitorSeed<V>(V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for VisitorSeed<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_any(self.0)
    }
}

/// Returns the serialized variant names of the enum `T`.
fn list_variant_names<'de, T: Deserialize<'de>>() -> &'static [&'static str] {
    struct VariantNameCollector<'a>(&'a mut &'static [&'static str]);

    impl<'de> Deserializer<'de> for VariantNameCollector<'_> {
        type Error = de::value::Error;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(de::Error::custom("this deserializer only collects variant names"))
        }

        fn deserialize_enum<V: Visitor<'de>>(
            self,
            _: &str,
            names: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = names;
            self.deserialize_any(visitor)
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
            newtype_struct seq tuple tuple_struct map struct identifier ignored_any
        }
    }

    let mut names: &[&str] = &[];
    _ = T::deserialize(VariantNameCollector(&mut names));
    names
}

impl JsonSchema for Step {
    fn schema_name() -> Cow<'static, str> {
        "Step".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let is_valid_without_value = |key: &&&str| StepKind::deserialize(Value::from(**key)).is_ok();
        json_schema!({ "anyOf": [
            { "enum": Self::keys().iter().filter(is_valid_without_value).collect::<Vec<_>>() },
            generator.subschema_for::<AgentStep>(),
            generator.subschema_for::<PageStep>(),
            generator.subschema_for::<Flow>(),
        ] })
    }
}
