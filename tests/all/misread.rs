//! Input that could be misread gives the right pattern or a refusal.
