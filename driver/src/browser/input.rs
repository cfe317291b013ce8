//! Real keyboard, pointer and wheel input.

use std::time::Duration;

use fantoccini::actions::{
    InputSource, KeyAction, KeyActions, MOUSE_BUTTON_LEFT, MouseActions, PointerAction, WheelAction, WheelActions,
};
use understudy_scenarios::page::{Chord, Size};

use super::devtools::DevTools;
use super::webdriver::WebDriverSession;
use super::{BrowserError, BrowserResult};
use crate::probe::protocol::Point;

/// The interval between the clicks of a person's double click.
const DOUBLE_CLICK_INTERVAL: Duration = Duration::from_millis(80);
const BUTTON_DOWN: PointerAction = PointerAction::Down { button: MOUSE_BUTTON_LEFT };
const BUTTON_UP: PointerAction = PointerAction::Up { button: MOUSE_BUTTON_LEFT };

/// Sends input to the current window. Points are in the viewport of the current frame.
pub(crate) struct Input<'a> {
    pub(super) session: &'a WebDriverSession,
    pub(super) frame_origin: Point,
    pub(super) viewport: &'a Size,
}

fn move_to(Point { x, y }: Point) -> PointerAction {
    PointerAction::MoveTo { duration: Some(Duration::ZERO), x: x.round(), y: y.round() }
}

impl Input<'_> {
    /// WebDriver refuses a point outside the window.
    fn to_window_point(&self, point: Point) -> Point {
        let clamp = |coordinate: f64, size: u32| coordinate.min(f64::from(size) - 1.0).max(0.0);
        Point {
            x: clamp(point.x + self.frame_origin.x, self.viewport.width),
            y: clamp(point.y + self.frame_origin.y, self.viewport.height),
        }
    }

    async fn perform_pointer_actions(&self, actions: impl IntoIterator<Item = PointerAction>) -> BrowserResult {
        let sequence = actions.into_iter().fold(MouseActions::new("mouse".to_owned()), MouseActions::then);
        self.session.perform_actions(sequence).await
    }

    pub async fn move_pointer(&self, point: Point) -> BrowserResult {
        self.perform_pointer_actions([move_to(self.to_window_point(point))]).await
    }

    /// Moves the pointer to the window's corner, where it hovers over no control.
    pub async fn park_pointer(&self) -> BrowserResult {
        self.perform_pointer_actions([move_to(Point { x: 0.0, y: 0.0 })]).await
    }

    pub async fn click(&self, point: Point, is_double: bool) -> BrowserResult {
        let mut actions = vec![move_to(self.to_window_point(point)), BUTTON_DOWN, BUTTON_UP];
        if is_double {
            actions.extend([PointerAction::Pause { duration: DOUBLE_CLICK_INTERVAL }, BUTTON_DOWN, BUTTON_UP]);
        }
        self.perform_pointer_actions(actions).await
    }

    pub async fn drag(&self, from: Point, to: Point) -> BrowserResult {
        let from = self.to_window_point(from);
        let to = self.to_window_point(to);
        let middle = Point { x: f64::midpoint(from.x, to.x), y: f64::midpoint(from.y, to.y) };
        self.perform_pointer_actions([move_to(from), BUTTON_DOWN, move_to(middle), move_to(to), BUTTON_UP]).await
    }

    pub async fn turn_wheel(&self, point: Point, delta_x: f64, delta_y: f64) -> BrowserResult {
        let Point { x, y } = self.to_window_point(point);
        let [x, y, delta_x, delta_y] = [x, y, delta_x, delta_y].map(|pixels| pixels.round() as i64);
        let scroll = WheelAction::Scroll { duration: Some(Duration::ZERO), x, y, delta_x, delta_y };
        self.session.perform_actions(WheelActions::new("wheel".to_owned()).then(scroll)).await
    }

    async fn press_chords(&self, chords: Vec<Chord>) -> BrowserResult {
        let mut sequence = KeyActions::new("keyboard".to_owned());
        for Chord(keys) in chords {
            sequence = keys.iter().fold(sequence, |sequence, &value| sequence.then(KeyAction::Down { value }));
            sequence = keys.iter().rfold(sequence, |sequence, &value| sequence.then(KeyAction::Up { value }));
        }
        self.session.perform_actions(sequence).await
    }

    /// Presses and releases each chord, given by a name such as `Control+a`.
    pub async fn press_keys(&self, names: &[impl AsRef<str>]) -> BrowserResult {
        let chords: Result<_, _> = names.iter().map(|name| Chord::parse(name.as_ref())).collect();
        self.press_chords(chords.map_err(BrowserError::from_parse_error("a key's name"))?).await
    }

    /// A remote browser may run on another operating system than the bot.
    fn is_on_macos(&self) -> bool {
        self.session.get_capability("/platformName").to_lowercase().starts_with("mac")
    }

    pub async fn select_all(&self) -> BrowserResult {
        self.press_keys(&[if self.is_on_macos() { "Meta+a" } else { "Control+a" }]).await
    }

    pub async fn move_caret_to_end(&self) -> BrowserResult {
        self.press_keys(&[if self.is_on_macos() { "Meta+ArrowDown" } else { "Control+End" }]).await
    }

    /// Types `text` key by key. Characters that no key produces, including line breaks, are inserted.
    pub async fn type_text(&self, text: &str) -> BrowserResult {
        let has_key = |character: &char| (' '..='~').contains(character);
        let characters: Vec<char> = text.chars().collect();
        for run in characters.chunk_by(|previous, next| has_key(previous) == has_key(next)) {
            if run.iter().all(has_key) {
                self.press_chords(run.iter().map(|&character| Chord(vec![character])).collect()).await?;
            } else {
                self.insert_text(&String::from_iter(run)).await?;
            }
        }
        Ok(())
    }

    pub async fn insert_text(&self, text: &str) -> BrowserResult {
        DevTools(self.session).insert_text(text).await
    }

    pub async fn compose_text(&self, text: &str) -> BrowserResult {
        DevTools(self.session).compose_text(text).await
    }
}
