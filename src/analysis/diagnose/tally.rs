//! What a mutant has done on the cases that it was tried on, and how much that says.

/// Evidence from this many runs counts half.
pub(super) const HALF_TRUSTED_RUNS: f64 = 10.0;
/// A mutant may spare fewer passing cases than this by chance.
const LEAST_PASSING: u32 = 6;
/// What passing all the stored cases is worth by itself, where other inputs may be illegal.
const TRUSTED_QUALITY: f64 = 0.35;

/// What a mutant does on a case that the program fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Effect {
    Right,
    /// The values are right, and only their format is not.
    Closer,
    /// It is wrong in another way.
    Different,
    Same,
    /// It crashes or hangs where the program did not, or there was no time to run it.
    Worse,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub failing: u32,
    /// Of the failing cases, those whose output it changed without a crash.
    pub changed: u32,
    /// Of those, the ones with the right values, and the ones that pass.
    pub helped: u32,
    pub fixed: u32,
    pub passing: u32,
    pub broken: u32,
    /// Generated inputs may be illegal, and it passes all the stored cases, of which some failed.
    pub passes_trusted: bool,
}

impl Tally {
    pub fn is_perfect(&self) -> bool {
        self.failing > 0 && self.fixed == self.failing && self.broken == 0
    }

    /// With one more failing case, in which it does not help.
    pub fn refuted(self) -> Self {
        Self { failing: self.failing + 1, ..self }
    }

    pub fn add(&mut self, effect: Effect) {
        self.failing += 1;
        self.changed += u32::from(!matches!(effect, Effect::Same | Effect::Worse));
        self.helped += u32::from(matches!(effect, Effect::Right | Effect::Closer));
        self.fixed += u32::from(effect == Effect::Right);
    }

    /// Whether more runs would hardly make it evidence.
    pub fn is_hopeless(&self) -> bool {
        let Self { failing, changed, helped, passing, broken, .. } = *self;
        (broken >= 2 + helped.min(1) && broken * 3 > passing)
            || (failing >= 3 && (changed == 0 || (helped == 0 && passing == 0)))
            || (failing >= 6 && helped <= 1)
    }

    /// From 0 to 1: how well it spares the passing cases, and how many runs show that.
    fn care(&self) -> f64 {
        let runs = f64::from(self.failing + self.passing);
        let spared = 1.0 - f64::from(self.broken) / f64::from(self.passing.max(1));
        spared.powi(3) * runs / (runs + HALF_TRUSTED_RUNS)
    }

    /// From 0 to 1: how far it turns failures into passes. One case may pass by chance.
    pub fn quality(&self) -> f64 {
        let share = (f64::from(self.helped) - 0.5).max(0.0) / f64::from(self.failing.max(1));
        let floor = if self.passes_trusted { TRUSTED_QUALITY } else { 0.0 };
        floor + (1.0 - floor) * share * self.care()
    }

    /// From 0 to 1: how far it changes the output of failing cases, and of no others.
    pub fn sharpness(&self) -> f64 {
        f64::from(self.changed) / f64::from(self.failing.max(1))
            * self.care()
            * f64::from(self.passing >= LEAST_PASSING)
    }
}
