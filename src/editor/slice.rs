//! How long a document works at a stretch.

use std::time::Duration;

/// How long stepping goes on before input is looked at again.
pub(crate) const SLICE: Duration = Duration::from_millis(10);
