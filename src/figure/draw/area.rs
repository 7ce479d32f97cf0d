//! Points and rectangles on a page, from its top left corner.

pub type Position = (f64, f64);

/// The point at a `fraction` of a line segment.
pub fn lerp([from, to]: [Position; 2], fraction: f64) -> Position {
    (from.0 * (1.0 - fraction) + to.0 * fraction, from.1 * (1.0 - fraction) + to.1 * fraction)
}

pub fn distance(a: Position, b: Position) -> f64 {
    ((a.0 - b.0) * (a.0 - b.0) + (a.1 - b.1) * (a.1 - b.1)).sqrt()
}

#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    pub fn from_corners(a: Position, b: Position) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    /// The rectangle that extends `dx` to each side of a point, and `dy` above and below it.
    pub fn around(middle: Position, dx: f64, dy: f64) -> Self {
        Self::from_corners(middle, middle).expanded(dx, dy)
    }

    pub fn expanded(self, dx: f64, dy: f64) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left - dx, top: top - dy, right: right + dx, bottom: bottom + dy }
    }

    pub fn shifted(self, right: f64) -> Self {
        Self { left: self.left + right, right: self.right + right, ..self }
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Position {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    /// The corners as a closed polyline.
    pub fn outline(self) -> [Position; 5] {
        let Self { left, top, right, bottom } = self;
        [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    }

    /// Through the middle, from left to right.
    pub fn midline(self) -> [Position; 2] {
        [(self.left, self.centre().1), (self.right, self.centre().1)]
    }

    /// The fractions of a line segment between which it is inside (Liang–Barsky clipping).
    pub fn clip(self, [from, to]: [Position; 2]) -> Option<[f64; 2]> {
        let [mut start, mut end] = [0.0_f64, 1.0];
        let axes = [(from.0, to.0, self.left, self.right), (from.1, to.1, self.top, self.bottom)];
        for (from, to, low, high) in axes {
            if from.max(to) < low || from.min(to) > high {
                return None;
            }
            if from != to {
                let [a, b] = [low, high].map(|edge| (edge - from) / (to - from));
                (start, end) = (start.max(a.min(b)), end.min(a.max(b)));
            }
        }
        (start <= end).then_some([start, end])
    }

    /// 0 for a point inside it.
    pub fn distance_to(self, (x, y): Position) -> f64 {
        distance((x, y), (x.max(self.left).min(self.right), y.max(self.top).min(self.bottom)))
    }

    pub fn contains(self, other: Self) -> bool {
        self.left <= other.left
            && self.top <= other.top
            && self.right >= other.right
            && self.bottom >= other.bottom
    }

    pub fn intersects(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }
}
