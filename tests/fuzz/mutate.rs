//! Mutates samples at the level of bytes, lines and parsed values.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use serde_json::{Value, json};
use understudy_scenarios::Source;

/// A longer input would only be slower.
const MAX_INPUT_BYTES: usize = 64 << 10;
const MAX_CORPUS_SIZE: usize = 256;

/// Tokens that are significant to one of the parsers, separated by `|`.
const TOKENS: &str = "\n|\r\n|\r|\t| |  |\0|\u{feff}|\u{a0}|\u{85}|\u{2028}|\u{1b}[31m|é|東|🎉|İ|…|\"|'|\\|\\u0000|\\ud83d|\",\"\
    |{|}|[|]|,|:|: |- |? |#| #|&a |*a|<<|<<: |!!binary |!x |>-\n|---\n|...\n|%|~|null|true|yes|.nan|.inf|0|-1|1.10|1e999|0x10\
    |007|18446744073709551616|{{|}}|{{{{|{{#}}|{{a#}}|{{CWD}}|{{SESSION}}|{{3 lines of #}}|{{2KiB of é}}|${|$${|${PORT}\
    |${env:|$|+|ms|/|..|/home/|`|```|~~~|*|**|_|> |1. |===|<|>|<!--|-->|<pre>|](|]: |![|&amp;|javascript:|token=|Bearer ";

/// Makes inputs from samples, and from the inputs that were accepted before.
pub struct Mutator {
    random: Rng,
    samples: Vec<Vec<u8>>,
    corpus: Vec<Vec<u8>>,
    tokens: Vec<&'static str>,
    /// The values that each key has anywhere in the samples.
    values: BTreeMap<String, Vec<Value>>,
}

impl Mutator {
    pub fn new(seed: u64, samples: Vec<String>) -> Self {
        let mut values = BTreeMap::new();
        for sample in &samples {
            let lines: Result<Value, _> = sample.lines().map(serde_json::from_str::<Value>).collect();
            collect_values("", &lines.ok().or_else(|| parse_yaml(sample)).unwrap_or_default(), &mut values);
        }
        let samples = samples.into_iter().map(Vec::from).collect();
        let tokens = TOKENS.split('|').chain(["|"]).collect();
        Self { random: Rng::with_seed(seed), samples, corpus: Vec::new(), tokens, values }
    }

    pub fn generate_input(&mut self) -> Vec<u8> {
        let corpus_entry = self.random.choice(&self.corpus).filter(|_| self.random.bool()).cloned();
        let mut input = corpus_entry.unwrap_or_else(|| self.choose_sample());
        // A log's lines are independent, so many can be mutated at once.
        let entries = input.windows(2).filter(|pair| pair == b"\n{").count();
        for _ in 0..self.random.usize(1..=3 + entries / 2) {
            match self.random.u8(..6) {
                0 => self.mutate_lines(&mut input),
                1..5 if self.mutate_value(&mut input).is_some() => {}
                _ => self.mutate_bytes(&mut input),
            }
            input.truncate(MAX_INPUT_BYTES);
        }
        input
    }

    /// Lets later inputs start from `input`, so that mutations accumulate.
    pub fn add_to_corpus(&mut self, input: Vec<u8>) {
        if self.corpus.len() == MAX_CORPUS_SIZE {
            self.corpus.swap_remove(self.random.usize(..MAX_CORPUS_SIZE));
        }
        self.corpus.push(input);
    }

    fn choose_sample(&mut self) -> Vec<u8> {
        self.random.choice(&self.samples).unwrap().clone()
    }

    fn choose_token(&mut self) -> &'static str {
        self.random.choice(&self.tokens).unwrap()
    }

    fn choose_range(&mut self, length: usize, max_length: usize) -> Range<usize> {
        let start = self.random.usize(..=length);
        start..length.min(start + self.random.usize(..=max_length))
    }

    /// Up to three whole lines.
    fn choose_line_range(&mut self, text: &[u8]) -> Range<usize> {
        let lengths: Vec<_> = text.split_inclusive(|byte| *byte == b'\n').map(<[u8]>::len).collect();
        let lines = self.choose_range(lengths.len(), 3);
        lengths[..lines.start].iter().sum()..lengths[..lines.end].iter().sum()
    }

    fn mutate_bytes(&mut self, input: &mut Vec<u8>) {
        let range = self.choose_range(input.len(), 4);
        let new = match self.random.u8(..16) {
            0 => return input.truncate(range.start),
            1 => vec![self.random.u8(..)],
            2 => self.choose_token().repeat(1 << self.random.u8(..12)).into(),
            3 | 4 => Vec::new(),
            5..8 => {
                let other = self.choose_sample();
                other[self.choose_range(other.len(), 40)].into()
            }
            _ => self.choose_token().into(),
        };
        input.splice(range, new);
    }

    fn mutate_lines(&mut self, input: &mut Vec<u8>) {
        let other = if self.random.bool() { self.choose_sample() } else { input.clone() };
        let range = self.choose_line_range(input);
        let new = self.choose_line_range(&other);
        input.splice(range, other[new].iter().copied());
    }

    /// Changes one value in a line of JSON, or in a whole JSON or YAML file, and keeps the syntax valid.
    fn mutate_value(&mut self, input: &mut Vec<u8>) -> Option<()> {
        let (range, mut document) = self.parse_document(input)?;
        let (key, part) = self.choose_node(String::new(), &mut document);
        let new = self.generate_value(&key);
        match (&mut *part, new) {
            (Value::String(text), Value::String(more)) if self.random.bool() => {
                text.insert_str(text.floor_char_boundary(self.random.usize(..=text.len())), &more);
            }
            (Value::Array(items), _) if self.random.bool() => {
                items.extend_from_within(self.choose_range(items.len(), 2))
            }
            (Value::Array(items), new) if self.random.bool() => items.insert(self.random.usize(..=items.len()), new),
            (Value::Object(fields), Value::Object(more)) if self.random.bool() => fields.extend(more),
            (Value::Object(fields), new) if self.random.bool() => {
                _ = fields.insert(self.choose_token().to_owned(), new)
            }
            (Value::Object(fields), _) if self.random.bool() => fields.retain(|_, _| self.random.u8(..4) > 0),
            (_, new) => *part = new,
        }
        input.splice(range, format!("{document}\n").into_bytes());
        Some(())
    }

    fn parse_document(&mut self, input: &[u8]) -> Option<(Range<usize>, Value)> {
        let text = str::from_utf8(input).ok()?;
        let start = self.choose_line_range(input).start;
        let line = text[start..].split_inclusive('\n').next().unwrap_or_default();
        let in_line = serde_json::from_str(line).ok().map(|value| (start..start + line.len(), value));
        let found = in_line.or_else(|| Some((0..text.len(), parse_yaml(text)?)));
        found.filter(|(_, value)| value.is_object())
    }

    /// Chooses a node within `value`, and returns it with the key of the node or of its enclosing array.
    fn choose_node<'a>(&mut self, key: String, value: &'a mut Value) -> (String, &'a mut Value) {
        let count = value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len())).unwrap_or(0);
        if count == 0 || self.random.u8(..8) == 0 {
            return (key, value);
        }
        // A last field is most often the payload, after an envelope that is soon exhausted.
        let index = if self.random.bool() { count - 1 } else { self.random.usize(..count) };
        let (key, inner) = match value {
            Value::Object(fields) => fields.iter_mut().nth(index).map(|(key, field)| (key.clone(), field)).unwrap(),
            items => (key, &mut items[index]),
        };
        self.choose_node(key, inner)
    }

    /// Returns an edge case, or a value that the samples have under `key` or another key.
    fn generate_value(&mut self, key: &str) -> Value {
        match self.random.u8(..10) {
            0 | 1 => {
                let edge_cases =
                    json!([null, true, 0, -1, 0.5, 1e308, -1e308, u32::MAX, u64::MAX, i64::MIN, "", [], {}, [null]]);
                self.random.choice(edge_cases.as_array().unwrap()).unwrap().clone()
            }
            2 => (0..self.random.u8(..64)).fold(json!(1), |inner, _| json!({ "a": inner })),
            3..6 => (0..self.random.u8(1..4)).map(|_| self.choose_token()).collect::<String>().into(),
            roll => {
                let any = self.random.choice(self.values.values());
                let values = self.values.get(key).filter(|_| roll > 6).or(any);
                values.and_then(|values| self.random.choice(values)).cloned().unwrap_or_default()
            }
        }
    }
}

fn parse_yaml(text: &str) -> Option<Value> {
    Source::new("input", text).parse().ok()
}

fn collect_values(key: &str, value: &Value, values: &mut BTreeMap<String, Vec<Value>>) {
    values.entry(key.to_owned()).or_default().push(value.clone());
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_values(key, item, values)),
        Value::Object(fields) => fields.iter().for_each(|(key, field)| collect_values(key, field, values)),
        _ => {}
    }
}
