//! How large a rule file may be, and how much its table may cost to compile.

/// The text of a rule file.
pub(crate) const MAX_RULE_FILE_BYTES: usize = 16 << 20;

/// The definitions of variables in a table.
pub(super) const MAX_VARIABLES: usize = 100_000;

/// A table's transitions, counted once for each symmetry and each choice of bound values.
pub(super) const MAX_CLAUSES: usize = 2_000_000;

/// The distinct tests of a cell that those transitions make. Transitions that end alike share theirs.
pub(super) const MAX_CHOICES: usize = 2_000_000;

/// The nodes of a compiled tree.
pub(super) const MAX_TREE_NODES: usize = 2_000_000;

/// The entries of a compiled tree, at four bytes each.
pub(super) const MAX_TREE_ENTRIES: usize = 1 << 25;

/// What the compiler may remember of the parts of the tree that it has made.
pub(super) const MAX_REMEMBERED_BYTES: usize = 128 << 20;

/// The compiler's steps, each of up to ten nanoseconds. Steps are counted so that every machine refuses the same tables.
pub(super) const MAX_STEPS: usize = 300_000_000;

/// A table of few clauses is quick to match directly, so its tree is given up on sooner: after so many steps,
pub(super) const LEAST_STEPS: usize = 10_000_000;

/// and so many more for each clause.
pub(super) const STEPS_PER_CLAUSE: usize = 2000;

/// The clauses of a table that is matched directly. With 256 states their masks take 36 MiB.
pub(super) const MAX_MATCHED_CLAUSES: usize = 1 << 17;

/// A limit was reached.
#[derive(Debug)]
pub(super) struct TooLarge(pub String);

impl TooLarge {
    pub fn check(amount: usize, limit: usize, unit: &str) -> Result<(), Self> {
        if amount > limit {
            return Err(Self(format!("the rule is too large to compile: it needs more than {limit} {unit}")));
        }
        Ok(())
    }
}

impl From<TooLarge> for String {
    fn from(error: TooLarge) -> Self {
        error.0
    }
}
