//! The assertions that the probe evaluates: the scenario language's, without its shorthands.

use understudy_scenarios::page::{self as language, Edge, Style};

use super::{ElementTarget, PinnedPosition};

request_types! {
    #[serde(tag = "type", rename_all_fields = "camelCase")]
    #[allow(clippy::large_enum_variant, reason = "only one exists at a time")]
    pub(crate) enum Assertion {
        See(TextAssertion),
        NotSee(TextAssertion),
        Announced(TextAssertion),
        Order { texts: Vec<String> },
        Styled {
            text: String,
            #[cfg_attr(test, ts(type = "Style"))]
            style: Style,
            beside: String,
        },
        Contrast { texts: Vec<String> },
        Link { text: String, to: String },
        Selected { text: String },
        Clipboard { text: String },
        /// With no `texts`, the subject is the whole transcript.
        Look { texts: Vec<String>, like: Vec<SavedAppearance>, unlike: Vec<SavedAppearance> },
        Idle,
        Present { target: ElementTarget },
        Enabled { target: ElementTarget },
        Named { target: ElementTarget },
        Focus { target: ElementTarget },
        Value(ValueAssertion),
        Measure(MeasureAssertion),
        Fits,
        Pin { target: ElementTarget },
        Anchored(AnchorAssertion),
        Script { source: String },
        Not { assertion: Box<Assertion> },
    }

    #[derive(Default)]
    #[cfg_attr(test, ts(optional_fields))]
    pub(crate) struct TextAssertion {
        pub text: Vec<String>,
        /// A regular expression, for text that has appeared since the last prompt.
        pub pattern: Option<String>,
        /// Describes `pattern` in a failure.
        pub meaning: Option<String>,
        pub exact: bool,
        pub count: Option<u32>,
        pub in_view: bool,
        /// How soon after the text is rendered the view must reach it.
        pub keeps_up_ms: Option<f64>,
        pub inside: Option<ElementTarget>,
        pub between: Option<[String; 2]>,
    }

    #[cfg_attr(test, ts(optional_fields))]
    pub(crate) struct SavedAppearance {
        pub name: String,
        /// Absent if no step has saved one under `name`.
        pub appearance: Option<String>,
    }

    #[cfg_attr(test, ts(optional_fields))]
    pub(crate) struct ValueAssertion {
        pub of: ElementTarget,
        pub is: Option<String>,
        pub contains: Option<String>,
    }

    #[cfg_attr(test, ts(optional_fields))]
    pub(crate) struct AnchorAssertion {
        /// Absent if no `pin` step has run.
        pub pinned: Option<PinnedPosition>,
        pub tolerance: Option<f64>,
    }

    /// Lengths are in CSS pixels.
    #[cfg_attr(test, ts(optional_fields))]
    pub(crate) struct MeasureAssertion {
        pub of: ElementTarget,
        pub width: Option<f64>,
        pub height: Option<f64>,
        pub padding: Option<f64>,
        pub font_family: Option<String>,
        pub font_size: Option<f64>,
        pub font_weight: Option<u32>,
        pub in_view: bool,
        pub same_width: Option<ElementTarget>,
        pub inside: Option<ElementTarget>,
        pub aligned: Option<Alignment>,
        pub within: Option<Proximity>,
        pub tolerance: Option<f64>,
    }

    pub(crate) struct Alignment {
        pub with: ElementTarget,
        #[cfg_attr(test, ts(type = "Array<Edge>"))]
        pub edges: Vec<Edge>,
    }

    pub(crate) struct Proximity {
        pub of: ElementTarget,
        pub px: u32,
    }
}

impl Assertion {
    pub fn see(text: &str) -> Self {
        Self::See(TextAssertion { text: vec![text.to_owned()], ..TextAssertion::default() })
    }

    /// Whether the probe needs to know which of its texts the agent has sent.
    pub fn is_about_agent_text(&self) -> bool {
        matches!(self, Self::See(_) | Self::NotSee(_) | Self::Order { .. } | Self::Styled { .. } | Self::Not { .. })
    }

    /// The JavaScript expression that it evaluates, if any.
    pub fn get_script(&self) -> Option<&str> {
        if let Self::Not { assertion } = self {
            return assertion.get_script();
        }
        if let Self::Script { source } = self { Some(source) } else { None }
    }
}

impl From<&language::TextAssertion> for TextAssertion {
    fn from(step: &language::TextAssertion) -> Self {
        Self {
            text: step.text.to_vec(),
            pattern: step.pattern.clone(),
            meaning: step.meaning.clone(),
            exact: step.exact,
            count: step.count,
            in_view: step.in_view,
            keeps_up_ms: step.keeps_up.map(|duration| duration.0.as_secs_f64() * 1e3),
            inside: step.inside.as_deref().map(Into::into),
            between: step.between.clone(),
        }
    }
}

impl From<&language::Measure> for MeasureAssertion {
    fn from(step: &language::Measure) -> Self {
        Self {
            of: (&*step.of).into(),
            width: step.width,
            height: step.height,
            padding: step.padding,
            font_family: step.font_family.clone(),
            font_size: step.font_size,
            font_weight: step.font_weight,
            in_view: step.in_view,
            same_width: step.same_width.as_deref().map(Into::into),
            inside: step.inside.as_deref().map(Into::into),
            aligned: step.aligned.as_ref().map(|it| Alignment { with: (&*it.with).into(), edges: it.edges.to_vec() }),
            within: step.within.as_ref().map(|it| Proximity { of: (&*it.of).into(), px: it.px }),
            tolerance: step.tolerance,
        }
    }
}
